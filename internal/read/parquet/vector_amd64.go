//go:build !purego

package parquet

import (
	"math"

	"unskew/internal/value/scan"
)

// vectorPart returns how many of n items the assembly takes, which is two to eight times as fast as plain Go.
func vectorPart(n int) int {
	if !scan.Vectors {
		return 0
	}
	return n &^ 7
}

func allBelow(codes []uint32, limit uint32) bool {
	n := vectorPart(len(codes))
	return (n == 0 || greatestAVX2(codes[:n]) < limit) && eachBelow(codes[n:], limit)
}

func gather(ints, byCode []int64, codes []uint32) {
	n := vectorPart(len(ints))
	gatherUnrolled(ints[:n], byCode, codes[:n])
	gatherEach(ints[n:], byCode, codes[n:])
}

func narrowToCodes(codes []uint32, values []byte) (all uint64) {
	n := vectorPart(len(codes))
	if n > 0 {
		all = narrowAVX2(codes[:n], values[:8*n])
	}
	return all | narrowEach(codes[n:], values[8*n:])
}

func readInt64s(ints []int64, values []byte, least int64) bool {
	n := vectorPart(len(ints))
	return (n == 0 || copyBetweenAVX2(ints[:n], values[:8*n], least-1, math.MaxInt64)) && readEachInt64(ints[n:], values[8*n:], least)
}

func scaleDoubles(ints []int64, values []byte, unit float64) bool {
	n := vectorPart(len(ints))
	return (n == 0 || scaleDoublesAVX2(ints[:n], values[:8*n], unit, rounder, uniqueDoubles)) && scaleEachDouble(ints[n:], values[8*n:], unit)
}

//go:noescape
func greatestAVX2(codes []uint32) uint32

//go:noescape
func gatherUnrolled(ints, byCode []int64, codes []uint32)

//go:noescape
func narrowAVX2(codes []uint32, values []byte) uint64

//go:noescape
func copyBetweenAVX2(ints []int64, values []byte, below, above int64) bool

//go:noescape
func scaleDoublesAVX2(ints []int64, values []byte, unit, rounder, limit float64) bool
