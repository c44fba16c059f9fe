// Package group merges partials by key, in bounded memory, on any number of
// threads.
//
// One big hash table would miss the cache on nearly every record. Instead each
// thread has a Table that stays small unless it can hold most of the keys. It
// absorbs the frequent ones, and is sorted into a run whenever it fills.
// Runs stay in memory or go to
// spill files. At the end they are cut into ranges of keys, and the threads sort,
// merge and print one range each, so that the output comes in order.
package group

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"unskew/internal/value/partial"
)

// Totals holds the merged partials of a job. Close frees them.
type Totals struct {
	ctx     context.Context
	shape   partial.Shape // of the rows that it gives
	held    partial.Shape // of those that it holds, whose percentiles are yet to be found
	memory  int64
	feeders []*feeder
	seed    uint64 // of the buckets
}

// Threads returns how many of the wanted threads are worth having in memory.
func Threads(wanted int, memory int64) int { return int(max(min(int64(wanted), memory/(16<<20)), 1)) }

// New returns empty totals for threads numbered from 0. Long steps end early
// when ctx does.
func New(ctx context.Context, shape partial.Shape, threads int, memory int64) *Totals {
	return &Totals{ctx, shape, shape, memory, make([]*feeder, threads), rand.Uint64()}
}

// Shape returns the shape of t's rows.
func (t *Totals) Shape() partial.Shape { return t.shape }

// Add merges a batch. Different threads may call it at the same time.
func (t *Totals) Add(thread int, b *partial.Batch) error {
	table, err := t.table(thread)
	if err != nil {
		return err
	}
	return table.Add(b)
}

func (t *Totals) table(thread int) (_ *Table, err error) {
	if t.feeders[thread] == nil {
		t.feeders[thread], err = newFeeder(t.ctx, t.held, thread, t.memory/int64(len(t.feeders)), t.seed)
		if err != nil {
			return nil, err
		}
	}
	return t.feeders[thread].table, nil
}

// Close frees all that t holds.
func (t *Totals) Close() {
	for _, f := range t.feeders {
		if f != nil {
			f.release()
		}
	}
}

// Print writes the rows in the order of their keys, and closes t.
func (t *Totals) Print(w io.Writer, print partial.Printer) error {
	texts := make([][]byte, len(t.feeders))
	mostText := t.memory / int64(len(t.feeders)) / 16 // Only a range with large sets has so much.
	return t.drain(func(thread int, rows partial.Rows, awaitTurn func() error) error {
		text := &texts[thread]
		write := func() error {
			if err := awaitTurn(); err != nil || len(*text) == 0 {
				return err
			}
			_, err := w.Write(*text)
			*text = (*text)[:0]
			return err
		}
		for b := range rows {
			*text = print(*text, b)
			if int64(len(*text)) < mostText {
				continue
			}
			if err := write(); err != nil {
				return err
			}
		}
		return write()
	})
}

// InOrder passes the rows to visit in the order of their keys, a batch at a time, and closes t.
func (t *Totals) InOrder(visit func(b *partial.Batch) error) error {
	return t.drain(func(_ int, rows partial.Rows, awaitTurn func() error) error {
		for b := range rows {
			if err := awaitTurn(); err != nil {
				return err
			}
			if err := visit(b); err != nil {
				return err
			}
		}
		return nil
	})
}

// Each passes the rows to visit, on several threads and in no order, and closes t.
func (t *Totals) Each(visit func(thread int, b *partial.Batch) error) error {
	return t.drain(func(thread int, rows partial.Rows, _ func() error) error {
		for b := range rows {
			if err := visit(thread, b); err != nil {
				return err
			}
		}
		return nil
	})
}

// Threads returns how many threads t has.
func (t *Totals) Threads() int { return len(t.feeders) }

// Beside returns empty totals of another shape, for what is made of t's rows while t is emptied.
func (t *Totals) Beside(shape partial.Shape) *Totals {
	return New(t.ctx, shape, len(t.feeders), t.memory/4)
}

// Memory returns t's budget.
func (t *Totals) Memory() int64 { return t.memory }

// drain passes each range to visit, on several threads. AwaitTurn returns when
// the visits to all earlier ranges are over.
func (t *Totals) drain(visit func(thread int, rows partial.Rows, awaitTurn func() error) error) error {
	defer t.Close()
	cutter, err := t.cut()
	if err != nil {
		return err
	}
	var mu sync.Mutex
	previous := make(chan struct{})
	close(previous)
	threads, ctx := errgroup.WithContext(t.ctx)
	for thread := range t.feeders {
		threads.Go(func() (err error) {
			r, reader := newKeyRange(t.held), t.newReader(ctx)
			if f := t.feeders[thread]; f != nil {
				r = f.merger
			}
			rows := t.unpacked(r.rows, reader)
			for ctx.Err() == nil {
				mu.Lock()
				r.entries, err = cutter.next(r.entries[:0])
				turn, done := previous, make(chan struct{})
				previous = done
				mu.Unlock()
				if err != nil || len(r.entries) == 0 {
					return err
				}
				err = visit(thread, rows, func() error { return cmp.Or(reader.Err, await(ctx, turn)) })
				if err := cmp.Or(err, reader.Err); err != nil {
					return err
				}
				close(done)
			}
			return context.Cause(ctx)
		})
	}
	return threads.Wait()
}

func await(ctx context.Context, turn <-chan struct{}) error {
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// cut empties the tables, and returns a cutter over all runs.
func (t *Totals) cut() (*cutter, error) {
	var threads errgroup.Group
	for _, f := range t.feeders {
		if f != nil {
			threads.Go(f.table.Flush)
		}
	}
	if err := threads.Wait(); err != nil {
		return nil, err
	}
	var runs []run
	size := 0
	for _, f := range t.feeders {
		if f != nil {
			f.table = nil // its memory is wanted for the ranges
			runs = append(append(runs, f.held...), f.spilled...)
			size = f.rangeSize(runs)
		}
	}
	return newCutter(runs, size)
}
