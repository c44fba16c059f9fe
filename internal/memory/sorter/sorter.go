// Package sorter sorts records by partition and key in bounded memory.
//
// Records gather in a Space, leave it as sorted runs on disk, and come back
// through a merge. Keys are in byte order, and equal keys keep the order in
// which they were added, so the result does not depend on the budget.
package sorter

import (
	"math/bits"
	"slices"

	"unskew/internal/memory"
	"unskew/internal/memory/keysort"
	"unskew/internal/memory/prefetch"
	"unskew/internal/memory/spill"
	"unskew/internal/value/scan"
)

const (
	// recordCost is the heap that sorting a record takes: its span and the
	// sorter's entries.
	recordCost = 40
	maxSize    = 2 << 30
	// cacheSize is how many bytes sort within the processor's cache.
	cacheSize = 4 << 20
)

// A Space is the memory and the spill file of one task at a time. Its memory
// holds either added records or the buffers of one merge.
type Space struct {
	arena []byte
	file  *spill.File
	out   []byte // on its way to file

	// Each record lies in the arena as partition, key, value. Its span covers
	// the first two, so that one sort orders both.
	keys             []scan.Span
	used             int
	maxUsed, maxKeys int
	shortRuns        bool
	partitionBytes   int
	sorter           keysort.Sorter
}

// Options shape a Space.
type Options struct {
	Size       int64 // the most memory that it takes
	Partitions int
	// ShortRuns makes it report that it is full once more records would sort
	// more slowly, for callers to whom a spill costs nothing more.
	ShortRuns bool
}

// NewSpace returns an empty Space.
func NewSpace(options Options) (*Space, error) {
	// Three eighths are the arena, two the heap, and the rest is left for the
	// garbage that a heap of that size may gather.
	eighth := int(min(options.Size, maxSize) / 8)
	file, err := spill.Create()
	if err != nil {
		return nil, err
	}
	arena, err := memory.Alloc(3*eighth + scan.Slack)
	if err != nil {
		file.Close()
		return nil, err
	}
	s := &Space{
		arena:          arena[:3*eighth],
		file:           file,
		maxKeys:        2 * eighth / recordCost,
		shortRuns:      options.ShortRuns,
		partitionBytes: (bits.Len(uint(options.Partitions-1)) + 7) / 8,
	}
	s.keys = make([]scan.Span, 0, min(s.maxKeys, cacheSize/16)+1)
	s.Reset()
	return s, nil
}

// Close frees the memory, and the runs that were written.
func (s *Space) Close() {
	memory.Free(s.arena)
	s.file.Close()
}

// Add copies a record, or reports that there is no room.
func (s *Space) Add(partition int, key, value []byte) bool {
	start := s.used
	keyStart := start + s.partitionBytes
	keyEnd := keyStart + len(key)
	end := keyEnd + len(value)
	if end > s.maxUsed || len(s.keys) == s.maxKeys {
		return false
	}
	for i := keyStart - 1; i >= start; i-- {
		s.arena[i], partition = byte(partition), partition>>8
	}
	copy(s.arena[keyStart:], key)
	copy(s.arena[keyEnd:], value)
	s.keys = append(s.keys, scan.Span{Start: uint32(start), End: uint32(keyEnd)})
	s.used = end
	return true
}

// Len returns the number of records held.
func (s *Space) Len() int { return len(s.keys) }

// Reset drops the records held.
func (s *Space) Reset() {
	s.keys, s.used, s.maxUsed = s.keys[:0], 0, len(s.arena)
	if s.shortRuns {
		// Runs grow with the data, so that there are never too many to merge.
		s.maxUsed = int(min(int64(s.maxUsed), max(cacheSize, s.file.Size()/64)))
	}
}

// Drain sorts the records held, hands over each partition that has any, and
// empties the Space.
func (s *Space) Drain(each func(partition int, sorted Source) error) error {
	defer s.Reset()
	entries := s.sorter.Sort(s.arena[:s.used], s.keys)
	s.keys = append(s.keys, scan.Span{Start: uint32(s.used)}) // ends the last value
	for len(entries) > 0 {
		partition := s.partitionOf(entries[0])
		n, _ := slices.BinarySearchFunc(entries, partition+1, func(e keysort.Entry, next int) int {
			return s.partitionOf(e) - next
		})
		if err := each(partition, s.source(entries[:n])); err != nil {
			return err
		}
		entries = entries[n:]
	}
	return nil
}

func (s *Space) partitionOf(e keysort.Entry) int {
	partition := 0
	for _, b := range s.arena[s.keys[e.ID()].Start:][:s.partitionBytes] {
		partition = partition<<8 | int(b)
	}
	return partition
}

func (s *Space) source(entries []keysort.Entry) Source {
	return func(out Sink) error {
		padded, keys, skip := s.arena[:cap(s.arena)], s.keys, uint32(s.partitionBytes)
		var bounds [2 * 64]uint32
		for batch := range slices.Chunk(entries, len(bounds)/2) {
			for i, e := range batch { // records lie all over the arena
				bounds[2*i], bounds[2*i+1] = keys[e.ID()].Start, keys[e.ID()+1].Start
			}
			prefetch.Text(padded, 1, bounds[:2*len(batch)])
			for _, e := range batch {
				key, end := keys[e.ID()], keys[e.ID()+1].Start
				if err := out(padded[key.Start+skip:key.End], padded[key.End:end]); err != nil {
					return err
				}
			}
		}
		return nil
	}
}
