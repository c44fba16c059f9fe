package group

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"unskew/internal/memory"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// Members that are only to be counted need no order, and sorting them is most of
// their cost. So as long as they fit in memory and seldom repeat, each thread
// deals them into buckets by a hash. Equal members meet in one bucket, which is
// small enough for the cache: on Zipf keys that halves the time of a distinct count.
const (
	bucketBits = 9
	numBuckets = 1 << bucketBits
	mostChunk  = 8<<10 - 64 // no power of two, or all chunks would compete for the same cache sets
	// An entry starts with 32 more bits of the hash, the member's size and its key's.
	entryHeader = 8
	// firstBucketReview is the number of members at which to see how often they repeat.
	firstBucketReview = 1 << 16
)

// buckets holds members, each bucket in a list of chunks of one arena.
type buckets struct {
	seed      uint64 // unknown to the input, which could otherwise fill a single bucket
	arena     []byte // off the heap
	chunkSize uint32
	heads     [numBuckets]bucketHead
	full      [numBuckets][]scan.Span // the chunks before each head
	hashes    []uint64
	members   int
	review    int
}

// A bucketHead is the chunk that is being filled.
type bucketHead struct {
	start, next, end uint32
	last             uint32 // where its last member starts
	header           uint64 // of that member
}

func newBuckets(size int64, seed uint64) (*buckets, error) {
	size = min(size, math.MaxUint32-mostChunk)
	arena, err := memory.Alloc(int(size) + scan.Slack)
	if err != nil {
		return nil, err
	}
	// The unfilled ends of the chunks take a quarter of the arena at most.
	chunkSize := uint32(min(size/numBuckets/4, mostChunk))
	return &buckets{seed: seed, arena: arena[:0], chunkSize: chunkSize, review: firstBucketReview}, nil
}

func (b *buckets) free() { memory.Free(b.arena) }

// add takes the members of a batch up to the first for which there is no room,
// and returns how many it has taken. Values are those that the members stand for.
func (b *buckets) add(members *partial.Batch, values []partial.Value) int {
	b.hashes = b.hashes[:0]
	for _, member := range members.Keys {
		b.hashes = append(b.hashes, xxh3.HashSeed(member.In(members.Data), b.seed))
	}
	text, arena := scan.TextOf(members.Data), b.arena[:cap(b.arena)]
	for i, member := range members.Keys {
		bucket, size := b.hashes[i]>>(64-bucketBits), member.End-member.Start
		head, header := &b.heads[bucket], uint64(uint32(b.hashes[i]))|uint64(size)<<32|uint64(partial.KeySize(member, values[i]))<<48
		// A hot member would make its bucket large. It mostly follows itself there.
		if header == head.header && bytes.Equal(arena[head.last:head.next], member.In(members.Data)) {
			continue
		}
		if head.end-head.next < entryHeader+size+scan.Slack && !b.newChunk(bucket, size) {
			return i
		}
		binary.LittleEndian.PutUint64(arena[head.next:], header)
		head.last, head.header = head.next+entryHeader, header
		head.next = text.CopyTo(scan.TextOf(arena), head.last, member)
		b.members++
	}
	return len(members.Keys)
}

// newChunk makes room in a bucket for a member of that size, if it can.
func (b *buckets) newChunk(bucket uint64, size uint32) bool {
	start := uint32(len(b.arena))
	if entryHeader+size+scan.Slack > b.chunkSize || cap(b.arena)-len(b.arena) < int(b.chunkSize) {
		return false
	}
	head := &b.heads[bucket]
	if head.next > head.start {
		b.full[bucket] = append(b.full[bucket], scan.Span{Start: head.start, End: head.next})
	}
	b.arena = b.arena[:start+b.chunkSize]
	*head = bucketHead{start: start, next: start, end: start + b.chunkSize}
	return true
}

// appendBucket appends the entries of a bucket.
func (b *buckets) appendBucket(dst []byte, bucket int) []byte {
	for _, chunk := range b.full[bucket] {
		dst = append(dst, chunk.In(b.arena)...)
	}
	head := b.heads[bucket]
	return scan.Padded(append(dst, b.arena[head.start:head.next]...))
}

// wasteful reports, each time the members have doubled, whether a table would hold
// them in far less memory. It goes by a few buckets.
func (b *buckets) wasteful() bool {
	const sampled = 8
	if b.members < b.review {
		return false
	}
	b.review = 2 * b.members
	var entries []byte
	for bucket := range sampled {
		entries = b.appendBucket(entries, bucket)
	}
	var set bucketSet
	set.load(entries)
	return set.entries > wasteful*len(set.members)
}

// A bucketSet is the different members among some entries.
type bucketSet struct {
	entries int
	members []scan.Span
	keys    []scan.Span // of the members
	slots   []uint32    // where an entry's member starts, or 0
}

func (s *bucketSet) load(data []byte) {
	const slotsPerByte = 0.25 // an entry has at least 11 bytes, so a third of the slots is used at most
	size := 1 << bits.Len(uint(float64(len(data))*slotsPerByte))
	s.slots = append(s.slots[:0], make([]uint32, size)...)
	slots, mask, text := s.slots, uint32(size-1), scan.TextOf(data)
	members, keys := s.members[:0], s.keys[:0]
	s.entries = 0
	for at := uint32(0); int(at) < len(data); s.entries++ {
		header, start := text.Word(at), at+entryHeader
		member := scan.Span{Start: start, End: start + uint32(uint16(header>>32))}
		at = member.End
		slot := uint32(header) & mask
		for slots[slot] != 0 && (text.Word(slots[slot]-entryHeader) != header || !scan.TextOf(data).Equal(slots[slot], member)) {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			slots[slot] = start
			members, keys = append(members, member), append(keys, scan.Span{Start: start, End: start + uint32(header>>48)})
		}
	}
	s.members, s.keys = members, keys
}

// keysOf returns the keys of the members of one aggregate.
func (s *bucketSet) keysOf(data []byte, aggregate int) []scan.Span {
	return slices.DeleteFunc(slices.Clone(s.keys), func(flat scan.Span) bool { return partial.AggregateOf(data, flat, flat) != aggregate })
}
