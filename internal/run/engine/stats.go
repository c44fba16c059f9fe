package engine

import (
	"fmt"
	"slices"
	"strings"

	"unskew/internal/hadoop/partition"
	"unskew/internal/inspect/chart"
	"unskew/internal/read/record"
	"unskew/internal/salt"
)

// Stats are the figures of a run. Users' programs read them as JSON.
type Stats struct {
	Read     int64      `json:"records_read"` // with those filtered and skipped
	Filtered int64      `json:"records_filtered"`
	Skipped  int64      `json:"records_skipped"`
	Blank    int64      `json:"blank_lines"`
	Jobs     []JobStats `json:"jobs"`
}

// JobStats are the figures of one Streaming job.
type JobStats struct {
	Counters map[string]map[string]int64 `json:"counters"` // by group and name
	// ReducerRecords is empty if the job has no reducers, and nil if their loads are not known.
	ReducerRecords []int64 `json:"reducer_input_records"`
}

// The names of Hadoop's own counters.
const (
	mapInputRecords    = "Map input records"
	reduceInputRecords = "Reduce input records"
)

// Stats returns the figures of a job that has run, and has read tally.
func (r *Run) Stats(tally record.Tally) Stats {
	return Stats{Read: tally.Records + tally.Bad, Skipped: tally.Bad, Blank: tally.Blank, Jobs: append([]JobStats{}, r.ran...)}
}

func describeLoads(loads []int64) string {
	const mostListed = 12
	if most := slices.Max(loads); most < salt.MinLines { // too few for their ratio to matter
		return fmt.Sprintf("the busiest of %d reducers had only %d line(s)", len(loads), most)
	}
	text := fmt.Sprintf("the busiest of %d reducers had %.2f times the mean", len(loads), partition.Imbalance(loads))
	if len(loads) > mostListed {
		return fmt.Sprintf("%s (from %s to %s lines)", text, chart.Number(slices.Min(loads)), chart.Number(slices.Max(loads)))
	}
	return fmt.Sprintf("%s (lines: %s)", text, strings.Trim(fmt.Sprint(loads), "[]"))
}
