// Package match finds the partners of rows: a hash join on any number of threads,
// in bounded memory.
//
// One side is built into a table, and the other probes it and is not held. If the
// table outgrows the budget, both sides go to spill files by a hash of their keys,
// and each pair of files is joined in the same way. Files that hold a single key
// cannot be parted, and are joined a tableful at a time.
package match

import (
	"context"
	"sync/atomic"

	"unskew/internal/job"
	"unskew/internal/join/row"
)

// Joined rows are row i of one side beside row i of the other. An absent side is nil.
type Joined [2]*row.Rows

// Len returns the number of rows.
func (j Joined) Len() int {
	if j[job.Left] != nil {
		return j[job.Left].Len()
	}
	return j[job.Right].Len()
}

// Options describe a join.
type Options struct {
	Type    job.JoinType
	Pieces  [2]int // of each side's rows
	Threads int
	Memory  int64

	// Emit takes joined rows, which are valid until it returns. No two calls at once have the same thread.
	Emit func(thread int, rows Joined) error
	// Partnered, if set, reports that a side's rows with some key have partners that
	// are sent elsewhere. They are then not lone.
	Partnered func(side job.Side, key []byte) bool
}

// Counts say what became of each side's rows.
type Counts struct {
	Rows    [2]int64
	Lone    [2]int64 // those with no partner
	Missing [2]int64 // of those, the ones with no key
}

// Add adds more to c.
func (c *Counts) Add(more Counts) {
	for _, side := range job.Sides {
		c.Rows[side] += more.Rows[side]
		c.Lone[side] += more.Lone[side]
		c.Missing[side] += more.Missing[side]
	}
}

// A Matcher joins two sides. It takes the rows of one by Add, then Seal, the rows
// of the other by Add, and Finish. Several goroutines may call Add at once.
type Matcher struct {
	*crew
	build job.Side
	table *table

	full       atomic.Bool // the table is, so rows go to the partitions
	partitions *partitions
}

// New returns a Matcher that builds its table from one side, best the smaller. The caller must Close it.
func New(ctx context.Context, options Options, build job.Side) *Matcher {
	return newMatcher(newCrew(ctx, options), build)
}

// Of the budget, the buffers of the partitions take one part, and the table the others but one.
const budgetParts = 8

func newMatcher(c *crew, build job.Side) *Matcher {
	part := c.Memory / budgetParts
	return &Matcher{crew: c, build: build, table: newTable(c.Memory - 2*part), partitions: newPartitions(c, part)}
}

// Add takes rows, and may emit joined rows before it returns.
func (m *Matcher) Add(side job.Side, rows *row.Rows) error {
	w := m.hire()
	defer w.leave()
	w.counts.Rows[side] += int64(rows.Len())
	keyed, err := w.withoutMissing(side, rows)
	if err != nil {
		return err
	}
	return m.add(w, side, keyed)
}

func (m *Matcher) add(w *worker, side job.Side, rows *row.Rows) error {
	switch {
	case rows.Len() == 0:
		return nil
	case m.full.Load():
		return m.partitions.add(w, side, rows)
	case side != m.build:
		return w.probe(m.table, side, rows)
	}
	if fits, err := m.table.add(rows); fits || err != nil {
		return err
	}
	m.full.Store(true)
	return m.partitions.add(w, side, rows)
}

// Seal ends the side that the table is built from.
func (m *Matcher) Seal() error {
	if !m.full.Load() {
		return m.index(m.table, m.build)
	}
	defer m.table.free()
	return m.eachBlock(m.table, m.build, func(w *worker, rows *row.Rows) error { return m.partitions.add(w, m.build, rows) })
}

// Finish emits the rows that could not be known before both sides had ended.
func (m *Matcher) Finish() error {
	if !m.full.Load() {
		return m.sweep(m.table, m.build)
	}
	return m.partitions.join()
}

// Counts returns those of a join that is finished.
func (m *Matcher) Counts() (total Counts) {
	for _, w := range m.workers {
		total.Add(w.counts)
	}
	return total
}

// Close frees all that m holds.
func (m *Matcher) Close() {
	m.table.free()
	m.partitions.close()
}
