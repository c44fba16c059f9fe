// Package input reads files as blocks of records, on many threads.
//
// Plan cuts files into splits, and a Reading goes through splits. However they
// are cut and whoever reads them, each record is read once, and an error names
// the first line at fault.
package input

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"unskew/internal/codec"
	"unskew/internal/files"
	"unskew/internal/lines"
	"unskew/internal/record"
)

// A Split is a whole file or, if it has a Layout, the records whose first byte
// p has Start < p ≤ End, and the first record if Start is Layout.Body.
type Split struct {
	File       files.File
	Start, End int64          `json:",omitempty"`
	Layout     *record.Layout `json:",omitempty"`
}

// Size returns the stored bytes that s covers, or -1 for a stream.
func (s Split) Size() int64 {
	if s.Layout == nil {
		return s.File.Size
	}
	return s.End - s.Start
}

// Whole returns a split for each file.
func Whole(inputs []files.File) []Split {
	splits := make([]Split, len(inputs))
	for i, file := range inputs {
		splits[i].File = file
	}
	return splits
}

// A Cut says how to make splits.
type Cut struct {
	Size int64
	// CSV says to cut CSV files too. That costs a pass over them, since only
	// the bytes before a line break tell whether it is inside quotes.
	CSV bool
}

// Plan cuts files into splits. Streams, compressed files and UTF-16 stay whole.
// A nil spec stands for lines of partials.
func Plan(ctx context.Context, inputs []files.File, spec *record.Spec, cut Cut) ([]Split, error) {
	splits := make([][]Split, len(inputs))
	failures := make([]error, len(inputs))
	var group errgroup.Group
	group.SetLimit(8)
	for i, file := range inputs {
		splits[i] = []Split{{File: file}}
		csv := spec != nil && spec.FormatOf(file.Path) == record.CSV
		if file.Size > cut.Size && codec.Suffix(file.Path) == "" && (cut.CSV || !csv) {
			group.Go(func() error {
				splits[i], failures[i] = planFile(ctx, file, spec, cut.Size)
				return nil
			})
		}
	}
	_ = group.Wait() // the first file's failure is wanted, not the quickest
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(splits...), nil
}

func planFile(ctx context.Context, file files.File, spec *record.Spec, size int64) ([]Split, error) {
	source, err := (&Reading{Spec: spec}).open(Split{File: file})
	if err != nil {
		return nil, err
	}
	defer source.close()
	layout := source.layout
	if source.transcoded {
		return []Split{{File: file}}, nil
	}
	starts := []int64{layout.Body}
	if layout.Format == record.CSV {
		// A line that cannot be read stays in the last split, which reports it.
		var block lines.Block
		for ctx.Err() == nil && source.lines.Read(&block) == nil {
			for _, line := range block.Lines {
				if end := layout.Body + block.Offset + int64(line.Start) - 1; end >= starts[len(starts)-1]+size {
					starts = append(starts, end)
				}
			}
		}
	} else {
		for start := layout.Body + size; start+size/10 < file.Size; start += size {
			starts = append(starts, start)
		}
	}
	splits := make([]Split, len(starts))
	for i, end := range append(starts[1:len(starts):len(starts)], file.Size) {
		splits[i] = Split{file, starts[i], end, layout}
	}
	return splits, context.Cause(ctx)
}
