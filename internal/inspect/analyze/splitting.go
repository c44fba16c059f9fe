package analyze

import (
	"context"
	"errors"

	"unskew/internal/job"
	"unskew/internal/read/lines"
	"unskew/internal/salt/check"
	"unskew/internal/salt/sample"
	"unskew/internal/value/scan"
)

// A Check tells whether the hot keys of a user's own job can be split.
type Check struct {
	Result  Result
	Merge   string // the one that was tried, as --merge takes it
	Refusal string // for Refused: the key, both answers and the cures
}

// A Result is what the check has found.
type Result string

// The results.
const (
	Passed       Result = "passed"
	Refused      Result = "refused"
	Inconclusive Result = "inconclusive" // the programs printed nothing, or failed
	NoHotKey     Result = "no_hot_key"
	NoReducer    Result = "no_reducer"
)

// check tests splitting with the user's --merge. With none given, it tries the two
// under which the rows can stay those of the job as it is: no merging, and the reducer itself.
func (j *ownJob) check(ctx context.Context, asked job.Job, hot []Key) (*Check, error) {
	switch {
	case j.mapped == nil:
		return &Check{Result: NoReducer}, nil
	case len(hot) == 0:
		return &Check{Result: NoHotKey}, nil
	}
	records, err := j.recordsOf(hot)
	if err != nil {
		return nil, err
	}
	try := func(merge string, words []string) (*Check, error) {
		tested := *j.Job
		tested.Merge = words
		shown, err := tested.Sample(ctx, records)
		if refusal, ok := errors.AsType[*check.Refusal](err); ok {
			return &Check{Refused, merge, refusal.Error()}, nil
		}
		if !shown {
			return &Check{Result: Inconclusive, Merge: merge}, err
		}
		return &Check{Result: Passed, Merge: merge}, err
	}
	if asked.Programs.Splits() {
		return try(asked.Programs.Merge, j.Merge)
	}
	if unmerged, err := try(job.MergeNone, nil); err != nil || unmerged.Result != Refused {
		return unmerged, err
	}
	return try(asked.Programs.Reducer, j.Reducer)
}

const (
	checkedKeys = 16
	// A key keeps its first records in each file, and about spreadRecords more from all over.
	firstRecords, spreadRecords = 32, 2000
)

// recordsOf returns a bounded number of the records of the hottest keys.
func (j *ownJob) recordsOf(hot []Key) (*check.Sample, error) {
	type thinning struct {
		every int64
		seen  map[string]int64 // by file
	}
	wanted := map[string]thinning{}
	for _, k := range hot[:min(len(hot), checkedKeys)] {
		wanted[string(k.Columns[0])] = thinning{max(k.Count/spreadRecords, 1), map[string]int64{}}
	}
	records := check.NewSample(j.Rules)
	var kept lines.Block
	var buffer []byte
	return records, j.mapped.each(func(mapped sample.Mapped) error {
		kept.Data, kept.Lines = kept.Data[:0], kept.Lines[:0]
		for i := range mapped.Lines {
			line := mapped.Line(i)
			key, isHot := wanted[string(j.Rules.Group(&buffer, j.Rules.Parse(line).Key))]
			if !isHot {
				continue
			}
			key.seen[mapped.File.Path]++
			if seen := key.seen[mapped.File.Path]; seen <= firstRecords || seen%key.every == 0 {
				kept.Lines = append(kept.Lines, scan.Span{Start: uint32(len(kept.Data)), End: uint32(len(kept.Data) + len(line))})
				kept.Data = append(kept.Data, line...)
			}
		}
		mapped.Block = &kept
		return records.Add(mapped)
	})
}
