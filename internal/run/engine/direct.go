package engine

import (
	"context"
	"io"

	"unskew/internal/group"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/run/plan"
	"unskew/internal/storage/files"
)

// Direct runs a job in this process. It needs no salts: its threads share the
// work by ranges of bytes, which no key can make uneven.
func Direct(ctx context.Context, r *Run) (tally record.Tally, err error) {
	defer r.Release()
	err = r.deliver(func() error {
		threads := group.Threads(r.Inputs[0].Reading.Threads, r.Budget)
		totals := group.New(ctx, r.Query.Shape(), threads, r.Budget)
		defer totals.Close()
		for _, in := range r.Inputs {
			in.Reading.TakesCodes = true
			read, err := r.read(ctx, in, threads, "read", totals.Consuming(r.Query))
			if err != nil {
				return err
			}
			tally.Add(read)
		}
		r.Progress.Show(func() string { return "sorting and writing the keys" })
		if err := r.writeManifest(plan.ManifestOf(r.Job, nil)); err != nil {
			return err
		}
		return r.writePart(files.FirstPart, func(w io.Writer) error { return output.Write(w, totals, r.rows(r.Query.Names())) })
	})
	return tally, err
}

// read passes on the records of in, and shows its progress under a verb.
func (r *Run) read(ctx context.Context, in Input, threads int, verb string, consume input.Consume) (record.Tally, error) {
	splits, err := in.Splits(ctx, in.Reading.Spec)
	if err != nil {
		return record.Tally{}, err
	}
	reading := in.Reading
	reading.Threads = threads
	reading.Progress = r.Progress.ShowBytes(verb, files.TotalSize(in.Files))
	return reading.Records(ctx, splits, consume)
}
