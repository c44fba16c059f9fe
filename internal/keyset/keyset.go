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

	"unskew/internal/memory"
	"unskew/internal/prefetch"
	"unskew/internal/scan"
)

// BytesPerKey is the memory that a Set takes for each key, besides its text.
const BytesPerKey = 2*24 + 8

const (
	maxProbes = 16
	inline    = 16 // a key of up to this many bytes is compared within its slot
	stride    = 256
	few       = 1024 // so many keys stay in cache
)

// A Set holds keys, numbered from 0 in order of arrival.
type Set struct {
	Data []byte // scan.Padded
	Keys []scan.Span

	capacity int
	slots    []slot
	indexed  bool // a slot is in use
}

type slot struct {
	a, b uint64 // a short key itself; a long key's hash and place in Data
	size uint32 // the key's length plus one; 0 in an empty slot
	id   uint32
}

// New returns a Set for about capacity keys, which is a power of two. It takes
// that memory only once it has more than a few.
func New(capacity int) *Set {
	return &Set{capacity: capacity, slots: make([]slot, 2*min(capacity, 2*few))}
}

// makeRoom gives s its full size, unless it has that or needs no more.
func (s *Set) makeRoom() {
	if len(s.Keys) < few || len(s.slots) == 2*s.capacity {
		return
	}
	s.Keys, s.Data = memory.Grow(s.Keys, s.capacity-len(s.Keys)), memory.Grow(s.Data, inline*s.capacity)
	old := s.slots
	s.slots = memory.Grow([]slot(nil), 2*s.capacity)[:2*s.capacity]
	mask := uint32(len(s.slots) - 1)
	for _, moved := range old {
		if moved.size == 0 {
			continue
		}
		at := uint32(moved.a)
		if moved.size <= inline+1 {
			at = hashShort(moved.a, moved.b, moved.size-1)
		}
		for s.slots[at&mask].size != 0 {
			at++
		}
		s.slots[at&mask] = moved
	}
}

func hashShort(a, b uint64, size uint32) uint32 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return uint32((hi ^ lo + uint64(size)) * 0x9e3779b97f4a7c15 >> 32)
}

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
		s.makeRoom()
		s.intern(ids[done:], data, part)
		done += len(part)
	}
	return ids
}

// intern goes over the keys three times, so that no step waits for memory or
// guesses a branch that it need not: it hashes them, it looks at each one's own
// slot, and it searches for those that were not there.
func (s *Set) intern(ids []uint32, data []byte, keys []scan.Span) {
	var words [stride][2]uint64
	var homes, missed [stride]uint32
	slots, mask, long := s.slots, uint32(len(s.slots)-1), false
	for i, key := range keys[:min(len(keys), stride)] {
		if size := key.End - key.Start; size <= inline {
			text, own := (*[inline]byte)(data[int(key.Start):int(key.Start)+inline]), &ownBytes[size]
			a, b := scan.Word(text[:], 0)&own[0], scan.Word(text[:], 8)&own[1]
			words[i][0], words[i][1], homes[i] = a, b, hashShort(a, b, size)&mask
		} else {
			long = true
		}
	}
	for i := 0; long && i < len(keys); i++ {
		if keys[i].Len() > inline {
			hash := xxh3.Hash(keys[i].In(data))
			words[i][0], words[i][1], homes[i] = hash, ^uint64(0), uint32(hash)&mask // no slot has this b
		}
	}
	if len(s.Keys) > few {
		prefetch.Rows(slots, 1, homes[:len(keys)])
	}
	n := uint(0)
	ids = ids[:len(keys)]
	for i, key := range keys {
		slot, word := &slots[homes[i%stride]], &words[i%stride]
		ids[i], missed[n%stride] = slot.id, uint32(i)
		differ := slot.a ^ word[0] | slot.b ^ word[1] | uint64(slot.size^(key.End-key.Start+1))
		n += uint((differ | -differ) >> 63)
	}
	if long { // their text is compared next
		var texts [stride]uint32
		for i, key := range missed[:n] {
			texts[i] = uint32(slots[homes[key]].b)
		}
		prefetch.Text(s.Data, keys[0].Len(), texts[:n])
	}
	for _, i := range missed[:n] {
		ids[i] = s.probe(data, keys[i], words[i%stride][0], words[i%stride][1], homes[i%stride])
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
