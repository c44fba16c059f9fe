package group

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

func TestDistinctCountsAreTheSameInAndOutOfBuckets(t *testing.T) {
	shape := partial.Shape{Columns: 1, Kinds: []*aggregate.Kind{aggregate.Distinct, aggregate.Sum, aggregate.Distinct}}
	for name, c := range map[string]struct {
		budget        int64
		values, long  int
		stayInBuckets bool
	}{
		"different values": {1 << 28, 1 << 30, 0, true},
		"repeated values":  {1 << 28, 300, 0, false},
		"a small budget":   {1 << 22, 1 << 30, 0, false},
		"one long value":   {1 << 28, 1 << 30, mostChunk, false},
	} {
		t.Run(name, func(t *testing.T) {
			rng, totals := rand.New(rand.NewPCG(1, 0)), New(t.Context(), shape, 2, c.budget)
			defer totals.Close()
			seen, want := map[string]bool{}, map[string][3]int64{}
			for round := range 100 {
				b := &partial.Batch{Cells: []*decimal.Column{nil}}
				add := func(text string) scan.Span {
					b.Data = scan.Padded(append(b.Data, text...))
					return scan.Span{Start: uint32(len(b.Data) - len(text)), End: uint32(len(b.Data))}
				}
				for row := range 1000 {
					key := strings.Repeat("k", rng.IntN(9))
					counts := want[key]
					b.Keys = append(b.Keys, add(key))
					for _, index := range []uint8{0, 2} {
						value := fmt.Sprint(rng.IntN(c.values) * min(rng.IntN(5), 1)) // a fifth are 0
						if round == 51 && row == 0 {
							value += strings.Repeat("x", c.long)
						}
						b.Values = append(b.Values, partial.Value{Text: add(value), Partial: uint32(row), Aggregate: index})
						if member := fmt.Sprint(key, " ", index, " ", value); !seen[member] {
							seen[member] = true
							counts[index]++
						}
					}
					counts[1]++
					want[key] = counts
				}
				if err := totals.Add(round%2, b); err != nil {
					t.Fatal(err)
				}
			}
			if stayed := totals.feeders[1].table.buckets != nil; stayed != c.stayInBuckets {
				t.Errorf("the members stayed in buckets: %v", stayed)
			}
			if err := totals.CountDistinct(); err != nil {
				t.Fatal(err)
			}
			got := map[string][3]int64{}
			err := totals.Each(func(_ int, b *partial.Batch) error { // nine keys are one batch
				for i, key := range b.Keys {
					var cells [3]decimal.Number
					b.CellsAt(cells[:], i)
					got[string(key.In(b.Data))] = [3]int64{cells[0].Int64(), cells[1].Int64(), cells[2].Int64()}
				}
				return nil
			})
			if err != nil || !maps.Equal(got, want) {
				t.Errorf("got %v and %v, want %v", got, err, want)
			}
		})
	}
}
