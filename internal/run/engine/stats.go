package engine

import "unskew/internal/read/record"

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
func (j *Job) Stats(tally record.Tally) Stats {
	return Stats{Read: tally.Records + tally.Bad, Skipped: tally.Bad, Blank: tally.Blank, Jobs: append([]JobStats{}, j.ran...)}
}
