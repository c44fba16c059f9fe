package analyze

import (
	"cmp"
	"context"
	"math"

	"unskew/internal/group"
	"unskew/internal/job"
	joincensus "unskew/internal/join/census"
	"unskew/internal/join/grid"
	"unskew/internal/run/engine"
	"unskew/internal/salt"
	"unskew/internal/salt/sample"
	"unskew/internal/storage/files"
)

// A Join describes the rows of a join, which are counted and never made.
type Join struct {
	Sides [2]Side
	Rows  int64
	// Assumes says that Rows hold only if each key that a side's sample lacks has a record on that side.
	Assumes bool
	// AtMost says that a filter will drop some of the Rows, once their partners are known.
	AtMost bool

	Productive []JoinKey // those that give the most rows, the first the most

	Hashed Work // as in a plain job, where one reducer gets all records with no key
	Placed Work // under unskew join
	Split  int  // keys

	Verdict Verdict
}

// A Side is the records of one input of a join.
type Side struct {
	Records, Keys        int64 // of a sample, only the keys in it
	Blank, Bad, Filtered int64 // as in an Analysis
	Sample               *Sample

	NoKey     int64
	NoPartner int64     // with those; Unknown if the other side is sampled
	Hot       []JoinKey // hottest first
	Example   JoinKey   // the heaviest key, hot or not
}

// Unknown is a count that a sample cannot tell.
const Unknown = -1

// A JoinKey is one key with its records, and the rows that they give.
type JoinKey struct {
	Columns  [][]byte
	Records  [2]int64
	Rows     int64
	Reducers int // that share it under unskew join
}

// Work is the rows that each reducer reads and writes.
type Work struct{ Read, Written Loads }

// Imbalance returns the greater of the two. Few rows count as even.
func (w Work) Imbalance() float64 {
	worst := 1.0
	for _, loads := range []Loads{w.Read, w.Written} {
		if loads.Total() >= salt.MinLines {
			worst = max(worst, loads.Imbalance())
		}
	}
	return worst
}

// The verdicts of a join, besides Empty, Unsure and Even.
const (
	NoPartner Verdict = "no_partner"
	Explodes  Verdict = "explodes"
	Split     Verdict = "split"
)

// A join explodes if it has so many rows, and so many for each record of its sides.
const explodingRows, explodingGrowth = 1_000_000, 10

// RunJoin analyzes a join whose sides have been described.
func RunJoin(ctx context.Context, run *engine.Run, opt Options) (*Join, error) {
	c := joincensus.Census{Join: run.Joining.Join, Size: sample.Size{Bytes: opt.Sample}, Memory: run.Budget}
	c.Threads = group.Threads(run.Inputs[job.Left].Reading.Threads, run.Budget)
	var size int64
	for side, in := range run.Inputs {
		c.Readings[side], c.Inputs[side] = in.Reading, in.Files
		if c.Size.Covers(in.Files) {
			size += max(files.TotalSize(in.Files), 0)
		} else {
			size += opt.Sample
		}
	}
	read := run.Progress.ShowBytes("read", size)
	c.Readings[job.Left].Progress, c.Readings[job.Right].Progress = read, read

	var keys *joinKeys
	result, err := c.Take(ctx, func(result joincensus.Result) func(int, grid.Count) {
		run.Progress.Show(func() string { return "weighing the keys" })
		keys = newJoinKeys(c.Type, cmp.Or(run.Reducers, job.DefaultReducers), result.Factors(), c.Threads)
		return keys.add
	})
	if err != nil {
		return nil, err
	}
	j := keys.describe(result)
	for _, side := range job.Sides {
		j.AtMost = j.AtMost || c.Sides[side].Late != nil
		// An inner join's rows grow with the sample of one side. All others depend on which keys a side lacks.
		needsAllKeys := j.Sides[side.Other()].Sample != nil || c.Type.KeepsLone(side.Other()) || side == job.Right && !c.Type.Pairs()
		j.Assumes = j.Assumes || keys.factors[side] > 1 && needsAllKeys
	}
	j.judge()
	return j, nil
}

func (j *Join) judge() {
	left, right := j.Sides[job.Left], j.Sides[job.Right]
	isTooSmall := func(s *Sample) bool { return s != nil && s.Records < salt.MinLines }
	switch records := left.Records + right.Records; {
	case isTooSmall(left.Sample) || isTooSmall(right.Sample):
		j.Verdict = Unsure
	case records == 0:
		j.Verdict = Empty
	case left.NoPartner == left.Records || right.NoPartner == right.Records:
		j.Verdict = NoPartner
	case j.Rows >= max(explodingRows, explodingGrowth*records):
		j.Verdict = Explodes
	case j.Hashed.Imbalance() > max(Tolerable, salt.Even*j.Placed.Imbalance()):
		j.Verdict = Split
	default:
		j.Verdict = Even
	}
}

// Total returns the sum of the loads.
func (l Loads) Total() int64 {
	var total float64
	for _, load := range l {
		total += float64(load)
	}
	return whole(total)
}

// whole rounds a number of rows. No join could write as many as it stops at.
func whole(rows float64) int64 { return int64(math.Round(min(max(rows, 0), 9e18))) }
