package group

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// CountDistinct replaces the distinct values that each aggregate has kept by their number.
func (t *Totals) CountDistinct() error {
	if !t.shape.HasMembers() {
		return nil
	}
	// The values of a key may span many batches, so each batch's counts are
	// partials of a second aggregation.
	counted := t.Beside(t.shape.Counted())
	counters := make([]memberCounter, len(t.feeders))
	err := t.countBuckets(counted)
	if err == nil {
		err = t.Each(func(thread int, b *partial.Batch) error {
			return counted.Add(thread, counters[thread].count(t.shape, b))
		})
	}
	t.Close()
	*t = *counted
	return err
}

// countBuckets adds a one to counted for each different member, and drops them,
// if every member is still in a bucket.
func (t *Totals) countBuckets(counted *Totals) error {
	var all []*buckets
	for _, f := range t.feeders {
		if f == nil {
			continue
		}
		if f.table.buckets == nil {
			return nil
		}
		all = append(all, f.table.buckets)
	}
	ones := onesByAggregate(t.shape)
	var next atomic.Int64
	threads, ctx := errgroup.WithContext(t.ctx)
	for thread := range t.feeders {
		threads.Go(func() error {
			var set bucketSet
			var entries []byte
			for bucket := int(next.Add(1) - 1); bucket < numBuckets && ctx.Err() == nil; bucket = int(next.Add(1) - 1) {
				entries = entries[:0]
				for _, b := range all {
					entries = b.appendBucket(entries, bucket)
				}
				set.load(entries)
				for aggregate, cells := range ones {
					keys := set.keys
					if len(ones) > 1 {
						keys = set.keysOf(entries, aggregate)
					}
					if err := counted.Add(thread, &partial.Batch{Data: entries, Keys: keys, Cells: cells}); err != nil {
						return err
					}
				}
			}
			return context.Cause(ctx)
		})
	}
	err := threads.Wait()
	for _, f := range t.feeders {
		if f != nil {
			f.table.dropBuckets()
		}
	}
	return err
}

// onesByAggregate returns, for each aggregate that has members, the cells of the
// counted shape that add a one to it and nothing to the others.
func onesByAggregate(shape partial.Shape) map[int][]*decimal.Column {
	ones, cell := map[int][]*decimal.Column{}, 0
	counted := shape.Counted()
	for aggregate, kind := range counted.Kinds {
		if kind != shape.Kinds[aggregate] {
			ones[aggregate] = partial.NewCells(len(counted.Ops()))
			ones[aggregate][cell] = nil
		}
		cell += len(kind.Cells)
	}
	return ones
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
		c.counted.Sets = make([]multiset.Column, len(shape.Sets()))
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
	for set := range rows.Sets {
		c.copyOwnSet(&c.counted.Sets[set], &rows.Sets[set])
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

func (c *memberCounter) copyOwnSet(to, from *multiset.Column) {
	to.Reset()
	for _, row := range c.own {
		if row >= 0 {
			start, end := from.Bounds(row)
			to.AddRange(&from.Values, start, end)
		}
		to.EndSet()
	}
}
