package gen

import (
	"math/rand/v2"
	"strconv"
)

// A keySource appends the next line's key.
type keySource func(dst []byte) []byte

// classicKeys draws without replacement, which shuffles exact counts with no
// need to hold the lines.
func classicKeys(rng *rand.Rand, records uint64) keySource {
	keys := [...]uint64{5, 1, 2, 3, 4, 6, 7, 8, 9, 10}
	left := [len(keys)]uint64{records - 9*(records/100)}
	for i := 1; i < len(left); i++ {
		left[i] = records / 100
	}
	return func(dst []byte) []byte {
		i := 0
		for draw := rng.Uint64N(records); draw >= left[i]; i++ {
			draw -= left[i]
		}
		left[i]--
		records--
		return strconv.AppendUint(dst, keys[i], 10)
	}
}

func uniqueKeys(rng *rand.Rand) keySource {
	n := rng.Uint64()
	return func(dst []byte) []byte {
		n++
		return appendScrambled(dst, n, uniqueDigits)
	}
}

func zipfKeys(rng *rand.Rand, keys uint64, exponent float64) keySource {
	ranks := newZipfTable(keys, exponent)
	return func(dst []byte) []byte { return appendScrambled(dst, ranks.draw(rng), zipfDigits) }
}

// appendScrambled appends hexadecimal digits that look random, and differ for
// any two numbers that differ in that many low digits: each step can be undone.
func appendScrambled(dst []byte, n uint64, digits uint) []byte {
	mask := uint64(1)<<(4*digits) - 1
	for range 2 {
		n = n * 0x9e3779b97f4a7c15 & mask
		n ^= n >> (2 * digits)
	}
	for range digits {
		dst = append(dst, "0123456789abcdef"[n&15])
		n >>= 4
	}
	return dst
}
