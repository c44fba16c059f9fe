package decimal

import (
	"math"
	"math/big"
	"slices"
)

// Mul returns a times b, which is missing if either is.
func Mul(a, b Number) Number {
	if !a.present || !b.present {
		return Number{}
	}
	scale := a.scale + b.scale
	aNegative, aHi, aLo := a.magnitude()
	bNegative, bHi, bLo := b.magnitude()
	if a.wide == nil && b.wide == nil && bHi == 0 && scale <= maxScale {
		if hi, lo, fits := multiplyAdd(aHi, aLo, bLo, 0); fits {
			return signed(aNegative != bNegative, hi, lo, scale)
		}
	}
	return Number{wide: new(big.Int).Mul(a.whole(a.scale), b.whole(b.scale)), scale: scale, present: true}
}

// A Fraction is a number from 0 to 1: Units over ten to the power of Places, which is at most 18.
type Fraction struct {
	Units  uint64
	Places int32
}

// One returns how many units make 1.
func (f Fraction) One() uint64 { return powers[f.Places] }

// Between returns the number that lies a fraction of the way from a to b.
func Between(a, b Number, f Fraction) Number {
	result, rest := Mul(a, scaled(int64(f.One()-f.Units), f.Places)), Mul(b, scaled(int64(f.Units), f.Places))
	result.Add(&rest)
	return result
}

// Square makes c the squares of some numbers. It may then share memory with them.
func (c *Column) Square(numbers *Column) {
	const rootBits = 31 // of a number whose square is sure to be narrow
	if len(numbers.wide) == 0 && 2*numbers.scale <= maxNarrowScale {
		squares, magnitudes := slices.Grow(c.ints[:0], len(numbers.ints))[:len(numbers.ints)], int64(0)
		for i, whole := range numbers.ints {
			squares[i], magnitudes = whole*whole, magnitudes|max(whole, -whole)
		}
		c.ints, c.present, c.scale, c.wide = squares, numbers.present, 2*numbers.scale, c.wide[:0]
		if magnitudes>>rootBits == 0 {
			return
		}
	}
	c.Reset()
	for i := range numbers.Len() {
		c.wide = append(c.wide, Mul(numbers.At(i), numbers.At(i)))
	}
}

// StdDev returns the standard deviation of a sample, from its sum, the sum of its
// squares and its size. It is rounded at MeanPlaces more places than the sum needs,
// or than half of those that the squares need. It is missing for fewer than two numbers.
func StdDev(sum, squares, count Number) Number {
	if one := Int(1); count.Compare(&one) <= 0 {
		return Number{}
	}
	sum.trim()
	squares.trim()
	scale, n := max(sum.scale, (squares.scale+1)/2)+MeanPlaces, count.whole(count.scale)
	// The variance is (n·squares − sum²) / (n² − n).
	var variance, term big.Int
	total := sum.whole(scale)
	variance.Sub(variance.Mul(n, squares.whole(2*scale)), term.Mul(total, total))
	if variance.Sign() < 0 { // of no real numbers
		return Number{}
	}
	variance.Quo(variance.Lsh(&variance, 2), term.Sub(term.Mul(n, n), n))
	twice := root(&variance) // rounded down, so that a half shows as an odd number
	return Number{wide: twice.Rsh(twice.Add(twice, big.NewInt(1)), 1), scale: scale, present: true}
}

// root is big.Int's Sqrt. Starting Newton's method from a float saves most of its steps.
func root(square *big.Int) *big.Int {
	const justAbove = 1 + 1e-15
	estimate, _ := square.Float64()
	if estimate == 0 || math.IsInf(estimate, 0) {
		return new(big.Int).Sqrt(square)
	}
	above, _ := big.NewFloat(math.Sqrt(estimate) * justAbove).Int(nil)
	for next := new(big.Int); ; above, next = next, above {
		if next.Rsh(next.Add(next.Quo(square, above), above), 1).Cmp(above) >= 0 {
			return above
		}
	}
}
