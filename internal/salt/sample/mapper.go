package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"unskew/internal/hadoop/program"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
)

// A File is one of the files that a user's mapper reads.
type File struct {
	files.File
	Name  string // the user's path, which the mapper is told; it is not Path if that is a copy's
	Input int    // which of the job's sources it is of
}

// Mapped is some lines that a mapper has printed for one file.
type Mapped struct {
	*lines.Block // borrowed, until the function that is given it returns
	File         File
	// Weight is how many lines of the whole job's mappers each of these stands for.
	// It is 1 for a file that was mapped whole and stands for no other.
	Weight float64
}

// A Mapper runs a user's mapper on a sample. Each file has a process of its own,
// which is told the file's name, and reads its first line and then pieces, in order.
type Mapper struct {
	*Workspace
	Words   []string
	Threads int // processes at once
}

// Run passes what the mapper prints to each, one call at a time. A small file gets more
// than its share of the sample, and a smaller Weight. The Coverage is nil if the mapper
// has read everything, and its Factor is Size.Factor. A mapper that fails is a *ProgramError.
func (m Mapper) Run(ctx context.Context, inputs []File, size Size, each func(Mapped) error) (*Coverage, error) {
	r := &mapping{Mapper: m, size: size, each: each}
	stored := plain(inputs)
	r.stored, _ = measure(stored)
	r.coverage = Coverage{Of: r.stored, Factor: size.Factor(stored)}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(m.Threads, 1))
	if size.Covers(stored) {
		if err := r.mapAll(groupCtx, group, inputs); err != nil {
			return nil, cmp.Or(group.Wait(), err)
		}
		return nil, cmp.Or(group.Wait(), context.Cause(ctx))
	}
	list := choose(inputs)
	for i, file := range list {
		group.Go(func() error { return r.mapSample(groupCtx, file, len(list), uint64(i)) })
	}
	if err := cmp.Or(group.Wait(), context.Cause(ctx)); err != nil || !r.partial {
		return nil, err
	}
	if r.endless {
		r.coverage.Of = -1
	}
	return &r.coverage, nil
}

// Factor returns the Weight that a line has on average in a sample of some files.
func (s Size) Factor(inputs []files.File) float64 {
	if s.Covers(inputs) {
		return 1
	}
	stored, _ := measure(inputs)
	return max(float64(stored)/float64(s.Bytes), 1)
}

func plain(inputs []File) (list []files.File) {
	for _, file := range inputs {
		list = append(list, file.File)
	}
	return list
}

// A mapping is one Run of a Mapper.
type mapping struct {
	Mapper
	size   Size
	stored int64 // the bytes of all files

	mu               sync.Mutex
	each             func(Mapped) error
	coverage         Coverage
	partial, endless bool
}

// mapAll starts the mapper on every line, with large files cut as for map tasks.
func (r *mapping) mapAll(ctx context.Context, group *errgroup.Group, inputs []File) error {
	const leastSplit = 16 << 20
	cut := input.Cut{Size: max(r.stored/int64(max(r.Threads, 1)), leastSplit)}
	for _, file := range inputs {
		splits, err := new(input.Reading).Plan(ctx, []files.File{file.File}, cut)
		if err != nil {
			return err
		}
		for _, split := range splits {
			group.Go(func() error {
				return r.mapText(ctx, file, split, 1, func(w io.Writer) error { return writeLines(ctx, w, split) })
			})
		}
	}
	return nil
}

// writeLines gives a mapper the lines of a split.
func writeLines(ctx context.Context, w io.Writer, split input.Split) error {
	var text []byte
	_, err := (&input.Reading{Threads: 1}).Blocks(ctx, []input.Split{split}, func(_ int, _ *layout.Layout, block *lines.Block) (record.Tally, error) {
		text = appendLines(text[:0], block)
		_, err := w.Write(text)
		return record.Tally{}, err
	})
	return err
}

// appendLines appends a block as Hadoop writes it to a mapper.
func appendLines(text []byte, block *lines.Block) []byte {
	for i := range block.Lines {
		line := block.Line(i)
		if bom := len(lines.BOM); block.Offset == 0 && block.Lines[i].Start == 0 && len(line) >= bom && string(line[:bom]) == lines.BOM {
			line = line[bom:]
		}
		text = append(append(text, line...), '\n')
	}
	return text
}

// mapSample runs the mapper on pieces of one of so many files.
func (r *mapping) mapSample(ctx context.Context, file chosen, of int, seed uint64) error {
	byOffset := map[int64][]byte{}
	s := newSampler(input.Reading{}, func(_ int, _ *layout.Layout, block *lines.Block) (record.Tally, error) {
		byOffset[block.Offset] = appendLines(nil, block)
		return record.Tally{}, nil
	})
	if err := r.readSample(ctx, s, file, of, seed); err != nil {
		return err
	}
	weight := r.coverage.Factor // of a stream, whose size nobody knows
	if file.Size >= 0 {
		weight = float64(file.standsFor) / max(s.covered, 1)
	}
	r.account(s, file)
	return r.mapText(ctx, file.File, input.Split{File: file.File.File}, weight, func(w io.Writer) error {
		for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
			if _, err := w.Write(byOffset[offset]); err != nil {
				return err
			}
		}
		return nil
	})
}

// readSample has s read a file's share of the sample, or half of an even share if that is more.
func (r *mapping) readSample(ctx context.Context, s *sampler, file chosen, of int, seed uint64) error {
	even := max(r.size.Bytes/int64(of), 1)
	if file.Size < 0 {
		return s.readStart(ctx, file.File.File, even, 1, 1)
	}
	bytes := max(float64(file.standsFor)/r.coverage.Factor, float64(even)/2)
	s.fraction, s.reach, s.fromTop = min(bytes/float64(file.Size), 1), r.size.reach(r.stored), true
	// The file has its share of the pieces, as if all were sampled so densely.
	pieces, err := s.planFile(ctx, file.File.File, stride(file.File.File, int64(float64(r.size.Bytes)/s.fraction), r.size.Bytes), seed)
	if err != nil {
		return err
	}
	return s.readPieces(ctx, [][]input.Split{pieces})
}

func (r *mapping) account(s *sampler, file chosen) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.coverage.Bytes += int64(s.covered)
	r.coverage.Of += s.sample.Of // a stream that has ended
	r.coverage.Pieces += s.sample.Pieces
	r.coverage.StartOnly += s.sample.StartOnly
	r.partial = r.partial || s.partial || file.standsFor != file.Size || r.coverage.Factor > 1
	r.endless = r.endless || s.endless
}

// mapText runs the mapper on what feed writes, as the task of a split.
func (r *mapping) mapText(ctx context.Context, file File, split input.Split, weight float64, feed func(io.Writer) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	own := map[string]string{
		"mapreduce.task.ismap":       "true",
		"mapreduce.map.input.file":   URI(file.Name),
		"mapreduce.map.input.start":  strconv.FormatInt(split.Start, 10),
		"mapreduce.map.input.length": strconv.FormatInt(max(split.Size(), 0), 10),
	}
	err := r.Workspace.Run(ctx, r.Words, own, feed, func(block *lines.Block) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.each(Mapped{block, file, weight})
	})
	if _, failed := errors.AsType[*ProgramError](err); failed {
		return fmt.Errorf("on lines of %s, the mapper %w", file.Name, err)
	}
	return err
}

// URI returns what a mapper is told that a user's file is called.
func URI(name string) string {
	if name == files.Stdin {
		name = "/dev/stdin"
	}
	return program.URI(name)
}
