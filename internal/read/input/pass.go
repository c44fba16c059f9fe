package input

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"unskew/internal/message"
	"unskew/internal/read/record"
)

// A reader is an open split of any format. Several threads may read it at once.
type reader interface {
	// read returns a thread's next block, or io.EOF. With another error, the
	// block says where reading has failed.
	read(thread int) (block, error)
	// rows names what its blocks count, such as lines, and says how many come
	// before its first block if that starts its file.
	rows() (unit string, above int)
	close()
}

// A block is some records of a split. It is valid until its thread reads another.
type block interface {
	// work hands the records on. A *message.Fault is a fault in this block.
	work() (record.Tally, error)
	// extent returns its index among the split's blocks, and its number of rows.
	extent() (index, rows int)
	// rowsBefore counts the rows before the At of a fault.
	rowsBefore(at uint32) int
}

// A pass is one reading of some splits. Threads take a split each, and when none
// is left they share those that are still being read.
type pass struct {
	*Reading
	ctx     context.Context
	open    func(Split) (reader, error)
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
	open    func() (reader, error)
	readers int
	unit    string
	above   int
	heights []int // the rows of each block
}

func (r *Reading) pass(ctx context.Context, splits []Split, open func(Split) (reader, error)) (record.Tally, error) {
	p := &pass{Reading: r, ctx: ctx, open: open, splits: splits, limit: len(splits)}
	var threads sync.WaitGroup
	for thread := range max(r.Threads, 1) {
		threads.Go(func() {
			for s := p.join(); s != nil; s = p.join() {
				p.read(s, thread)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		threads.Wait()
		close(done)
	}()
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

func (p *pass) join() *stream {
	p.mu.Lock()
	defer p.mu.Unlock()
	if index := len(p.started); index < p.limit {
		s := &stream{index: index, readers: 1, open: sync.OnceValues(func() (reader, error) { return p.open(p.splits[index]) })}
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

func (p *pass) read(s *stream, thread int) {
	reader, err := s.open()
	defer p.leave(s, reader)
	if err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.fail(&problem{err: err, split: s.index})
		return
	}
	for more := true; more; {
		block, err := reader.read(thread)
		if errors.Is(err, io.EOF) {
			return
		}
		var tally record.Tally
		if err == nil {
			tally, err = p.work(block)
		}
		more = p.account(s, block, tally, err)
	}
}

func (p *pass) work(b block) (record.Tally, error) {
	p.working.RLock()
	defer p.working.RUnlock()
	if err := p.ctx.Err(); err != nil {
		return record.Tally{}, err
	}
	return b.work()
}

// leave ends a thread's part in a stream, which needs no further threads.
func (p *pass) leave(s *stream, reader reader) {
	p.mu.Lock()
	p.active = slices.DeleteFunc(p.active, func(other *stream) bool { return other == s })
	s.readers--
	last := s.readers == 0 && reader != nil
	if last {
		s.open = nil
		s.unit, s.above = reader.rows()
	}
	p.mu.Unlock()
	if last {
		reader.close()
	}
}

// account notes what became of a block, and reports whether to read on in s.
// After a failure the earlier splits go on: they may hold an earlier one, and
// their rows must be counted.
func (p *pass) account(s *stream, b block, tally record.Tally, err error) bool {
	index, height := b.extent()
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(s.heights) <= index {
		s.heights = append(s.heights, 0)
	}
	s.heights[index] = height
	p.tally.Add(tally)
	if tally.FirstBad != nil {
		p.firstBad = earlier(p.firstBad, newProblem(s, b, tally.FirstBad))
	}
	if tally.Absent.Any() {
		at := newProblem(s, b, &message.Fault{At: tally.Absent.At})
		if earlier(p.firstAbsence, at) == at {
			p.firstAbsence = at
			p.tally.Absent.Example = tally.Absent.Example
		}
	}
	if p.tally.Bad > p.skipBad() {
		p.limit = min(p.limit, p.firstBad.split)
	}
	if err != nil {
		p.fail(newProblem(s, b, err))
	}
	return s.index < p.limit
}

func (p *pass) fail(at *problem) {
	p.fatal, p.limit = earlier(p.fatal, at), min(p.limit, at.split)
	if p.fatal.row == 0 {
		p.limit = 0
	}
}
