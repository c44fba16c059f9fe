package output

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"unskew/internal/decimal"
	"unskew/internal/group"
	"unskew/internal/partial"
)

// A Ranked row is a copy of a row, with its first result.
type Ranked struct {
	Key   []byte
	Cells []decimal.Number
	Value decimal.Number
}

// A Top keeps the N rows whose first result is largest; in a tie, the first keys.
type Top struct {
	N    int
	Kind partial.Kind // of the first result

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

// Add considers some rows. It may be called from several goroutines at once.
func (t *Top) Add(rows partial.Rows) {
	t.mu.Lock()
	last := t.last
	t.mu.Unlock()
	for flat, cells := range rows {
		row := Ranked{Key: flat, Value: result(t.Kind, cells)}
		if last != nil && compareRanks(&row, last) > 0 {
			continue
		}
		t.mu.Lock()
		if t.rows = append(t.rows, Ranked{bytes.Clone(flat), slices.Clone(cells), row.Value}); len(t.rows) > t.N+t.N/4+16 {
			t.last = new(t.Rows()[t.N-1])
		}
		last = t.last
		t.mu.Unlock()
	}
}

// Rows returns the rows kept, largest first. No Add may be under way.
func (t *Top) Rows() []Ranked {
	slices.SortFunc(t.rows, func(a, b Ranked) int { return compareRanks(&a, &b) })
	t.rows = t.rows[:min(len(t.rows), t.N)]
	return t.rows
}

func writeTop(w io.Writer, totals *group.Totals, opt Options) error {
	top := &Top{N: opt.Top, Kind: totals.Shape().Kinds[0]}
	err := totals.Print(io.Discard, func(dst []byte, rows partial.Rows) []byte {
		top.Add(rows)
		return dst
	})
	if err != nil {
		return err
	}
	_, err = w.Write(NewPrinter(totals.Shape(), opt)(nil, func(yield func([]byte, []decimal.Number) bool) {
		for _, row := range top.Rows() {
			if !yield(row.Key, row.Cells) {
				return
			}
		}
	}))
	return err
}
