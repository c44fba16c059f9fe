package row

import (
	"math/bits"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"unskew/internal/value/scan"
)

// A Hasher hashes keys. Keys that collide under one seldom do under another.
type Hasher struct{ a, b uint64 }

// NewHasher returns a Hasher that no input can have been made for.
func NewHasher() Hasher { return Hasher{rand.Uint64(), rand.Uint64()} }

// FixedHasher is the same in every process.
var FixedHasher = Hasher{0x243f6a8885a308d3, 0x13198a2e03707344}

const shortKey = 16 // it is hashed as two words, with no call

// masks has, for each size of a short key, those of its bytes in two words.
var masks = func() (masks [shortKey + 1][2]uint64) {
	for size := range masks {
		masks[size] = [2]uint64{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

// Hash sets a hash for each key. Data must be scan.Padded.
func (h Hasher) Hash(hashes []uint64, data []byte, keys []scan.Span) {
	const odd = 0x9e3779b97f4a7c15
	text := scan.TextOf(data)
	hashes = hashes[:len(keys)]
	for i, key := range keys {
		size := key.End - key.Start
		if size > shortKey {
			hashes[i] = xxh3.HashSeed(key.In(data), h.a)
			continue
		}
		// No flat key has a zero byte, so the masked words tell its size too.
		high, low := bits.Mul64(text.Word(key.Start)&masks[size][0]^h.a, text.Word(key.Start+8)&masks[size][1]^h.b)
		high, low = bits.Mul64(high^low, odd)
		hashes[i] = high ^ low
	}
}

// Of returns the hash of one key.
func (h Hasher) Of(key []byte) uint64 {
	var hash [1]uint64
	if len(key) <= shortKey {
		var padded [shortKey]byte
		key = padded[:copy(padded[:], key)]
	}
	h.Hash(hash[:], key, []scan.Span{{End: uint32(len(key))}})
	return hash[0]
}

// Doubtful compares keys with those that are packed at some offsets, and returns in dst the
// numbers of the ones that differ or are too long to tell at once. It passes over an offset of 0.
func Doubtful(dst []uint32, packed []byte, offsets []uint32, data []byte, keys []scan.Span) []uint32 {
	held, text, n := scan.TextOf(packed), scan.TextOf(data), 0
	offsets = offsets[:len(keys)]
	for i, key := range keys {
		at, size := offsets[i], min(key.End-key.Start, shortKey)
		first := (held.Word(at+1) ^ text.Word(key.Start)) & masks[size][0]
		second := (held.Word(at+9) ^ text.Word(key.Start+8)) & masks[size][1]
		sizes := (uint32(held.Byte(at)) ^ size) | (key.End - key.Start - size)
		dst[n] = uint32(i)
		n += int(min(first|second|uint64(sizes), uint64(at), 1))
	}
	return dst[:n]
}

// Range returns which of n equal ranges a hash lies in, by its upper half.
func Range(hash uint64, n int) uint32 { return uint32(hash >> 32 * uint64(n) >> 32) }
