// Package partial defines what the stages pass on: a key and the state of its
// aggregates, in memory as a Batch and between processes as a line of text.
//
// Partials merge in any order and any grouping to the same result, and a line
// says all that is needed to merge it. Users store these lines: docs/formats.md
// describes them, and every later release must read them.
package partial

import (
	"cmp"
	"iter"
	"slices"

	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
	"unskew/internal/value/scan"
)

// MaxAggregates is how many aggregates a job may have.
const MaxAggregates = 255

// A Shape is what all the partials of a job have in common.
type Shape struct {
	Columns int               // of the key
	Kinds   []*aggregate.Kind // as they are stored
}

// Counts is the shape of a job with one count or sum.
var Counts = Shape{Columns: 1, Kinds: []*aggregate.Kind{aggregate.Sum}}

// Equal reports whether partials of the two shapes can be merged.
func (s Shape) Equal(other Shape) bool {
	return s.Columns == other.Columns && slices.Equal(s.Kinds, other.Kinds)
}

// Ops returns how each cell of a partial merges.
func (s Shape) Ops() (ops []decimal.Op) {
	for _, kind := range s.Kinds {
		for _, cell := range kind.Cells {
			ops = append(ops, cell.Op)
		}
	}
	return ops
}

// HasMembers reports whether an aggregate keeps values, which travel as members.
func (s Shape) HasMembers() bool {
	return slices.ContainsFunc(s.Kinds, func(kind *aggregate.Kind) bool { return kind.Takes == aggregate.Values })
}

// Sets returns the indexes of the aggregates that have a set of numbers of their own.
func (s Shape) Sets() (owners []int) {
	for i, kind := range s.Kinds {
		if kind.OwnsSet() {
			owners = append(owners, i)
		}
	}
	return owners
}

// HasSets reports whether an aggregate is a percentile that is yet to be found.
func (s Shape) HasSets() bool { return slices.ContainsFunc(s.Kinds, (*aggregate.Kind).OwnsSet) }

// SetOf returns which of the Sets a percentile is taken of, by the aggregate's index.
func (s Shape) SetOf(percentile int) int {
	return slices.Index(s.Sets(), cmp.Or(s.Kinds[percentile].Borrows, percentile+1)-1)
}

// Found returns the shape that s has once its percentiles have been found.
func (s Shape) Found() Shape {
	return s.replacing(func(kind *aggregate.Kind) *aggregate.Kind { return kind.FoundAs })
}

// Counted returns the shape that s has once its members have been counted.
func (s Shape) Counted() Shape {
	return s.replacing(func(kind *aggregate.Kind) *aggregate.Kind { return kind.CountedAs })
}

// replacing returns s with the successor of each kind that has one.
func (s Shape) replacing(successor func(*aggregate.Kind) *aggregate.Kind) Shape {
	s.Kinds = slices.Clone(s.Kinds)
	for i, kind := range s.Kinds {
		s.Kinds[i] = cmp.Or(successor(kind), kind)
	}
	return s
}

// IsCounted reports whether the members of an aggregate have been counted, or its percentile found.
func (s Shape) IsCounted() bool {
	return slices.ContainsFunc(s.Kinds, func(kind *aggregate.Kind) bool { return kind.Asked() != kind })
}

// A Batch holds partials column by column. Its maker may overwrite it once the
// function that received it returns.
type Batch struct {
	Data   []byte            // holds Keys and Values; scan.Padded
	Keys   []scan.Span       // flat keys, one for each partial
	Cells  []*decimal.Column // each with a number for every partial; nil stands for ones
	Values []Value           // in the order of their partials
	Sets   []multiset.Column // one for each of the shape's Sets
	// Packed takes the place of Sets while rows are sorted and merged.
	Packed []multiset.PackedColumn
}

// NewCells returns that many empty columns.
func NewCells(n int) []*decimal.Column {
	cells := make([]*decimal.Column, n)
	for i := range cells {
		cells[i] = new(decimal.Column)
	}
	return cells
}

// Append adds a partial to a batch that owns its Data and Cells.
func (b *Batch) Append(flat []byte, cells []decimal.Number) {
	start := len(b.Data)
	b.Data = scan.Padded(append(b.Data, flat...))
	b.Keys = append(b.Keys, scan.Span{Start: uint32(start), End: uint32(len(b.Data))})
	for cell, column := range b.Cells {
		column.Append(cells[cell])
	}
}

// Reset empties a batch that owns its Data and Cells, and keeps its memory.
func (b *Batch) Reset() {
	b.Data, b.Keys, b.Values = b.Data[:0], b.Keys[:0], b.Values[:0]
	for _, column := range b.Cells {
		column.Reset()
	}
	for i := range b.Sets {
		b.Sets[i].Reset()
	}
}

// Slice returns the partials from start up to end, for reading. B has no Values and no nil Cells.
func (b *Batch) Slice(start, end int) *Batch {
	part := &Batch{Data: b.Data, Keys: b.Keys[start:end]}
	for _, column := range b.Cells {
		part.Cells = append(part.Cells, new(column.Slice(start, end)))
	}
	for i := range b.Sets {
		part.Sets = append(part.Sets, b.Sets[i].Slice(start, end))
	}
	return part
}

// CellsAt copies the cells of one partial.
func (b *Batch) CellsAt(dst []decimal.Number, i int) {
	for cell, column := range b.Cells {
		dst[cell] = column.At(i)
	}
}

// A Value is one that a partial brings to a Distinct aggregate.
type Value struct {
	Text      scan.Span
	Partial   uint32
	Aggregate uint8
}

// Rows yields batches of merged partials, in the order of their keys. They have
// no Values, but their Keys include members, whose cells mean nothing. No Cells are nil.
// A key with large Sets has several rows, each with a sorted part of them.
type Rows = iter.Seq[*Batch]

// A Printer appends a batch of Rows to dst as text. It may be called from several
// goroutines at once.
type Printer func(dst []byte, rows *Batch) []byte
