package group

import (
	"context"
	"slices"

	"unskew/internal/group/sets"
	"unskew/internal/memory"
	"unskew/internal/memory/spill"
	"unskew/internal/value/partial"
)

// A feeder is one thread's share of a Totals. Of its budget, the table takes a
// quarter, runs in memory a third, and buckets, large sets or the merging of runs the rest.
type feeder struct {
	ctx    context.Context
	budget int64
	table  *Table
	merger *keyRange
	store  *sets.Store

	arena   []byte // off the heap; holds the runs in memory
	held    []run
	review  int // the size of arena at which to see whether merging would shrink it
	spilled []run
}

const (
	firstReview  = 1 << 20
	firstCompact = 32 << 20
	maxFanIn     = 64

	// In how many runs a key must be, on average, for a larger table to pay, and
	// for merging the runs to pay.
	recurring = 4.0 / 3
	wasteful  = 3
)

func newFeeder(ctx context.Context, shape partial.Shape, thread int, budget int64, seed uint64) (_ *feeder, err error) {
	f := &feeder{ctx: ctx, budget: budget, merger: newKeyRange(shape), store: sets.NewStore(thread, budget/8)}
	f.table = newTables(shape, budget/4, cachedKeys, f.keep)
	if shape.HasMembers() {
		f.table.buckets, err = newBuckets(budget/4, seed)
	}
	return f, err
}

func (f *feeder) limit() int { return int(min(f.budget/3, 1<<40)) }

// rangeSize returns the size of ranges to cut from runs: more than a page for
// each, since finding a range's end costs a search through a page of every run.
func (f *feeder) rangeSize(runs []run) int {
	return int(min(max(384<<10, int64(len(runs))*memoryPage*3/2), f.budget/64+1))
}

// newRun starts a run at the end of the arena. The arena's spare room is for
// the table that passes the limit; a run that outgrows it moves to the heap.
func (f *feeder) newRun() (r run, err error) {
	if f.arena == nil {
		if f.arena, err = memory.Alloc(f.limit() + int(min(f.budget/4, 1<<28)) + 1); err != nil {
			return r, err
		}
		f.arena = f.arena[:0]
	}
	return run{pages: f.arena[len(f.arena):]}, nil
}

func (f *feeder) hold(r run) {
	f.held, f.arena = append(f.held, r), f.arena[:min(len(f.arena)+len(r.pages), cap(f.arena))]
}

// keep turns the table's rows into a run, and makes room for the next.
func (f *feeder) keep(rows partial.Rows) error {
	r, err := f.newRun()
	if err == nil {
		err = r.write(rows, f.store)
	}
	if err != nil {
		return err
	}
	f.hold(r)
	due := len(f.arena) >= max(f.review, min(f.limit()/8, firstReview))
	roomForCopy := len(f.arena) < f.limit()/2
	switch {
	case len(f.arena) >= f.limit():
		return f.spill()
	case due && roomForCopy:
		return f.reconsider()
	}
	return nil
}

// reconsider looks at how often keys repeat among the runs in memory, going by
// their first range. If they are few enough, it asks for a table that holds them
// all; if they repeat a lot, it merges the runs.
func (f *feeder) reconsider() (err error) {
	cutter, _ := newCutter(f.held, min(f.rangeSize(f.held), 64<<10)) // memory cannot fail
	f.merger.entries, _ = cutter.next(f.merger.entries[:0])
	keys := 0
	for b := range f.merger.rows {
		keys += len(b.Keys)
	}
	timesEach := float64(len(f.merger.keys)) / float64(keys)
	if timesEach > recurring {
		f.table.expect(keys * len(f.arena) / len(f.merger.entries))
	}
	if timesEach > wasteful && len(f.arena) >= min(f.limit()/8, firstCompact) {
		err = f.compact()
	}
	f.review = 2 * len(f.arena)
	return err
}

// compact merges the runs in memory into one, so that memory grows with the
// number of keys and not with that of records.
func (f *feeder) compact() error {
	held, arena := f.held, f.arena
	defer memory.Free(arena)
	f.held, f.arena = nil, nil
	merged, err := f.newRun()
	if err == nil {
		err = f.merge(&merged, held)
		f.hold(merged)
	}
	return err
}

// spill moves the runs in memory to a file. Files are merged in levels, so that
// a page of each fits in memory however many are written.
func (f *feeder) spill() error {
	if err := f.mergeToFile(f.held, 0); err != nil {
		return err
	}
	f.held, f.arena = nil, f.arena[:0]
	for {
		first, level, pages := len(f.spilled), f.spilled[len(f.spilled)-1].level, int64(0)
		for ; first > 0 && f.spilled[first-1].level == level; first-- {
			pages += int64(f.spilled[first-1].pageSize)
		}
		runs := slices.Clone(f.spilled[first:])
		if len(runs) < 4 || len(runs) < maxFanIn && pages < f.budget/32 {
			return nil
		}
		f.spilled = f.spilled[:first]
		err := f.mergeToFile(runs, level+1)
		closeFiles(runs)
		if err != nil {
			return err
		}
	}
}

func (f *feeder) mergeToFile(runs []run, level int) error {
	file, err := spill.Create()
	if err != nil {
		return err
	}
	merged := run{file: file, level: level}
	if err = f.merge(&merged, runs); err == nil {
		err = merged.flush()
	}
	merged.pages = nil
	f.spilled = append(f.spilled, merged)
	return err
}

func (f *feeder) merge(into *run, runs []run) error {
	cutter, err := newCutter(runs, f.rangeSize(runs))
	for err == nil && len(cutter.cursors) > 0 {
		if f.merger.entries, err = cutter.next(f.merger.entries[:0]); err == nil {
			err = into.write(f.merger.rows, f.store)
		}
		if err == nil {
			err = context.Cause(f.ctx)
		}
	}
	return err
}

// release frees all that is off the heap.
func (f *feeder) release() {
	if f.table != nil {
		f.table.dropBuckets()
	}
	if f.arena != nil {
		memory.Free(f.arena)
	}
	f.store.Close()
	closeFiles(f.spilled)
	f.arena, f.held, f.spilled = nil, nil, nil
}

func closeFiles(runs []run) {
	for _, r := range runs {
		r.file.Close()
	}
}
