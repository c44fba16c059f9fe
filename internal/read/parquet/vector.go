package parquet

import (
	"encoding/binary"
	"slices"
)

// These loops, scaleEachDouble and readEachInt64 have twins in assembly.

func eachBelow(codes []uint32, limit uint32) bool {
	return !slices.ContainsFunc(codes, func(code uint32) bool { return code >= limit })
}

// gatherEach sets each of ints to the number of its code, which must have one.
func gatherEach(ints, byCode []int64, codes []uint32) {
	for row, code := range codes[:len(ints)] {
		ints[row] = byCode[code]
	}
}

// narrowEach sets each code to one more than its INT64, and returns the bits of all those.
func narrowEach(codes []uint32, values []byte) (all uint64) {
	for i := range codes {
		whole := binary.LittleEndian.Uint64(values[8*i:])
		codes[i], all = uint32(whole)+1, all|whole
	}
	return all
}
