package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"unskew/internal/hadoop/partition"
	"unskew/internal/hadoop/task"
	"unskew/internal/hadoop/yarn"
	"unskew/internal/inspect/chart"
	"unskew/internal/read/record"
	"unskew/internal/run/plan"
	"unskew/internal/salt"
	"unskew/local"
)

// Stats are the figures of a run. Users' programs read them as JSON.
type Stats struct {
	Read     int64      `json:"records_read"` // with those filtered and skipped
	Filtered int64      `json:"records_filtered"`
	Skipped  int64      `json:"records_skipped"`
	Blank    int64      `json:"blank_lines"`
	Join     *JoinStats `json:"join,omitempty"`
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
	return Stats{Read: tally.Read(), Filtered: tally.Filtered, Skipped: tally.Bad, Blank: tally.Blank, Join: r.joinStats(), Jobs: append([]JobStats{}, r.ran...)}
}

func describeLoads(loads []int64, unit string) string {
	const mostListed = 12
	if most := slices.Max(loads); most < salt.MinLines { // too few for their ratio to matter
		return fmt.Sprintf("the busiest of %d reducers had only %d %s(s)", len(loads), most, unit)
	}
	text := fmt.Sprintf("the busiest of %d reducers had %.2f times the mean", len(loads), partition.Imbalance(loads))
	if len(loads) > mostListed {
		return fmt.Sprintf("%s (from %s to %s %ss)", text, chart.Number(slices.Min(loads)), chart.Number(slices.Max(loads)), unit)
	}
	return fmt.Sprintf("%s (%ss: %s)", text, unit, strings.Trim(fmt.Sprint(loads), "[]"))
}

// hadoopsGroups hold the counters of Hadoop itself.
var hadoopsGroups = []string{
	local.FrameworkGroup, local.JobGroup, "File System Counters", "Shuffle Errors", "File Input Format Counters", "File Output Format Counters",
}

// describeCounters lists those that a user's own programs have reported, a line each.
func describeCounters(counters map[string]map[string]int64) (text string) {
	for _, group := range slices.Sorted(maps.Keys(counters)) {
		if slices.Contains(hadoopsGroups, group) || group == task.Group || strings.HasPrefix(group, task.Group+" ") {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(counters[group])) {
			text += fmt.Sprintf("\n  %s: %s=%d", group, name, counters[group][name])
		}
	}
	return text
}

func describeTasks(tasks local.Progress) string {
	text := fmt.Sprintf("%d of %d maps", tasks.MapsCompleted, tasks.MapsTotal)
	if tasks.ReducesTotal > 0 {
		text += fmt.Sprintf(" and %d of %d reduces", tasks.ReducesCompleted, tasks.ReducesTotal)
	}
	return text + " done"
}

// describeProgress tells of a job on a cluster. Its tasks are nil until its master has counted them.
func describeProgress(job plan.Job, p yarn.Progress, tasks *yarn.Tasks) string {
	text := fmt.Sprintf("%s: map %d %%", job.Name, p.Map)
	if job.Reducers > 0 {
		text += fmt.Sprintf(", reduce %d %%", p.Reduce)
	}
	if tasks != nil {
		text += ", " + describeTasks(local.Progress(*tasks))
	}
	if p.FailedAttempts > 0 {
		text += fmt.Sprintf(", %d failed attempt(s)", p.FailedAttempts)
	}
	return text
}
