package parquet

import (
	"encoding/binary"
	"math"

	"unskew/internal/value/decimal"
)

// A numberReader fills ints with plain values, all at one scale. It reports false if
// one is not narrow at any, and the values must then go through their text. Likely is
// the scale that the column's earlier values had.
type numberReader func(ints []int64, values []byte, likely int) (scale int, ok bool)

func signedNumbers(width, scale int) numberReader {
	switch {
	case scale > decimal.MaxNarrowScale:
		return nil
	case width == 4:
		return func(ints []int64, values []byte, _ int) (int, bool) {
			for i := range ints {
				ints[i] = int64(int32(binary.LittleEndian.Uint32(values[4*i : 4*i+4])))
			}
			return scale, true
		}
	}
	return func(ints []int64, values []byte, _ int) (int, bool) {
		return scale, readInt64s(ints, values, -math.MaxInt64)
	}
}

func unsignedNumbers(width int) numberReader {
	return func(ints []int64, values []byte, _ int) (int, bool) {
		if width == 8 {
			return 0, readInt64s(ints, values, 0)
		}
		for i := range ints {
			ints[i] = int64(binary.LittleEndian.Uint32(values[4*i : 4*i+4]))
		}
		return 0, true
	}
}

// readEachInt64 reports false if a value is below least, or is not narrow.
func readEachInt64(ints []int64, values []byte, least int64) bool {
	for i := range ints {
		whole := int64(binary.LittleEndian.Uint64(values[8*i : 8*i+8]))
		if whole < least || whole == math.MaxInt64 {
			return false
		}
		ints[i] = whole
	}
	return true
}

func bigEndianNumbers(width, scale int) numberReader {
	if width == 0 || scale > decimal.MaxNarrowScale {
		return nil
	}
	return func(ints []int64, values []byte, _ int) (int, bool) {
		for i := range ints {
			whole, fits := bigEndianOf(values[i*width:][:width])
			if !fits || whole == math.MinInt64 || whole == math.MaxInt64 {
				return 0, false
			}
			ints[i] = whole
		}
		return scale, true
	}
}

// floatNumbers finds the shortest decimals of floats without printing them.
//
// No two decimals of up to 15 digits have the same double, nor two of up to 6 the same
// float. So one of those that reads back as the value is its shortest decimal. Reading
// it back is one division, which rounds correctly since both its terms are exact.
func floatNumbers(width int) numberReader {
	scaleAll, mostScale := scaleDoubles, decimal.MaxNarrowScale
	if width == 4 {
		scaleAll, mostScale = scaleFloats, 10 // the highest power of ten that a float holds exactly
	}
	return func(ints []int64, values []byte, likely int) (int, bool) {
		for scale := likely; scale <= mostScale; scale++ {
			if scaleAll(ints, values, math.Pow10(scale)) {
				return scale, true
			}
		}
		return 0, false
	}
}

// rounder, added to a float64 below 2^51, leaves that rounded in the lowest bits of the sum.
const rounder = 0x1.8p52

// The bounds of the decimals, without their points, that all have floats of their own.
const uniqueDoubles, uniqueFloats = 1e15, 1e6

func scaleEachDouble(ints []int64, values []byte, unit float64) bool {
	for i := range ints {
		x := math.Float64frombits(binary.LittleEndian.Uint64(values[8*i : 8*i+8]))
		whole := x*unit + rounder - rounder
		if whole/unit != x || math.Abs(whole) >= uniqueDoubles {
			return false
		}
		ints[i] = int64(whole)
	}
	return true
}

func scaleFloats(ints []int64, values []byte, unit float64) bool {
	for i := range ints {
		x := math.Float32frombits(binary.LittleEndian.Uint32(values[4*i : 4*i+4]))
		whole := float64(x)*unit + rounder - rounder
		if float32(whole)/float32(unit) != x || math.Abs(whole) >= uniqueFloats {
			return false
		}
		ints[i] = int64(whole)
	}
	return true
}
