package decimal

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCountAndAddMatchTheirTwins(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		const keys = 3
		stride, n := 1+rng.IntN(4), rng.IntN(30)
		got, want := Strip{make([]uint64, keys*stride), stride}, Strip{make([]uint64, keys*stride), stride}
		rows, ints := make([]uint32, n), make([]int64, n)
		for i := range rows {
			rows[i], ints[i] = rng.Uint32N(keys), int64(rng.Uint64())>>(seed%4)
		}
		count(got, rows)
		countEach(want, rows)
		if add(got, rows, ints) != addEach(want, rows, ints) || !slices.Equal(got.Words, want.Words) {
			t.Fatalf("seed %d: got %v, want %v", seed, got.Words, want.Words)
		}
	}
}
