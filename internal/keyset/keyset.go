// Package keyset numbers keys, a batch at a time.
//
// Its hash is fixed, so the same keys always get the same numbers. Its probing
// is bounded: a key that finds no slot gets a new number each time it comes,
// which costs its users a later merge, never a wrong result or quadratic time.
package keyset

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"unskew/internal/scan"
)

// BytesPerKey is the memory that a Set takes for each key, besides its text.
const BytesPerKey = 2*24 + 8

const (
	maxProbes = 16
	inline    = 16 // a key of up to this many bytes is compared within its slot
	stride    = 256
)

// A Set holds keys, numbered from 0 in order of arrival.
type Set struct {
	Data []byte // scan.Padded
	Keys []scan.Span

	slots   []slot
	indexed bool // a slot is in use
}

type slot struct {
	a, b uint64 // a short key itself; a long key's hash and place in Data
	size uint32 // the key's length plus one; 0 in an empty slot
	id   uint32
}

// New returns a Set for about capacity keys, which is a power of two.
func New(capacity int) *Set { return &Set{slots: make([]slot, 2*capacity)} }

// Reset empties s and keeps its memory.
func (s *Set) Reset() {
	if s.indexed {
		clear(s.slots)
	}
	s.Data, s.Keys, s.indexed = s.Data[:0], s.Keys[:0], false
}

// ownBytes masks the parts of two words that belong to a key of each size.
var ownBytes = func() (masks [inline + 1][2]uint64) {
	for size := range masks {
		masks[size] = [2]uint64{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

// Intern appends the number of each key to ids, adding the keys that are new.
// Data must be scan.Padded.
func (s *Set) Intern(ids []uint32, data []byte, keys []scan.Span) []uint32 {
	s.indexed = true
	done := len(ids)
	ids = slices.Grow(ids, len(keys))[:done+len(keys)]
	for part := range slices.Chunk(keys, stride) {
		s.intern(ids[done:], data, part)
		done += len(part)
	}
	return ids
}

// intern first looks at every key's own slot without a branch on what it finds,
// so that the cache misses overlap, and only then at the keys that it missed.
func (s *Set) intern(ids []uint32, data []byte, keys []scan.Span) {
	var missed [stride]struct {
		a, b      uint64
		at, index uint32
	}
	slots, mask, n := s.slots, uint64(len(s.slots)-1), uint(0)
	ids = ids[:len(keys)]
	for i, key := range keys {
		size := key.End - key.Start
		var a, b, hash uint64
		if size <= inline {
			words, own := (*[inline]byte)(data[int(key.Start):int(key.Start)+inline]), &ownBytes[size]
			a, b = scan.Word(words[:], 0)&own[0], scan.Word(words[:], 8)&own[1]
			hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
			hash = (hi ^ lo + uint64(size)) * 0x9e3779b97f4a7c15 >> 32
		} else {
			a, b = xxh3.Hash(key.In(data)), ^uint64(0) // no slot has this b
			hash = a
		}
		slot, miss := &slots[hash&mask], &missed[n%stride]
		ids[i], miss.a, miss.b, miss.at, miss.index = slot.id, a, b, uint32(hash&mask), uint32(i)
		differ := slot.a ^ a | slot.b ^ b | uint64(slot.size^(size+1))
		n += uint((differ | -differ) >> 63)
	}
	for i := range missed[:n] {
		miss := &missed[i]
		ids[miss.index] = s.probe(data, keys[miss.index], miss.a, miss.b, miss.at)
	}
}

func (s *Set) probe(data []byte, key scan.Span, a, b uint64, at uint32) uint32 {
	size := key.End - key.Start
	for range maxProbes {
		slot := &s.slots[at]
		if slot.size == 0 {
			if size > inline {
				b = uint64(len(s.Data))
			}
			slot.a, slot.b, slot.size, slot.id = a, b, size+1, uint32(len(s.Keys))
			break
		}
		if slot.a == a && slot.size == size+1 {
			if size <= inline && slot.b == b || size > inline && bytes.Equal(s.Data[slot.b:slot.b+uint64(size)], key.In(data)) {
				return slot.id
			}
		}
		at = (at + 1) & uint32(len(s.slots)-1)
	}
	s.add(data, key)
	return uint32(len(s.Keys) - 1)
}

// Append is Intern without the search: every key gets a new number.
func (s *Set) Append(ids []uint32, data []byte, keys []scan.Span) []uint32 {
	for _, key := range keys {
		ids = append(ids, uint32(len(s.Keys)))
		s.add(data, key)
	}
	return ids
}

func (s *Set) add(data []byte, key scan.Span) {
	start := len(s.Data)
	s.Data = scan.Append(s.Data, data, key)
	s.Keys = append(s.Keys, scan.Span{Start: uint32(start), End: uint32(len(s.Data))})
}
