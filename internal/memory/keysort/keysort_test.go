package keysort

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"unskew/internal/value/scan"
)

func pack(n int, appendKey func([]byte) []byte) (data []byte, keys []scan.Span) {
	for range n {
		start := len(data)
		data = appendKey(data)
		keys = append(keys, scan.Span{Start: uint32(start), End: uint32(len(data))})
	}
	return scan.Padded(data), keys
}

func TestSortMatchesAStableComparisonSort(t *testing.T) {
	var sorter Sorter
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 0))
		values, longest, prefix := 1<<rng.IntN(9), 1+rng.IntN(25), bytes.Repeat([]byte{byte(seed % 2)}, 20)
		fields := rng.IntN(2) * rng.IntN(8) // with bytes that do not vary between them
		data, keys := pack(rng.IntN(1<<rng.IntN(14)), func(dst []byte) []byte {
			dst = append(dst, prefix[:int(seed%17)+rng.IntN(2)]...)
			for range fields {
				dst = append(dst, "\x00id"...)
				dst = append(dst, byte(rng.IntN(values)))
			}
			for range rng.IntN(longest) {
				dst = append(dst, byte(rng.IntN(values)))
			}
			return dst
		})
		want := slices.Clone(keys)
		slices.SortStableFunc(want, func(a, b scan.Span) int { return bytes.Compare(a.In(data), b.In(data)) })
		for i, entry := range sorter.Sort(data, keys) {
			repeats := i > 0 && bytes.Equal(want[i].In(data), want[i-1].In(data))
			if keys[entry.ID()] != want[i] || entry.Repeats() != repeats {
				t.Fatalf("seed %d: key %d is %q (repeats: %v), want %q (%v)",
					seed, i, keys[entry.ID()].In(data), entry.Repeats(), want[i].In(data), repeats)
			}
		}
	}
}

func BenchmarkSort(b *testing.B) {
	for _, format := range []string{"%d", "%016x", "https://example.com/item/%d"} {
		rng := rand.New(rand.NewPCG(1, 0))
		data, keys := pack(1<<16, func(dst []byte) []byte { return fmt.Appendf(dst, format, rng.Uint64()) })
		b.Run("keys="+format, func(b *testing.B) {
			var sorter Sorter
			for b.Loop() {
				sorter.Sort(data, keys)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(keys)), "ns/key")
		})
	}
}
