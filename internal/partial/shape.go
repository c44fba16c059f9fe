// Package partial defines what the stages pass on: a key and the state of its
// aggregates, in memory as a Batch and between processes as a line of text.
//
// Partials merge in any order and any grouping to the same result, and a line
// says all that is needed to merge it. Users store these lines: docs/formats.md
// describes them, and every later release must read them.
package partial

import (
	"iter"
	"slices"

	"unskew/internal/decimal"
	"unskew/internal/scan"
)

// A Kind is a way to merge.
type Kind uint8

// A count is a Sum of ones.
const (
	Sum Kind = iota
	Min
	Max
	Mean     // two cells: a sum and a count
	Distinct // no cell: it carries the values themselves
	Counted  // a Distinct whose values, found nowhere else, have been counted
)

var kindNames = [...]string{"sum", "min", "max", "mean", "distinct", "counted"}

func (k Kind) String() string { return kindNames[k] }

// Cells returns how many numbers hold the state of an aggregate of this kind.
func (k Kind) Cells() int { return [...]int{1, 1, 1, 2, 0, 1}[k] }

// Merge merges number into cell, which is of kind Sum, Min or Max.
func (k Kind) Merge(cell, number *decimal.Number) {
	switch k {
	case Min:
		cell.Min(number)
	case Max:
		cell.Max(number)
	default:
		cell.Add(number)
	}
}

// MergeEach merges each number of column, or a 1 if column is nil, into the cell
// at its id times width. It returns a bound on the memory that this adds.
func (k Kind) MergeEach(cells []decimal.Number, width int, ids []uint32, column []decimal.Number) (footprint int) {
	switch {
	case column == nil:
		decimal.CountEach(cells, width, ids)
		return 0
	case k == Sum:
		return decimal.AddEach(cells, width, ids, column)
	}
	return decimal.BoundEach(cells, width, ids, column, k == Min)
}

// MaxAggregates is how many aggregates a job may have.
const MaxAggregates = 255

// A Shape is what all the partials of a job have in common.
type Shape struct {
	Columns int // of the key
	Kinds   []Kind
}

// Equal reports whether partials of the two shapes can be merged.
func (s Shape) Equal(other Shape) bool {
	return s.Columns == other.Columns && slices.Equal(s.Kinds, other.Kinds)
}

// Cells returns how each number of a partial merges: by Sum, Min or Max.
func (s Shape) Cells() (cells []Kind) {
	for _, kind := range s.Kinds {
		for range kind.Cells() {
			if kind == Min || kind == Max {
				cells = append(cells, kind)
			} else {
				cells = append(cells, Sum)
			}
		}
	}
	return cells
}

// CarriesValues reports whether an aggregate is Distinct.
func (s Shape) CarriesValues() bool { return slices.Contains(s.Kinds, Distinct) }

// Counted returns s with each Distinct turned into Counted.
func (s Shape) Counted() Shape {
	s.Kinds = slices.Clone(s.Kinds)
	for i, kind := range s.Kinds {
		if kind == Distinct {
			s.Kinds[i] = Counted
		}
	}
	return s
}

// A Batch holds partials column by column. Its maker may overwrite it once the
// function that received it returns.
type Batch struct {
	Data   []byte             // holds Keys and Values; scan.Padded
	Keys   []scan.Span        // flat keys, one for each partial
	Cells  [][]decimal.Number // by cell, then partial; nil stands for a 1 in each
	Values []Value            // in the order of their partials
}

// A Value is one that a partial brings to a Distinct aggregate.
type Value struct {
	Text      scan.Span
	Partial   uint32
	Aggregate uint8
}

// Rows yields flat keys with their cells, and members, whose cells are
// missing. Both are overwritten by the next row.
type Rows = iter.Seq2[[]byte, []decimal.Number]

// A Printer appends rows to dst as text. It may be called from several
// goroutines at once.
type Printer func(dst []byte, rows Rows) []byte
