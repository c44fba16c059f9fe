package parquet

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorLoopsMatchTheirTwins(t *testing.T) {
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := rng.IntN(40)
		codes, byCode := make([]uint32, n), []int64{rng.Int64(), -rng.Int64(), 0}
		var wholes, doubles []byte
		for i := range codes {
			whole, double := rng.Uint64N(1000), float64(rng.IntN(2000)-1000)/100
			if rng.IntN(40) == 0 {
				whole = pick[uint64](rng, math.MaxInt64, 1<<63, 1<<32, math.MaxUint64)
				double = pick(rng, math.NaN(), math.Inf(1), 1e13, -1e13, 0.001, math.Copysign(0, -1), 1e300)
			}
			codes[i] = rng.Uint32N(3)
			wholes, doubles = binary.LittleEndian.AppendUint64(wholes, whole), binary.LittleEndian.AppendUint64(doubles, math.Float64bits(double))
		}
		got, want := make([]int64, n), make([]int64, n)
		check := func(loop string, ok, wantOK bool) {
			if ok != wantOK || ok && !slices.Equal(got, want) {
				t.Fatalf("seed %d: %s gives %v and %v, want %v and %v", seed, loop, ok, got, wantOK, want)
			}
		}
		gather(got, byCode, codes)
		gatherEach(want, byCode, codes)
		check("gather", true, true)
		least := pick[int64](rng, 0, -math.MaxInt64)
		check("readInt64s", readInt64s(got, wholes, least), readEachInt64(want, wholes, least))
		check("scaleDoubles", scaleDoubles(got, doubles, 100), scaleEachDouble(want, doubles, 100))

		wantCodes, limit := make([]uint32, n), 950+rng.Uint32N(60)
		if narrowToCodes(codes, wholes) != narrowEach(wantCodes, wholes) || !slices.Equal(codes, wantCodes) || allBelow(codes, limit) != eachBelow(codes, limit) {
			t.Fatalf("seed %d: got the codes %v, want %v", seed, codes, wantCodes)
		}
	}
}
