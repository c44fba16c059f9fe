package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"unskew/internal/lines"
	"unskew/internal/partial"
	"unskew/internal/record"
)

// A Reading says how to go through splits.
type Reading struct {
	Spec      *record.Spec // nil for lines of partials
	Threads   int          // with one, blocks come in order
	SkipBad   int64        // how many bad records to tolerate
	BlockSize int          // 0 for the default
	Sparing   bool         // little will be read, so no decompressor should run ahead
	Origin    Origin
	Progress  *atomic.Int64 // if set, counts the stored bytes read
	Survey    *Survey

	// What the driver has found out for tasks, each of which sees only a part.
	Layout      *record.Layout // of standard input
	FieldsFound bool           // some JSON record has each field
}

// An Origin is the split that Hadoop is feeding to standard input.
type Origin struct {
	File  string
	Start int64
}

// Work deals with one block. A *lines.Fault that it returns is a fault in that
// block. Threads are numbered from 0.
type Work func(thread int, layout *record.Layout, block *lines.Block) (record.Tally, error)

// Records passes the partials of all good records to consume.
func (r *Reading) Records(ctx context.Context, splits []Split, consume func(thread int, b *partial.Batch) error) (record.Tally, error) {
	return r.Blocks(ctx, splits, r.Parsing(consume))
}

// Parsing returns the Work of Records, for a caller that finds its own blocks.
func (r *Reading) Parsing(consume func(thread int, b *partial.Batch) error) Work {
	parsers := make([]*record.Parser, max(r.Threads, 1))
	return func(thread int, layout *record.Layout, block *lines.Block) (record.Tally, error) {
		if parsers[thread] == nil {
			parsers[thread] = r.Spec.NewParser()
		}
		batch, tally, err := parsers[thread].Parse(layout, block)
		if err != nil {
			return tally, err
		}
		return tally, consume(thread, batch)
	}
}

// Blocks passes each block to work. Threads take a split each, and when none is
// left they share those that are still being read.
func (r *Reading) Blocks(ctx context.Context, splits []Split, work Work) (record.Tally, error) {
	p := &pass{Reading: r, ctx: ctx, work: work, splits: splits, limit: len(splits)}
	var threads sync.WaitGroup
	for thread := range max(r.Threads, 1) {
		threads.Go(func() {
			var block lines.Block
			for s := p.join(); s != nil; s = p.join() {
				p.read(s, thread, &block)
			}
		})
	}
	done := make(chan struct{})
	go func() { threads.Wait(); close(done) }()
	select {
	case <-done:
	case <-ctx.Done():
		// A thread may wait on a silent pipe for ever, so wait only for work.
		p.working.Lock()
		defer p.working.Unlock()
	}
	if ctx.Err() != nil {
		return record.Tally{}, context.Cause(ctx)
	}
	return p.tally, p.verdict()
}

// A pass is one call of Blocks.
type pass struct {
	*Reading
	ctx     context.Context
	work    Work
	splits  []Split
	working sync.RWMutex

	mu              sync.Mutex
	started, active []*stream
	limit           int // after a failure, only the splits before this one matter
	tally           record.Tally
	firstBad, fatal *problem
	firstAbsence    *problem // the first JSON record of a block that lacks a field
}

// A stream is a split that threads are reading or have read.
type stream struct {
	index   int
	open    func() (*source, error)
	readers int
	above   int   // lines before its first record, if it starts its file
	heights []int // of its blocks
}

func (p *pass) join() *stream {
	p.mu.Lock()
	defer p.mu.Unlock()
	if index := len(p.started); index < p.limit {
		s := &stream{index: index, readers: 1, open: sync.OnceValues(func() (*source, error) { return p.open(p.splits[index]) })}
		p.started, p.active = append(p.started, s), append(p.active, s)
		return s
	}
	if len(p.active) == 0 {
		return nil
	}
	s := slices.MinFunc(p.active, func(a, b *stream) int { return a.readers - b.readers })
	s.readers++
	return s
}

func (p *pass) read(s *stream, thread int, block *lines.Block) {
	source, err := s.open()
	defer p.leave(s, source)
	if err != nil {
		p.account(s, &lines.Block{}, record.Tally{}, err)
		return
	}
	for more := true; more; {
		var tally record.Tally
		if err = source.lines.Read(block); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			err = p.explain(err, source.Layout)
			block.Data, block.Lines = block.Data[:0], nil
		} else {
			p.working.RLock()
			if err = p.ctx.Err(); err == nil {
				tally, err = p.work(thread, source.Layout, block)
			}
			p.working.RUnlock()
		}
		more = p.account(s, block, tally, err)
	}
}

// leave ends a thread's part in a stream, which needs no further threads.
func (p *pass) leave(s *stream, source *source) {
	p.mu.Lock()
	p.active = slices.DeleteFunc(p.active, func(other *stream) bool { return other == s })
	s.readers--
	last := s.readers == 0 && source != nil
	if last {
		s.open, s.above = nil, source.Layout.Above
	}
	p.mu.Unlock()
	if last {
		source.close()
	}
}

// account notes what became of a block, and reports whether to read on in s.
// After a failure the earlier splits go on: they may hold an earlier one, and
// their lines must be counted.
func (p *pass) account(s *stream, block *lines.Block, tally record.Tally, err error) bool {
	height := block.Height()
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(s.heights) <= block.Index {
		s.heights = append(s.heights, 0)
	}
	s.heights[block.Index] = height
	p.tally.Add(tally)
	if tally.FirstBad != nil {
		p.firstBad = earlier(p.firstBad, newProblem(s, block, tally.FirstBad))
	}
	if tally.Absent.Any() {
		at := newProblem(s, block, &lines.Fault{At: tally.Absent.At})
		if earlier(p.firstAbsence, at) == at {
			p.firstAbsence = at
			p.tally.Absent.Example = tally.Absent.Example
		}
	}
	if p.tally.Bad > p.SkipBad {
		p.limit = min(p.limit, p.firstBad.split)
	}
	if err != nil {
		p.fatal, p.limit = earlier(p.fatal, newProblem(s, block, err)), min(p.limit, s.index)
		if p.fatal.line == 0 {
			p.limit = 0
		}
	}
	return s.index < p.limit
}

// explain gives the reader's errors their cures.
func (p *pass) explain(err error, layout *record.Layout) error {
	switch {
	case errors.Is(err, lines.ErrTooWide):
		return &lines.Fault{Cause: fmt.Sprintf("the row has more than the limit of %d fields", lines.MaxFields), Cure: "check that the file is a table with line breaks"}
	case errors.Is(err, lines.ErrEscapedQuote):
		return &lines.Fault{Cause: err.Error(), Cure: record.BackslashCure}
	case errors.Is(err, lines.ErrOpenQuote) && p.Spec.Framed:
		return record.FramedBreak(0)
	case errors.Is(err, lines.ErrOpenQuote):
		return &lines.Fault{Cause: err.Error(), Cure: "close the quote, or pass --format tsv with --delimiter if quotes mean nothing in this file"}
	case !errors.Is(err, lines.ErrTooLong):
		return err
	case p.Spec == nil:
		return &lines.Fault{Cause: fmt.Sprintf("the line is longer than the limit of %d MiB", partial.MaxLine>>20), Cure: "check that this is the output of a stage"}
	}
	fault := &lines.Fault{Cause: fmt.Sprintf("the record is longer than the limit of %d MiB", record.MaxSize>>20), Cure: "check that the file is text with line breaks"}
	if layout.Format == record.CSV {
		fault.Cure += ", and that each quote is closed"
	}
	return fault
}
