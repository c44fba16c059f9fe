package output

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"unskew/internal/group"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// A Ranked row is a copy of a row, with its first result.
type Ranked struct {
	Key   []byte
	Cells []decimal.Number
	Value decimal.Number
}

// A Top keeps the N rows whose first result is largest; in a tie, the first keys.
type Top struct {
	N int

	mu   sync.Mutex
	rows []Ranked
	last *Ranked // no row that ranks after this one can make it
}

func compareRanks(a, b *Ranked) int {
	if order := b.Value.Compare(&a.Value); order != 0 {
		return order
	}
	return bytes.Compare(a.Key, b.Key)
}

// Add considers some rows, whose first results are given. It may be called from
// several goroutines at once.
func (t *Top) Add(rows *partial.Batch, first *decimal.Column) {
	t.mu.Lock()
	last := t.last
	t.mu.Unlock()
	for i, flat := range rows.Keys {
		row := Ranked{Key: flat.In(rows.Data), Value: first.At(i)}
		if last != nil && compareRanks(&row, last) > 0 {
			continue
		}
		row.Key, row.Cells = bytes.Clone(row.Key), make([]decimal.Number, len(rows.Cells))
		rows.CellsAt(row.Cells, i)
		last = t.keep(row)
	}
}

// keep adds a row, and returns the last that can still make it. Sorting only
// now and then keeps the cost for each row constant.
func (t *Top) keep(row Ranked) *Ranked {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rows = append(t.rows, row)
	if spare := t.N/4 + 16; len(t.rows) > t.N+spare {
		t.last = new(t.Rows()[t.N-1])
	}
	return t.last
}

// Rows returns the rows kept, largest first. No Add may be under way.
func (t *Top) Rows() []Ranked {
	slices.SortFunc(t.rows, func(a, b Ranked) int { return compareRanks(&a, &b) })
	t.rows = t.rows[:min(len(t.rows), t.N)]
	return t.rows
}

func writeTop(w io.Writer, totals *group.Totals, opt Options) error {
	top, shape := &Top{N: opt.Top}, totals.Shape()
	err := totals.Each(func(_ int, rows *partial.Batch) error {
		top.Add(rows, resultsOf(shape.Kinds[0], rows.Cells))
		return nil
	})
	if err != nil {
		return err
	}
	const rowsAtOnce = 1024
	print := NewPrinter(shape, opt)
	for rows := range slices.Chunk(top.Rows(), rowsAtOnce) {
		batch := &partial.Batch{Cells: partial.NewCells(len(shape.Ops()))}
		for _, row := range rows {
			batch.Append(row.Key, row.Cells)
		}
		if _, err := w.Write(print(nil, batch)); err != nil {
			return err
		}
	}
	return nil
}
