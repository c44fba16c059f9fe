package analyze

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
)

// A Sample is the part of the input that estimates come from.
type Sample struct {
	Records int64 // in the sample
	Bytes   int64 // stored bytes that it covers
	Of      int64 // stored bytes of the input; -1 if a stream was not read to its end
	Pieces  int   // how many places it comes from

	// StartOnly is how many inputs could be read only from their start: streams,
	// compressed files and UTF-16. If they are sorted, the estimates are wrong.
	StartOnly int
	// Unreadable is how many CSV rows were left out, since they are either bad
	// or a part of a quoted field.
	Unreadable int64

	factor float64 // from counts to estimates
}

func needsSample(inputs []files.File, budget int64) bool {
	size, streams := measure(inputs)
	return budget > 0 && (size > budget || streams > 0)
}

// A sampler reads the same fraction of every file, so that all records in the
// sample weigh the same.
type sampler struct {
	input.Reading
	work     input.Work
	threads  chan int // the numbers of those that are free
	fraction float64

	mu      sync.Mutex
	tally   record.Tally
	sample  Sample
	covered float64 // stored bytes
	partial bool    // something was left unread
	endless bool    // a stream was
}

// readSample passes about budget bytes of inputs to work. The Sample is nil if
// that was all of them.
func readSample(ctx context.Context, reading input.Reading, inputs []files.File, budget int64, work input.Work) (record.Tally, *Sample, error) {
	s := &sampler{Reading: reading, work: work, threads: make(chan int, reading.Threads)}
	for thread := range reading.Threads {
		s.threads <- thread
	}
	size, streams := measure(inputs)
	perStream := max(budget/int64(len(inputs)), 1)
	s.fraction = min(float64(max(budget-streams*perStream, 1))/float64(size), 1)
	s.sample.Of = size

	pieces := make([][]input.Split, len(inputs))
	err := inParallel(ctx, len(inputs), func(ctx context.Context, i int) (err error) {
		if file := inputs[i]; file.Size < 0 {
			err = s.readStart(ctx, file, perStream, 1)
		} else if file.Size > 0 {
			pieces[i], err = s.planFile(ctx, file, stride(file, size, budget), uint64(i))
		}
		return err
	})
	if err == nil {
		err = s.readPieces(ctx, pieces)
	}
	switch {
	case err != nil:
		return s.tally, nil, err
	case s.tally.Bad > s.Spec.SkipBad:
		return s.tally, nil, fmt.Errorf("the sample has more bad records than --skip-bad %d allows; drop --sample to find the first", s.Spec.SkipBad)
	case !s.partial:
		return s.tally, nil, s.tally.Absent.Err("the input")
	case s.tally.Absent.Any():
		return s.tally, nil, fmt.Errorf("%w; if the field is only rare, drop --sample", s.tally.Absent.Err("the sample"))
	case s.covered == 0:
		return s.tally, nil, errors.New("no record starts in so small a sample; give --sample a larger size, or drop it")
	}
	s.sample.Bytes, s.sample.factor = int64(s.covered), 1
	if s.endless {
		s.sample.Of = -1
	} else {
		s.sample.factor = max(float64(s.sample.Of)/s.covered, 1)
	}
	return s.tally, &s.sample, nil
}

// inParallel overlaps the waits for files, which take longer than their parsing.
func inParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i := 0; i < n && groupCtx.Err() == nil; i++ {
		group.Go(func() error { return do(groupCtx, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// planFile returns the pieces to read of a file, or reads its start if that is
// all that can be had.
func (s *sampler) planFile(ctx context.Context, file files.File, stride int64, seed uint64) ([]input.Split, error) {
	if s.fraction == 1 {
		return nil, s.readStart(ctx, file, 1<<62, 1)
	}
	described, err := s.Describe(ctx, []files.File{file})
	if err != nil {
		return nil, err
	}
	if !described[0].Seekable() {
		expansion, err := expansionOf(file, described[0], s.fraction)
		if err != nil {
			return nil, err
		}
		return nil, s.readStart(ctx, file, int64(s.fraction*expansion*float64(file.Size)), expansion)
	}
	layout, err := s.layoutOf(ctx, file)
	if layout == nil || err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sample.Of -= layout.Body
	s.partial = true
	return scatter(file, layout, stride, s.fraction, seed), nil
}

var errEnough = errors.New("enough has been read")

// readWhile passes a file's first blocks to work, as long as it returns no errEnough.
func (s *sampler) readWhile(ctx context.Context, file files.File, blockSize int64, work input.Work) (ended bool, err error) {
	reading := s.Reading
	reading.Threads, reading.BlockSize = 1, int(min(max(blockSize, 256), 128<<10))
	reading.Sparing, reading.FieldsFound = true, true
	_, err = reading.Blocks(ctx, []input.Split{{File: file}}, work)
	if errors.Is(err, errEnough) {
		return false, nil
	}
	return true, err
}

// layoutOf returns the layout of a file, or nil if it has no records. It tries
// the first of them, so that wrong flags fail with the number of a line.
func (s *sampler) layoutOf(ctx context.Context, file files.File) (found *layout.Layout, err error) {
	check := s.Parsing(func(_ int, b *record.Batch) error {
		b.ParseNumbers()
		return nil
	})
	_, err = s.readWhile(ctx, file, 1<<10, func(_ int, layout *layout.Layout, block *lines.Block) (record.Tally, error) {
		found = layout
		if tally, err := check(0, layout, block); err != nil || tally.Bad > s.Spec.SkipBad {
			return tally, err
		}
		return record.Tally{}, errEnough
	})
	return found, err
}

// readStart samples the first quota bytes of text, of which each stored byte
// gives expansion.
func (s *sampler) readStart(ctx context.Context, file files.File, quota int64, expansion float64) error {
	var read int64
	var total record.Tally
	ended, err := s.readWhile(ctx, file, quota/8, func(_ int, layout *layout.Layout, block *lines.Block) (record.Tally, error) {
		if read > quota {
			return record.Tally{}, errEnough
		}
		read += int64(len(block.Data))
		tally, err := s.pass(layout, block)
		total.Add(tally)
		return tally, err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Add(total)
	s.sample.Pieces++
	switch {
	case !ended:
		s.covered, s.partial = s.covered+float64(read)/expansion, true
		s.sample.StartOnly++
		s.endless = s.endless || file.Size < 0
	case file.Size < 0:
		s.covered, s.sample.Of = s.covered+float64(read), s.sample.Of+read
	default:
		s.covered += float64(file.Size)
	}
	return err
}

// pass gives a block to work, as whichever thread is free.
func (s *sampler) pass(layout *layout.Layout, block *lines.Block) (record.Tally, error) {
	thread := <-s.threads
	defer func() { s.threads <- thread }()
	return s.work(thread, layout, block)
}

// measure returns the stored bytes of the files, and how many inputs are streams.
func measure(inputs []files.File) (size, streams int64) {
	for _, file := range inputs {
		size += max(file.Size, 0)
		if file.Size < 0 {
			streams++
		}
	}
	return size, streams
}
