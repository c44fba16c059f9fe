//go:build !purego

package keyset

import "unskew/internal/value/scan"

// These do what fillEach and compareEach do, in half the instructions.

func fillShort(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span) uint32 {
	return fillAMD64(prints[:len(keys)], hashes[:len(keys)], data, keys)
}

//go:noescape
func fillAMD64(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span) uint32

//go:noescape
func compare(numbers []uint32, prints []fingerprint, rows []uint64, width int) uint64
