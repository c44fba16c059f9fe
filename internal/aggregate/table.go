package aggregate

import (
	"math/bits"
	"slices"

	"unskew/internal/decimal"
	"unskew/internal/keyset"
	"unskew/internal/keysort"
	"unskew/internal/partial"
	"unskew/internal/scan"
)

// A Table combines partials in bounded memory. Whenever it is full it hands its
// rows, in order, to a function and starts afresh.
type Table struct {
	merges   []partial.Kind
	maxKeys  int
	maxBytes int // for the text of keys and for numbers past 128 bits
	emit     func(partial.Rows) error

	keys   *keyset.Set
	cells  []decimal.Number // by key, then cell
	wide   int              // bytes that cells may point to
	added  int              // partials since the last flush
	gaveUp bool             // keys hardly repeated, so they are not looked up

	sorter      keysort.Sorter
	ids         []uint32
	members     []byte
	memberSpans []scan.Span
}

// stride is the most partials that a Table takes between checks for room.
const stride = 1024

// NewTable returns a Table of at most maxKeys keys, and fewer if memory demands.
func NewTable(shape partial.Shape, memory int64, maxKeys int, emit func(partial.Rows) error) *Table {
	const sortBytes, cellBytes = 32, 32
	t := &Table{merges: shape.Cells(), emit: emit}
	perKey := int64(keyset.BytesPerKey + sortBytes + cellBytes*len(t.merges))
	t.maxKeys = 1 << (bits.Len64(uint64(min(max(memory*3/4/perKey, 2), int64(maxKeys)))) - 1)
	t.maxBytes = int(min((memory-perKey*int64(t.maxKeys))/2, 16<<20))
	t.keys = keyset.New(t.maxKeys)
	return t
}

// Add merges a batch into t.
func (t *Table) Add(b *partial.Batch) error {
	for done := 0; done < len(b.Keys); {
		n, err := t.place(b.Data, b.Keys[done:])
		if err != nil {
			return err
		}
		for cell, merge := range t.merges {
			var column []decimal.Number
			if b.Cells[cell] != nil {
				column = b.Cells[cell][done : done+n]
			}
			t.wide += Fold(merge, t.cells[cell:], len(t.merges), t.ids, column)
		}
		done += n
	}
	for values := b.Values; len(values) > 0; {
		t.members, t.memberSpans = t.members[:0], t.memberSpans[:0]
		for ; len(values) > 0 && len(t.members) < 32*stride; values = values[1:] {
			start := uint32(len(t.members))
			t.members = b.AppendMember(t.members, values[0])
			t.memberSpans = append(t.memberSpans, scan.Span{Start: start, End: uint32(len(t.members))})
		}
		for members := t.memberSpans; len(members) > 0; {
			n, err := t.place(t.members, members)
			if err != nil {
				return err
			}
			members = members[n:]
		}
	}
	return nil
}

// place finds rows for the first n keys, and leaves their numbers in t.ids.
func (t *Table) place(data []byte, keys []scan.Span) (n int, err error) {
	if len(t.keys.Keys) == t.maxKeys || len(t.keys.Data)+t.wide > t.maxBytes {
		if err := t.Flush(); err != nil {
			return 0, err
		}
	}
	keys = keys[:min(len(keys), stride, t.maxKeys-len(t.keys.Keys))]
	if t.gaveUp {
		t.ids = t.keys.Append(t.ids[:0], data, keys)
	} else {
		t.ids = t.keys.Intern(t.ids[:0], data, keys)
	}
	t.added += len(keys)
	have, need := len(t.cells), len(t.keys.Keys)*len(t.merges)
	if need > cap(t.cells) && need > stride {
		t.cells = slices.Grow(t.cells, t.maxKeys*len(t.merges)-have)
	}
	t.cells = append(t.cells, make([]decimal.Number, need-have)...)
	return len(keys), nil
}

// Flush hands on the rows that t holds.
func (t *Table) Flush() error {
	if t.added == 0 {
		return nil
	}
	order, width, rows := t.sorter.Sort(t.keys.Data, t.keys.Keys), len(t.merges), 0
	err := t.emit(func(yield func([]byte, []decimal.Number) bool) {
		for i := 0; i < len(order); rows++ {
			id := int(order[i].ID)
			cells := t.cells[id*width:][:width]
			for i++; i < len(order) && order[i].Repeats(); i++ {
				for cell, merge := range t.merges {
					merge.Merge(&cells[cell], &t.cells[int(order[i].ID)*width+cell])
				}
			}
			if !yield(t.keys.Keys[id].In(t.keys.Data), cells) {
				return
			}
		}
	})
	// The sort brings equal keys together even when they were not looked up, so
	// it also tells when looking them up would pay again.
	t.gaveUp = rows > t.added-t.added/8
	t.keys.Reset()
	t.cells, t.wide, t.added = t.cells[:0], 0, 0
	return err
}

// Fold merges each number of column, or a 1 if column is nil, into the cell at
// its id times width. It returns a bound on the memory that this adds.
func Fold(merge partial.Kind, cells []decimal.Number, width int, ids []uint32, column []decimal.Number) (wide int) {
	if column == nil {
		for _, id := range ids {
			cells[int(id)*width].Increment()
		}
		return 0
	}
	for i, id := range ids {
		wide += column[i].Footprint()
		if cell := &cells[int(id)*width]; merge == partial.Sum {
			cell.Add(&column[i]) // saves a call in the commonest case
		} else {
			merge.Merge(cell, &column[i])
		}
	}
	return wide
}
