package engine

import (
	"context"
	"io"

	"unskew/internal/group"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
)

// Direct runs a job in this process. It needs no salts: its threads share the
// work by ranges of bytes, which no key can make uneven.
func Direct(ctx context.Context, job *Job) (tally record.Tally, err error) {
	err = job.deliver(func() error {
		splits, err := job.Splits(ctx, job.Reading.Spec)
		if err != nil {
			return err
		}
		var totals *group.Totals
		if totals, tally, err = job.Aggregate(ctx, splits); err != nil {
			return err
		}
		defer totals.Close()
		job.Progress.Show(func() string { return "sorting and writing the keys" })
		if err := job.writeManifest(manifest.QueryOf(job.Query)); err != nil {
			return err
		}
		return job.writePart(files.FirstPart, func(w io.Writer) error { return output.Write(w, totals, job.Result) })
	})
	return tally, err
}

// Splits cuts the inputs for this process's threads.
func (j *Job) Splits(ctx context.Context, spec *record.Spec) ([]input.Split, error) {
	size := files.TotalSize(j.Inputs) / int64(4*max(j.Reading.Threads, 1))
	return (&input.Reading{Spec: spec}).Plan(ctx, j.Inputs, input.Cut{Size: min(max(size, 1<<20), 256<<20)})
}

// Aggregate reads splits into totals, which the caller must close.
func (j *Job) Aggregate(ctx context.Context, splits []input.Split) (*group.Totals, record.Tally, error) {
	reading := j.Reading
	reading.Threads = group.Threads(reading.Threads, j.Memory)
	reading.Progress = j.Progress.ShowBytes("read", files.TotalSize(j.Inputs))
	totals := group.New(ctx, j.Query.Shape(), reading.Threads, j.Memory)
	tally, err := reading.Records(ctx, splits, group.Projecting(j.Query, reading.Threads, totals.Add))
	if err != nil {
		totals.Close()
		return nil, tally, err
	}
	return totals, tally, nil
}
