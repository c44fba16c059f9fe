// Package keysort puts keys in byte order, as bytes.Compare and Hadoop do.
//
// The sort is stable. Comparing keys mispredicts a branch at every other step,
// so it takes seven bytes of each key at a time, renumbers the byte values that
// occur so that digits and hex pack as tightly as random bytes, and orders
// those numbers in two radix passes. Only ties look further into their keys.
package keysort

import (
	"math/bits"

	"unskew/internal/memory"
	"unskew/internal/value/scan"
)

// An Entry stands for one key.
type Entry struct {
	word uint64 // seven bytes of the key, then how many are its own, or goesOn
	rank uint32 // the leading part of word, renumbered; once sorted, repeated or not
	ID   uint32 // the key's index
}

const (
	goesOn      = 8
	repeated    = 1 << 31
	fewEntries  = 28 // at most this many are sorted by insertion
	maxRadixLog = 11
)

// Repeats reports whether the key equals the one before it in order.
func (e Entry) Repeats() bool { return e.rank == repeated }

// A Sorter keeps its memory, 32 bytes a key, from one sort to the next.
type Sorter struct {
	data           []byte
	keys           []scan.Span
	entries, spare []Entry
}

// Sort returns the order of the keys, which lie in data. Data must be
// scan.Padded. The result is valid until the next call.
func (s *Sorter) Sort(data []byte, keys []scan.Span) []Entry {
	s.data, s.keys = data, keys
	if len(keys) > len(s.spare) {
		room := len(keys) + len(keys)/8
		both := memory.Grow([]Entry(nil), 2*room)[:2*room]
		s.entries, s.spare = both[:room], both[room:]
	}
	s.entries = s.entries[:len(keys)]
	for i := range s.entries {
		s.entries[i] = Entry{ID: uint32(i)}
	}
	if len(keys) > 1 {
		s.sortFrom(s.entries, 0)
	}
	s.data, s.keys = nil, nil
	return s.entries
}

// sortFrom sorts entries whose keys agree in their first depth bytes.
func (s *Sorter) sortFrom(entries []Entry, depth uint32) {
	for {
		differ, shortest, longest := s.load(entries, depth)
		shared := min(uint32(bits.LeadingZeros64(differ))/8, shortest, 7)
		if longest < goesOn || shared < 2 {
			s.sortWords(entries, depth, differ)
			return
		}
		depth += shared
	}
}

// load reads each entry's word, and returns the bits in which words differ and
// the range of their lengths.
func (s *Sorter) load(entries []Entry, depth uint32) (differ uint64, shortest, longest uint32) {
	data, keys := s.data, s.keys
	some, all := uint64(0), ^uint64(0)
	shortest = goesOn
	for i := range entries {
		key := keys[entries[i].ID]
		size := min(key.End-key.Start-depth, goesOn)
		word := bits.ReverseBytes64(scan.Word(data, key.Start+depth))&ownBytes[size&15] | uint64(size)
		entries[i].word = word
		some, all = some|word, all&word
		shortest = min(shortest, size)
	}
	return some ^ all, shortest, uint32(some) & 15
}

// ownBytes masks the part of a word that belongs to a key of each size.
var ownBytes = func() (masks [16]uint64) {
	for size := range masks {
		masks[size] = ^(^uint64(0) >> (8 * min(size, 7)))
	}
	return masks
}()

// sortWords sorts entries whose words are loaded, and differ in the given bits.
func (s *Sorter) sortWords(entries []Entry, depth uint32, differ uint64) {
	switch {
	case differ == 0 && entries[0].word&goesOn != 0:
		s.sortFrom(entries, depth+7)
	case differ == 0:
		for i := range entries {
			entries[i].rank = repeated
		}
		entries[0].rank = 0
	case len(entries) <= fewEntries:
		insertionSort(entries)
		for end := 0; end < len(entries); {
			start := end
			for end = start + 1; end < len(entries) && entries[end].word == entries[start].word; end++ {
			}
			if end-start > 1 {
				s.sortWords(entries[start:end], depth, 0)
			}
		}
	default:
		radixSort(entries, s.spare[:len(entries)], differ)
		for end := 0; end < len(entries); {
			start := end
			first, differ := entries[start], uint64(0)
			for end = start + 1; end < len(entries) && entries[end].rank == first.rank; end++ {
				differ |= entries[end].word ^ first.word
			}
			if end-start > 1 {
				s.sortWords(entries[start:end], depth, differ)
			}
		}
	}
}

func insertionSort(entries []Entry) {
	for i := 1; i < len(entries); i++ {
		entry, j := entries[i], i
		for ; j > 0 && entries[j-1].word > entry.word; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = entry
	}
}
