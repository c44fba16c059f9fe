package output

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"unskew/internal/group"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// topShare is the budget over what a Top may take.
const topShare = 8

// writeTop writes the rows with the largest first result: of all, or for each
// value of some key columns. A Top finds them if they fit in memory, and else a ranking.
func writeTop(w io.Writer, totals *group.Totals, opt Options, per []int) error {
	shape := totals.Shape()
	top, all := &Top{N: opt.Top}, newRanking(totals, per)
	defer all.rows.Close()
	var tooMany atomic.Bool
	tooMany.Store(per != nil)
	err := totals.Each(func(thread int, rows *partial.Batch) error {
		if tooMany.Load() {
			return all.add(thread, rows)
		}
		top.Add(rows, resultsOf(shape.Kinds[0], rows.Cells))
		kept := top.takeIfOver(totals.Memory() / topShare)
		if kept != nil {
			tooMany.Store(true)
		}
		return inBatches(kept, func(rows *partial.Batch) error { return all.add(thread, rows) })
	})
	if err != nil {
		return err
	}
	print, text := NewPrinter(shape, opt), []byte(nil)
	write := func(rows *partial.Batch) error {
		text = print(text[:0], rows)
		_, err := w.Write(text)
		return err
	}
	if !tooMany.Load() {
		return inBatches(top.Rows(), write)
	}
	if err := inBatches(top.Rows(), func(rows *partial.Batch) error { return all.add(0, rows) }); err != nil {
		return err
	}
	return all.first(opt.Top, write)
}

func inBatches(rows []Ranked, visit func(*partial.Batch) error) error {
	const rowsAtOnce = 1024
	for rows := range slices.Chunk(rows, rowsAtOnce) {
		batch := &partial.Batch{Cells: partial.NewCells(len(rows[0].Cells))}
		for _, row := range rows {
			batch.Append(row.Key, row.Cells)
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return nil
}

// A ranking sorts rows in bounded memory. It puts more columns before each key:
// those that part the rows into groups, and the first result in descending order.
type ranking struct {
	rows    *group.Totals
	per     []int
	batches []partial.Batch // by thread
}

func newRanking(totals *group.Totals, per []int) *ranking {
	return &ranking{totals.Beside(totals.Shape()), per, make([]partial.Batch, totals.Threads())}
}

func (r *ranking) add(thread int, rows *partial.Batch) error {
	b, results := &r.batches[thread], resultsOf(r.rows.Shape().Kinds[0], rows.Cells)
	data, keys := b.Data[:0], b.Keys[:0]
	for i, span := range rows.Keys {
		start, flat, result := len(data), span.In(rows.Data), results.At(i)
		for _, column := range r.per {
			text, _, _ := bytes.Cut(afterColumns(flat, column), []byte{key.Separator})
			data = append(append(data, text...), key.Separator)
		}
		data = append(append(result.AppendDescending(data), key.Separator), flat...)
		keys = append(keys, scan.Span{Start: uint32(start), End: uint32(len(data))})
	}
	b.Data, b.Keys, b.Cells = scan.Padded(data), keys, rows.Cells
	return r.rows.Add(thread, b)
}

// afterColumns returns a flat key without its first n columns.
func afterColumns(flat []byte, n int) []byte {
	for range n {
		flat = flat[bytes.IndexByte(flat, key.Separator)+1:]
	}
	return flat
}

var errEnough = errors.New("no more rows are wanted")

// first passes the first n rows of each group to visit, in order and with their own keys.
func (r *ranking) first(n int, visit func(*partial.Batch) error) error {
	var current []byte // the columns of the group
	taken := 0
	kept := &partial.Batch{Cells: partial.NewCells(len(r.rows.Shape().Ops()))}
	cells := make([]decimal.Number, len(kept.Cells))
	err := r.rows.InOrder(func(rows *partial.Batch) error {
		kept.Reset()
		for i, span := range rows.Keys {
			text := span.In(rows.Data)
			if taken == 0 || !bytes.HasPrefix(text, current) {
				current, taken = append(current[:0], text[:len(text)-len(afterColumns(text, len(r.per)))]...), 0
			}
			if taken < n {
				rows.CellsAt(cells, i)
				kept.Append(afterColumns(text[len(current):], 1), cells)
				taken++
			}
		}
		if err := visit(kept); err != nil || taken < n || r.per != nil {
			return err
		}
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
