package engine

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"unskew/internal/codec"
	"unskew/internal/files"
	"unskew/internal/input"
	"unskew/internal/partial"
	"unskew/internal/plan"
)

// A probe reads a request's inputs for its plan. A stream is read from its copy,
// and in a dry run, which has made none, not at all.
type probe struct {
	ctx context.Context
	*plan.Request
}

// nearest returns the cheapest file with an input's bytes.
func nearest(in plan.Input) files.File {
	if in.Source.Size < 0 {
		return in.File
	}
	return in.Source
}

func (p probe) Cut(size int64) ([]input.Split, error) {
	list, forTasks := make([]files.File, len(p.Inputs)), map[string]files.File{}
	for i, in := range p.Inputs {
		list[i], forTasks[nearest(in).Path] = nearest(in), in.File
	}
	splits, err := input.Plan(p.ctx, list, p.Reading.Spec, input.Cut{Size: size, CSV: true})
	for i := range splits {
		splits[i].File = forTasks[splits[i].File.Path]
	}
	return splits, err
}

func (p probe) HasUTF16() (bool, error) {
	var found atomic.Bool
	var group errgroup.Group
	group.SetLimit(8)
	for _, in := range p.Inputs {
		group.Go(func() error {
			if in.Size < 0 {
				found.Store(true)
			}
			if found.Load() || p.ctx.Err() != nil {
				return context.Cause(p.ctx)
			}
			mark, err := firstBytes(nearest(in), 2)
			if input.HasUTF16Mark([]byte(mark)) {
				found.Store(true)
			}
			return err
		})
	}
	err := group.Wait()
	return found.Load(), err
}

// firstBytes returns up to n bytes from the start of a file's text.
func firstBytes(file files.File, n int) (string, error) {
	stored, err := file.Open(0)
	if err != nil {
		return "", err
	}
	defer stored.Close()
	plain, err := codec.NewReader(file.Path, stored)
	if err != nil {
		return "", err
	}
	defer plain.Close()
	head, err := io.ReadAll(io.LimitReader(plain, int64(n)))
	return string(head), err
}

// tryReading reads the first block of the first file, so that a wrong column or
// format costs no upload and no job.
func tryReading(ctx context.Context, reading input.Reading, inputs []files.File) error {
	if len(inputs) == 0 || inputs[0].Size < 0 {
		return nil
	}
	enough, blocks := errors.New("enough"), 0
	reading.Threads = 1
	_, err := reading.Records(ctx, input.Whole(inputs[:1]), func(int, *partial.Batch) error {
		if blocks++; blocks > 1 {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}
