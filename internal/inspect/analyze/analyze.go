package analyze

import (
	"context"
	"math"

	"unskew/internal/group"
	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/salt"
	"unskew/internal/storage/files"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// Options say what to analyze a job for.
type Options struct {
	Reducers int     // from 1 to salt.MaxReducers
	Sample   int64   // if positive, about how many stored bytes to read
	Mapper   *Mapper // if set, its output has the keys, and the job's Spec is unused
}

// blockSize is HDFS's default, and so the usual input of one map task.
const blockSize = 128 << 20

// Run analyzes the inputs of job. A record that would fail the job fails it too.
func Run(ctx context.Context, job *engine.Job, opt Options) (*Analysis, error) {
	c := &counter{job: job, reading: job.Reading, query: job.Query}
	c.reading.Threads = group.Threads(c.reading.Threads, job.Memory)
	c.totals = group.New(ctx, partial.Counts, c.reading.Threads, job.Memory)
	defer c.totals.Close()

	count, obstacle := c.countRecords, Reason("")
	if opt.Mapper != nil {
		count, obstacle = c.countMapped, OwnReducer
	} else if !job.Query.Combines() {
		obstacle = Distinct
	}
	tally, sample, err := count(ctx, opt)
	if err != nil {
		return nil, err
	}

	job.Progress.Show(func() string { return "weighing the keys" })
	keys := &census{
		salts:   salt.Options{Reducers: opt.Reducers, Wire: true, ByValue: obstacle == Distinct},
		records: tally.Records, mapTasks: mapTasks(job.Inputs), hotShare: onePercent,
	}
	if sample != nil {
		keys.mapTasks = int64(math.Ceil(float64(keys.mapTasks) / sample.factor))
		keys.hotShare /= 2 // an estimate may fall short
	}
	a, err := keys.take(c.totals)
	if err != nil {
		return nil, err
	}
	if a.Blank, a.Bad, a.Sample = tally.Blank, tally.Bad, sample; sample != nil {
		sample.Records = a.Records
		a.extrapolate(sample.factor)
	}
	a.judge(obstacle)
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
	job     *engine.Job
	reading input.Reading
	query   job.Query
	totals  *group.Totals
}

// ones makes each partial of a batch a count of one.
var ones = []*decimal.Column{nil}

// count keeps only the keys of records, for which all the job's fields are parsed.
func (c *counter) count() input.Consume {
	return group.Projecting(c.query, c.reading.Threads, func(thread int, batch *partial.Batch) error {
		return c.totals.Add(thread, &partial.Batch{Data: batch.Data, Keys: batch.Keys, Cells: ones})
	})
}

func (c *counter) countRecords(ctx context.Context, opt Options) (record.Tally, *Sample, error) {
	if needsSample(c.job.Inputs, opt.Sample) {
		c.reading.Progress = c.job.Progress.ShowBytes("sampled", opt.Sample)
		return readSample(ctx, c.reading, c.job.Inputs, opt.Sample, c.reading.Parsing(c.count()))
	}
	splits, err := c.job.Splits(ctx, c.reading.Spec)
	if err != nil {
		return record.Tally{}, nil, err
	}
	tally, err := c.countSplits(ctx, c.job.Inputs, splits)
	return tally, nil, err
}

func (c *counter) countSplits(ctx context.Context, inputs []files.File, splits []input.Split) (record.Tally, error) {
	c.reading.Progress = c.job.Progress.ShowBytes("read", files.TotalSize(inputs))
	return c.reading.Records(ctx, splits, c.count())
}
