package output

import (
	"bytes"
	"slices"
	"sync"
	"unsafe"

	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// A Ranked row is a copy of a row, with its first result.
type Ranked struct {
	Key   []byte
	Cells []decimal.Number
	Value decimal.Number
}

func (r *Ranked) size() int {
	const ownBytes = 2 * int(unsafe.Sizeof(*r)) // with the spare room of its list
	return ownBytes + len(r.Key) + decimal.ColumnOf(r.Cells).Footprint(0)
}

// A Top keeps the N rows whose first result is largest; in a tie, the first keys.
type Top struct {
	N int

	mu   sync.Mutex
	rows []Ranked
	size int     // a bound on the bytes that rows take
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
	t.rows, t.size = append(t.rows, row), t.size+row.size()
	if spare := t.N/4 + 16; len(t.rows) > t.N+spare {
		t.last = new(t.Rows()[t.N-1])
	}
	return t.last
}

// Rows returns the rows kept, largest first. No Add may be under way.
func (t *Top) Rows() []Ranked {
	slices.SortFunc(t.rows, func(a, b Ranked) int { return compareRanks(&a, &b) })
	t.rows = t.rows[:min(len(t.rows), t.N)]
	t.size = 0
	for i := range t.rows {
		t.size += t.rows[i].size()
	}
	return t.rows
}

// takeIfOver returns the rows kept, and starts afresh, if they take more than some bytes.
func (t *Top) takeIfOver(size int64) (rows []Ranked) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if int64(t.size) > size {
		rows, t.rows, t.size = t.rows, nil, 0
	}
	return rows
}
