//go:build !purego

package keyset

import "unskew/internal/value/scan"

// These do what their twins with Each in the name do, in half the instructions.

func fillShort(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span) uint32 {
	return fillAMD64(prints[:len(keys)], hashes[:len(keys)], data, keys)
}

//go:noescape
func fillAMD64(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span) uint32

//go:noescape
func compare(numbers []uint32, prints []fingerprint, rows []uint64, width int) uint64

func compareLong(s *Set, ids []uint32, data []byte, keys []scan.Span, longs uint64) uint64 {
	if !scan.Vectors {
		return compareEachLong(s, ids, data, keys, longs)
	}
	return compareLongAVX2(ids, data, keys, longs, s.rows, s.width, s.Data)
}

func fillLong(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span, longs uint64) {
	if !scan.Vectors {
		fillEachLong(prints, hashes, data, keys, longs)
		return
	}
	fillLongBMI(prints[:len(keys)], hashes[:len(keys)], data, keys, longs)
}

//go:noescape
func fillLongBMI(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span, longs uint64)

//go:noescape
func compareLongAVX2(ids []uint32, data []byte, keys []scan.Span, longs uint64, rows []uint64, width int, texts []byte) uint64
