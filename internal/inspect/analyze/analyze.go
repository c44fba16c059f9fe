package analyze

import (
	"cmp"
	"context"
	"math"

	"unskew/internal/group"
	"unskew/internal/hadoop/partition"
	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/salt"
	"unskew/internal/salt/sample"
	"unskew/internal/storage/files"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// Options say what to analyze a job for.
type Options struct {
	Sample int64 // if positive, about how many stored bytes to read
}

// blockSize is HDFS's default, and so the usual input of one map task.
const blockSize = 128 << 20

// Run analyzes the inputs of a job, or what its own mapper makes of them. A record
// that would fail the job fails it too.
func Run(ctx context.Context, run *engine.Run, opt Options) (*Analysis, error) {
	c := &counter{run: run, input: run.Inputs[0], reading: run.Inputs[0].Reading, query: run.Query}
	c.reducers = cmp.Or(run.Reducers, job.DefaultReducers)
	c.reading.Threads = group.Threads(c.reading.Threads, run.Budget)
	c.totals = group.New(ctx, partial.Counts, c.reading.Threads, run.Budget)
	defer c.totals.Close()

	count, obstacle := c.countRecords, Reason("")
	if run.Programs.Mapper != "" {
		var err error
		if c.own, err = newOwnJob(run, c.reducers); err != nil {
			return nil, err
		}
		defer c.own.close()
		count, obstacle = c.countMapped, OwnReducer
	} else if run.Query.Shape().HasSets() {
		obstacle = Percentile
	} else if !run.Query.Combines() {
		obstacle = Distinct
	}
	tally, coverage, err := count(ctx, opt)
	if err != nil {
		return nil, err
	}

	run.Progress.Show(func() string { return "weighing the keys" })
	keys := &census{
		salts:   salt.Options{Reducers: c.reducers, Wire: true, ByValue: obstacle == Distinct},
		records: tally.Records, mapTasks: mapTasks(c.input.Files), hotShare: onePercent,
	}
	if c.own != nil {
		keys.ownHash = partition.Hash
		if run.Programs.Shuffle.PartitionBy != "" {
			keys.ownHash = func(part []byte) uint32 { return partition.Extend(0, part) } // KeyFieldBasedPartitioner
		}
	}
	if coverage != nil {
		keys.mapTasks = int64(math.Ceil(float64(keys.mapTasks) / coverage.Factor))
		keys.hotShare /= 2 // an estimate may fall short
	}
	a, err := keys.take(c.totals)
	if err != nil {
		return nil, err
	}
	if c.own != nil {
		run.Progress.Show(func() string { return "checking the reducer" })
		if a.Check, err = c.own.check(ctx, run.Job, a.Hot); err != nil {
			return nil, err
		}
	}
	a.Blank, a.Bad, a.Filtered = tally.Blank, tally.Bad, tally.Filtered
	if coverage != nil {
		a.Sample = &Sample{a.Records, *coverage}
		a.extrapolate(coverage.Factor)
	}
	a.judge(obstacle)
	if a.Reason == OwnReducer {
		a.judgeOwn(run.Programs.Splits())
	}
	return a, nil
}

func mapTasks(inputs []files.File) (tasks int64) {
	for _, file := range inputs {
		tasks += max((file.Size+blockSize-1)/blockSize, 1)
	}
	return tasks
}

// A counter counts the records of each key.
type counter struct {
	run      *engine.Run
	input    engine.Input
	reducers int
	reading  input.Reading
	query    job.Query
	totals   *group.Totals
	own      *ownJob // nil unless the job is the user's own
}

// ones makes each partial of a batch a count of one.
var ones = []*decimal.Column{nil}

// count keeps only the keys of records, for which all the job's fields are parsed.
func (c *counter) count() input.Consume {
	return group.Projecting(c.query, c.reading.Threads, func(thread int, batch *partial.Batch) error {
		return c.totals.Add(thread, &partial.Batch{Data: batch.Data, Keys: batch.Keys, Cells: ones})
	})
}

func (c *counter) countRecords(ctx context.Context, opt Options) (record.Tally, *sample.Coverage, error) {
	if size := (sample.Size{Bytes: opt.Sample}); !size.Covers(c.input.Files) {
		c.reading.Progress = c.run.Progress.ShowBytes("sampled", opt.Sample)
		return sample.Records(ctx, c.reading, c.input.Files, size, c.count())
	}
	splits, err := c.input.Splits(ctx, c.reading.Spec)
	if err != nil {
		return record.Tally{}, nil, err
	}
	c.reading.Progress = c.run.Progress.ShowBytes("read", files.TotalSize(c.input.Files))
	tally, err := c.reading.Records(ctx, splits, c.count())
	return tally, nil, err
}
