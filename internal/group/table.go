package group

import (
	"math/bits"

	"unskew/internal/decimal"
	"unskew/internal/keyset"
	"unskew/internal/keysort"
	"unskew/internal/memory"
	"unskew/internal/partial"
	"unskew/internal/prefetch"
	"unskew/internal/scan"
)

// A Table combines partials in bounded memory. Whenever it is full it hands its
// rows, in order, to a function and starts afresh.
type Table struct {
	merges   []partial.Kind
	maxKeys  int
	maxBytes int // for the text of keys and for numbers past 128 bits
	emit     func(partial.Rows) error

	keys     *keyset.Set
	cells    []decimal.Number // by key, then cell
	wide     int              // bytes that cells may point to
	added    int              // partials since the last flush
	outgrown bool             // most partials before the last flush had a new key
	gaveUp   bool             // keys hardly repeated, so they are not looked up

	// Distinct values have a table of their own, with no cells, since they may
	// all differ where their keys do not.
	members *Table

	sorter  keysort.Sorter
	ids     []uint32
	scratch partial.Batch
}

const (
	stride = 1024 // the most partials that a Table takes between checks for room
	// A table of cachedKeys stays in the processor's nearest caches. A larger one
	// pays only if it holds most of the keys there are.
	cachedKeys = 1 << 16
	mostKeys   = 1 << 20
)

// NewTable returns a Table that stays within budget bytes.
func NewTable(shape partial.Shape, budget int64, emit func(partial.Rows) error) *Table {
	return newTables(shape, budget, mostKeys, emit)
}

func newTables(shape partial.Shape, budget int64, keys int, emit func(partial.Rows) error) *Table {
	merges := shape.Cells()
	if !shape.CarriesValues() {
		return newTable(merges, budget, keys, emit)
	}
	t, missing := newTable(merges, budget/2, keys, emit), make([]decimal.Number, len(merges))
	t.members = newTable(nil, budget/2, keys, func(members partial.Rows) error {
		if len(missing) == 0 {
			return emit(members)
		}
		return emit(func(yield func([]byte, []decimal.Number) bool) {
			members(func(member []byte, _ []decimal.Number) bool { return yield(member, missing) })
		})
	})
	return t
}

func newTable(merges []partial.Kind, budget int64, keys int, emit func(partial.Rows) error) *Table {
	const sortBytes, cellBytes = 36, 32
	t := &Table{merges: merges, emit: emit}
	perKey := int64(keyset.BytesPerKey + sortBytes + cellBytes*len(merges))
	t.maxKeys = 1 << (bits.Len64(uint64(min(max(budget*3/4/perKey, 2), int64(keys)))) - 1)
	t.maxBytes = int(min((budget-perKey*int64(t.maxKeys))*3/4, 256*int64(keys)))
	t.keys = keyset.New(t.maxKeys)
	return t
}

// Add merges a batch into t.
func (t *Table) Add(b *partial.Batch) error {
	keys := b.Keys
	if t.members != nil {
		if err := t.addMembers(b); err != nil {
			return err
		}
		if len(t.merges) == 0 {
			keys = t.withoutValues(b)
		}
	}
	for done := 0; done < len(keys); {
		n, err := t.place(b.Data, keys[done:])
		if err != nil {
			return err
		}
		for cell, merge := range t.merges {
			var column []decimal.Number
			if b.Cells[cell] != nil {
				column = b.Cells[cell][done : done+n]
			}
			t.wide += merge.MergeEach(t.cells[cell:], len(t.merges), t.ids, column)
		}
		done += n
	}
	return nil
}

func (t *Table) addMembers(b *partial.Batch) error {
	for values := b.Values; len(values) > 0; {
		data, keys := t.scratch.Data[:0], t.scratch.Keys[:0]
		for ; len(values) > 0 && len(data) < 32*stride; values = values[1:] {
			start := uint32(len(data))
			data = b.AppendMember(data, values[0])
			keys = append(keys, scan.Span{Start: start, End: uint32(len(data))})
		}
		t.scratch.Data, t.scratch.Keys = data, keys
		if err := t.members.Add(&t.scratch); err != nil {
			return err
		}
	}
	return nil
}

// withoutValues returns the keys that no member stands for.
func (t *Table) withoutValues(b *partial.Batch) []scan.Span {
	keys, next := t.scratch.Keys[:0], uint32(0)
	for _, v := range b.Values {
		if v.Partial > next {
			keys = append(keys, b.Keys[next:v.Partial]...)
		}
		next = v.Partial + 1
	}
	t.scratch.Keys = append(keys, b.Keys[next:]...)
	return t.scratch.Keys
}

// place finds rows for the first n keys, and leaves their numbers in t.ids.
func (t *Table) place(data []byte, keys []scan.Span) (n int, err error) {
	if len(t.keys.Keys) == t.maxKeys || len(t.keys.Data)+t.wide > t.maxBytes {
		if err := t.flush(); err != nil {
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
		t.cells = memory.Grow(t.cells, t.maxKeys*len(t.merges)-have)
	}
	if t.cells = append(t.cells, make([]decimal.Number, need-have)...); need > stride && !t.gaveUp {
		prefetch.Rows(t.cells, len(t.merges), t.ids)
	}
	return len(keys), nil
}

// Flush hands on the rows that t holds.
func (t *Table) Flush() error {
	if err := t.flush(); err != nil || t.members == nil {
		return err
	}
	return t.members.flush()
}

func (t *Table) flush() error {
	if t.added == 0 {
		return nil
	}
	order, width, rows := t.sorter.Sort(t.keys.Data, t.keys.Keys), len(t.merges), 0
	err := t.emit(func(yield func([]byte, []decimal.Number) bool) {
		var ids [keysort.Ahead]uint32
		for i, fetched := 0, 0; i < len(order); rows++ {
			if i >= fetched {
				prefetch.Rows(t.cells, width, keysort.Prefetch(&ids, order[i:], t.keys.Data, t.keys.Keys))
				fetched = i + keysort.Ahead
			}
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
	t.gaveUp, t.outgrown = rows > t.added-t.added/4, rows > t.added/2
	t.keys.Reset()
	t.cells, t.wide, t.added = t.cells[:0], 0, 0
	return err
}
