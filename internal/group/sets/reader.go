package sets

import (
	"cmp"
	"context"
	"iter"

	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
)

// A Reader reads one set after another, for one thread. After a failure its
// answers mean nothing, and Err says why.
type Reader struct {
	Err error

	ctx     context.Context
	stores  []*Store
	threads int   // may help with a large set
	most    int64 // entries that are held at a time

	set    multiset.Packed
	size   multiset.Size
	held   multiset.Ranker
	isHeld bool // all of the set
	sorter multiset.Sorter
	buffer []byte
	search search
}

// How many entries a Reader holds: as many as its memory allows, and as stay in the cache.
const (
	fewestHeld    = 256
	mostHeld      = 64 << 10
	bytesPerHeld  = 256 // of the memory, for a wide one and for sorting it
	packedPerHeld = 24  // an entry that packs to more counts for several
)

// NewReader returns a Reader of sets whose large parts are in stores.
func NewReader(ctx context.Context, stores []*Store, threads int, memory int64) *Reader {
	return &Reader{ctx: ctx, stores: stores, threads: threads, most: min(max(memory/bytesPerHeld, fewestHeld), mostHeld)}
}

// Open turns to a set, which must stay as it is, and returns how many numbers it has.
func (r *Reader) Open(set multiset.Packed) int64 {
	r.set, r.size, r.isHeld = set, set.Size(), false
	r.search.last = nil
	return r.size.Weight
}

// room returns how many of the set's entries may be held.
func (r *Reader) room() int64 {
	if r.size.Bytes <= packedPerHeld*r.size.Entries {
		return r.most
	}
	return max(r.most*packedPerHeld/(r.size.Bytes/r.size.Entries), fewestHeld)
}

// At returns the number of a rank, from 0.
func (r *Reader) At(rank int64) decimal.Number {
	if !r.isHeld && r.Err == nil {
		if r.size.Entries > r.room() {
			return r.find(rank)
		}
		r.held.Reset()
		r.Err = r.each(r.set, &r.buffer, func(segment multiset.Segment) bool {
			r.held.Unpack(segment)
			return true
		})
		r.isHeld = true
	}
	if r.Err != nil {
		return decimal.Number{}
	}
	return r.held.At(rank)
}

// Sorted yields the set in parts, each sorted. It is one part if there are few different numbers.
func (r *Reader) Sorted() iter.Seq[*multiset.Values] {
	return func(yield func(*multiset.Values) bool) {
		part, room, more := &r.held.Values, int(r.room()), true
		part.Reset()
		err := r.each(r.set, &r.buffer, func(segment multiset.Segment) bool {
			part.Unpack(segment)
			if part.Len() < room {
				return true
			}
			r.sorter.Sort(part)
			if part.Len() > room*3/4 {
				more = yield(part)
				part.Reset()
			}
			return more
		})
		if err != nil {
			r.Err = err
		} else if part.Len() > 0 {
			r.sorter.Sort(part)
			yield(part)
		}
	}
}

// each passes the segments of a set that have numbers to visit, until it returns false.
func (r *Reader) each(set multiset.Packed, buffer *[]byte, visit func(multiset.Segment) bool) error {
	for segment := range set.Segments() {
		if segment.Place() == nil {
			if !visit(segment) {
				return nil
			}
			continue
		}
		at := placeOf(segment.Place())
		lot, err := r.stores[at.store].read(at, buffer)
		if err != nil || r.ctx.Err() != nil {
			return cmp.Or(err, context.Cause(r.ctx))
		}
		for segment := range lot.Segments() {
			if !visit(segment) {
				return nil
			}
		}
	}
	return nil
}
