// Package census counts the rows that each key has on each side of a join, in
// all of the input or in a sample. Plans and analyze both go by it.
package census

import (
	"context"

	"unskew/internal/group"
	"unskew/internal/job"
	"unskew/internal/join"
	"unskew/internal/join/grid"
	"unskew/internal/join/row"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/salt/sample"
	"unskew/internal/storage/files"
	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// A Census is yet to be taken.
type Census struct {
	*join.Join
	Readings [2]input.Reading // with the Specs of the Join
	Inputs   [2][]files.File
	Size     sample.Size // for each side
	Threads  int
	Memory   int64
}

// A Result says what was read of each side.
type Result struct {
	Tallies   [2]record.Tally
	Coverages [2]*sample.Coverage // nil for a side that was read whole
}

// Factors returns how many rows of each side one that was counted stands for.
func (r Result) Factors() [2]float64 {
	factors := [2]float64{1, 1}
	for side, coverage := range r.Coverages {
		if coverage != nil {
			factors[side] = coverage.Factor
		}
	}
	return factors
}

// Take counts the rows. It then passes the Result to start, and each key to what that returns, in no
// order and on several threads. The empty key stands for the missing ones. A key is valid only during its call.
func (c Census) Take(ctx context.Context, start func(Result) (visit func(thread int, key grid.Count))) (result Result, _ error) {
	shape := partial.Shape{Columns: len(c.Sides[job.Left].Key), Kinds: []*aggregate.Kind{aggregate.Sum, aggregate.Sum}}
	totals := group.New(ctx, shape, c.Threads, c.Memory)
	defer totals.Close()
	for _, side := range job.Sides {
		cells := []*decimal.Column{{}, {}}
		cells[side] = nil // a one for each row
		reading := c.Readings[side]
		reading.Threads = c.Threads
		var err error
		result.Tallies[side], result.Coverages[side], err = sample.Records(ctx, reading, c.Inputs[side], c.Size,
			c.Cutting(side, c.Threads, func(thread int, rows *row.Rows) error {
				return totals.Add(thread, &partial.Batch{Data: rows.Data, Keys: rows.Keys, Cells: cells})
			}))
		if err != nil {
			return result, err
		}
	}
	visit := start(result)
	return result, totals.Each(func(thread int, b *partial.Batch) error {
		for i, key := range b.Keys {
			left, right := b.Cells[job.Left].At(i), b.Cells[job.Right].At(i)
			visit(thread, grid.Count{Key: key.In(b.Data), Rows: [2]int64{left.Int64(), right.Int64()}})
		}
		return nil
	})
}

// Place takes the census, and returns the table that evens out that many reducers.
func (c Census) Place(ctx context.Context, reducers int) (*grid.Table, error) {
	var placer *grid.Placer
	_, err := c.Take(ctx, func(result Result) func(int, grid.Count) {
		placer = grid.NewPlacer(c.Type, reducers, result.Factors(), c.Threads)
		return placer.Add
	})
	if err != nil {
		return nil, err
	}
	table, _ := placer.Place()
	return table, nil
}
