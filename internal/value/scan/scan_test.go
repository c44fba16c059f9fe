package scan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMasksMatchAPlainLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var mask Mask
	var got []uint32
	for round := range 2000 {
		data := make([]byte, rng.IntN(300)+round/1990*40000)
		for i := range data {
			data[i] = byte(rng.IntN(1 << (1 + round%8)))
		}
		a, b, limit := byte(rng.IntN(4)), byte(rng.IntN(256)), byte(1+rng.IntN(128))
		check := func(marked func(byte) bool, twin func(dst []uint64, whole []byte)) {
			t.Helper()
			var want []uint32
			for i, c := range data {
				if marked(c) {
					want = append(want, uint32(i))
				}
			}
			if got = mask.Positions(got); !slices.Equal(got, want) {
				t.Fatalf("round %d: got %v, want %v", round, got, want)
			}
			if got = got[:positionsSWAR(got, mask, 0)]; !slices.Equal(got, want) {
				t.Fatalf("round %d: the portable positions are %v, want %v", round, got, want)
			}
			portable := make([]uint64, len(data)/64)
			if twin(portable, data); !slices.Equal(portable, mask[:len(portable)]) {
				t.Fatalf("round %d: the portable mask differs", round)
			}
			if len(want) > 0 && (mask.Next(0) != int(want[0]) || mask.Last() != int(want[len(want)-1])) {
				t.Fatalf("round %d: marks from %d to %d, want %v", round, mask.Next(0), mask.Last(), want)
			}
		}
		mask = mask.Match(data, a, b)
		check(func(c byte) bool { return c == a || c == b }, func(dst []uint64, whole []byte) { matchSWAR(dst, whole, a, b) })
		mask = mask.Below(data, limit)
		check(func(c byte) bool { return c < limit }, func(dst []uint64, whole []byte) { belowSWAR(dst, whole, limit) })
		short := data[:min(len(data), round%20)]
		if want := len(short) > 0 && slices.Min(short) < limit; AnyBelow(short, limit) != want {
			t.Fatalf("AnyBelow(%v, %d) is not %v", short, limit, want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	data, mask := make([]byte, 128<<10), make([]uint64, 2048)
	for name, impl := range map[string]func([]uint64, []byte, byte, byte){"impl=best": match, "impl=swar": matchSWAR} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				impl(mask, data, '\n', '\r')
			}
		})
	}
}
