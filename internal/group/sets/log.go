// Package sets keeps the numbers of each key in bounded memory, and finds those of some ranks.
//
// Sorting all numbers would cost far more than a percentile needs. So a Log only
// gathers them by key, and they travel through the runs as packed sets beside the
// cells. A large set waits in a Store, and its row says only where. A Reader selects
// from a small set in memory, and closes in on a rank of a large one in a few passes.
package sets

import (
	"math"
	"slices"

	"unskew/internal/memory"
	"unskew/internal/memory/prefetch"
	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
)

// A Log holds the numbers that the rows of a table have been given.
type Log struct {
	budget     int
	isReserved bool

	values  multiset.Values
	rows    []uint32 // by entry
	size    int      // of values' numbers
	grouped multiset.Values
	ends    []uint32 // by row, of its entries in grouped
	starts  []uint32
}

const (
	// A Log is grouped fastest while it stays in the cache, but each time the keys
	// of its table must be sorted. So it takes cachedEntries, or entriesPerKey for each key.
	cachedEntries = 1 << 19
	entriesPerKey = 16
	mostLogBytes  = 1 << 30
	// An entry is held three times: as it comes, grouped and packed.
	copies      = 3
	narrowBytes = 4 + copies*8
	// Past fewEntries, a Log reserves its full size, which costs nothing until it is touched.
	fewEntries  = 16 << 10
	mostEntries = 8 << 20
)

// NewLogs returns n Logs that together stay within budget.
func NewLogs(n int, budget int64) []Log {
	return slices.Repeat([]Log{{budget: int(min(budget, mostLogBytes)) / n}}, n)
}

// IsFull reports whether it is time to empty l, in a table of that many keys.
func (l *Log) IsFull(keys int) bool {
	entries := len(l.rows)
	return entries >= min(max(cachedEntries, entriesPerKey*keys), mostEntries) || 4*entries+copies*(l.size+8*len(l.values.Counts)) >= l.budget
}

// Reset empties l and keeps its memory.
func (l *Log) Reset() {
	l.values.Reset()
	l.rows, l.size = l.rows[:0], 0
}

func (l *Log) reserve() {
	entries := min(l.budget/narrowBytes, mostEntries) + fewEntries
	l.rows = memory.Grow(l.rows, entries-len(l.rows))
	l.values.Numbers.Reserve(entries, memory.Grow)
	l.grouped.Numbers.Reserve(entries, memory.Grow)
	l.isReserved = true
}

// Add gives each of some rows a set of a column, from its first on.
func (l *Log) Add(rows []uint32, column *multiset.Column, first int) {
	before := len(l.rows)
	if before >= fewEntries && !l.isReserved {
		l.reserve()
	}
	_, _, wasNarrow := l.values.Numbers.Narrow()
	_, _, isWhole := column.Numbers.Narrow()
	switch {
	case len(column.Ends) > 0:
		l.addSets(rows, column, first)
	case isWhole:
		l.rows = append(l.rows, rows...)
		l.values.AddRange(&column.Values, first, first+len(rows))
	default:
		for i, row := range rows {
			if number := column.Numbers.At(first + i); !number.Missing() {
				l.rows = append(l.rows, row)
				l.values.Add(number, 1)
			}
		}
	}
	if wasNarrow { // and now, perhaps, all are wide
		l.size, before = 0, 0
	}
	l.size += l.values.Numbers.Footprint(before)
}

func (l *Log) addSets(rows []uint32, column *multiset.Column, first int) {
	start, _ := column.Bounds(first)
	next := uint32(start)
	for i, end := range column.Ends[first:][:len(rows)] {
		for ; next < end; next++ {
			l.rows = append(l.rows, rows[i])
		}
	}
	l.values.AddRange(&column.Values, start, int(next))
}

// Group prepares for Pack, in a table of that many rows. It is a counting sort.
func (l *Log) Group(rows int) {
	// Each row's end starts as the start of its entries, and follows them as they come.
	l.ends = append(l.ends[:0], make([]uint32, rows+2)...)
	counts, ends := l.ends[2:], l.ends[1:]
	for _, row := range l.rows {
		counts[row]++
	}
	for row := 1; row < len(counts); row++ {
		counts[row] += counts[row-1]
	}
	places := l.rows
	for i, row := range l.rows {
		places[i] = ends[row]
		ends[row]++
	}

	l.grouped.Reset()
	if ints, scale, narrow := l.values.Numbers.Narrow(); narrow {
		room, _ := l.grouped.Numbers.Extend(len(ints), scale)
		scatter(room, ints, places)
	} else {
		numbers := l.values.Numbers.Wide()
		l.grouped.Numbers = *decimal.ColumnOf(scatter(make([]decimal.Number, len(numbers)), numbers, places))
	}
	counted := len(l.values.Counts)
	l.grouped.Counts = scatter(slices.Grow(l.grouped.Counts, counted)[:counted], l.values.Counts, places)
}

func scatter[E int64 | decimal.Number](to, from []E, places []uint32) []E {
	for i, place := range places[:len(from)] {
		to[place] = from[i]
	}
	return to
}

// Pack makes column the sets of some rows.
func (l *Log) Pack(column *multiset.PackedColumn, rows []uint32) {
	prefetch.Items(l.ends, 1, rows, math.MaxUint32)
	l.starts = l.starts[:0]
	for _, row := range rows {
		l.starts = append(l.starts, l.ends[row])
	}
	if ints, _, narrow := l.grouped.Numbers.Narrow(); narrow {
		prefetch.Items(ints, 1, l.starts, math.MaxUint32)
	}
	column.Reset()
	for i, row := range rows {
		column.Data = l.grouped.Pack(column.Data, int(l.starts[i]), int(l.ends[row+1]))
		column.EndSet()
	}
}
