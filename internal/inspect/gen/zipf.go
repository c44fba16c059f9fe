package gen

import (
	"math"
	"math/rand/v2"
)

// A zipfTable draws ranks in constant time, by Walker's alias method. Unlike
// rand.Zipf it takes any exponent, and no logarithm for each draw.
//
// So that the table stays small, ranks past 256 are grouped into bands, each
// under 1 % wide, in which all are equally likely.
type zipfTable []band

type band struct {
	first, width uint64
	keep         float64 // the chance that a draw of this band stands
	alias        int     // the band that gets it otherwise
}

func newZipfTable(keys uint64, exponent float64) zipfTable {
	var t zipfTable
	total := 0.0
	for first := uint64(1); first <= keys; {
		width := min(max(first/128, 1), keys-first+1)
		weight := float64(width) * math.Pow(float64(first)+float64(width-1)/2, -exponent)
		t = append(t, band{first: first, width: width, keep: weight, alias: len(t)})
		total += weight
		first += width
	}
	var light, heavy []int
	file := func(i int) {
		if t[i].keep < 1 {
			light = append(light, i)
		} else {
			heavy = append(heavy, i)
		}
	}
	for i := range t {
		t[i].keep *= float64(len(t)) / total
		file(i)
	}
	for len(light) > 0 && len(heavy) > 0 {
		l, h := light[0], heavy[0]
		light, heavy = light[1:], heavy[1:]
		t[l].alias = h
		t[h].keep -= 1 - t[l].keep
		file(h)
	}
	return t
}

// draw returns a rank, counted from 1.
func (t zipfTable) draw(rng *rand.Rand) uint64 {
	b := &t[rng.IntN(len(t))]
	if rng.Float64() >= b.keep {
		b = &t[b.alias]
	}
	return b.first + rng.Uint64N(b.width)
}
