package group

import (
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// CountDistinct replaces the values that each aggregate has kept by their number.
func (t *Totals) CountDistinct() error {
	if !t.shape.HasMembers() {
		return nil
	}
	// The values of a key may span many batches, so each batch's counts are
	// partials of a second aggregation.
	counted := New(t.ctx, t.shape.Counted(), len(t.feeders), t.memory/4)
	counters := make([]memberCounter, len(t.feeders))
	err := t.Each(func(thread int, b *partial.Batch) error {
		return counted.Add(thread, counters[thread].count(t.shape, b))
	})
	*t = *counted
	return err
}

// A memberCounter turns sorted rows into a partial for each of their keys.
type memberCounter struct {
	counted partial.Batch
	own     []int     // by key, the row that has its cells, or -1
	counts  [][]int64 // by aggregate, then key
}

func (c *memberCounter) count(shape partial.Shape, rows *partial.Batch) *partial.Batch {
	if c.counts == nil {
		c.counts, c.counted.Cells = make([][]int64, len(shape.Kinds)), partial.NewCells(len(shape.Counted().Ops()))
	}
	c.findKeys(rows)
	from, to := rows.Cells, c.counted.Cells
	for aggregate, kind := range shape.Kinds {
		if kind.CountedAs != nil {
			to[0], to = decimal.Counts(c.counts[aggregate][:len(c.own)]), to[1:]
		}
		for range kind.Cells {
			c.copyOwn(to[0], from[0])
			from, to = from[1:], to[1:]
		}
	}
	return &c.counted
}

func (c *memberCounter) findKeys(rows *partial.Batch) {
	for aggregate := range c.counts {
		c.counts[aggregate] = append(c.counts[aggregate][:0], make([]int64, len(rows.Keys))...)
	}
	data, keys, own := rows.Data, c.counted.Keys[:0], c.own[:0]
	var current scan.Span
	for i, row := range rows.Keys {
		if i == 0 || !partial.IsMemberOf(data, row, current) {
			flat, _, _ := partial.CutMember(row.In(data))
			current = scan.Span{Start: row.Start, End: row.Start + uint32(len(flat))}
			keys, own = append(keys, current), append(own, -1)
		}
		if last := len(keys) - 1; row.Len() == current.Len() {
			own[last] = i
		} else {
			c.counts[partial.AggregateOf(data, row, current)][last]++
		}
	}
	c.counted.Data, c.counted.Keys, c.own = data, keys, own
}

func (c *memberCounter) copyOwn(to, from *decimal.Column) {
	to.Reset()
	for _, row := range c.own {
		if row < 0 {
			to.Append(decimal.Number{})
		} else {
			to.Append(from.At(row))
		}
	}
}
