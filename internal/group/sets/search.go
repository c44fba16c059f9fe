package sets

import (
	"math"

	"golang.org/x/sync/errgroup"

	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
)

// A search finds a rank in a set that is too large to hold, as Floyd and Rivest do.
// A sample tells two numbers that are likely to enclose the rank. A pass counts the
// numbers below them and samples those between, until that sample is all of them.
// Each round keeps about a fortieth, so 50 million numbers take three passes.
type search struct {
	helpers []helper
	last    *pass // which has likely kept the next rank too
}

// A pass is what one reading of the set has shown about a range.
type pass struct {
	multiset.Bounds
	multiset.Census
	stride int64 // one in so many of the numbers inside is in the sample; 0 if there is none
}

// A helper is one thread's part of a pass.
type helper struct {
	census          multiset.Census
	segment, sample multiset.Values
	overflows       bool
	buffer          []byte
}

const (
	mostHelpers      = 8
	entriesPerHelper = 128 << 10
	// A sample that is not all of its range fills this part of the room.
	sampleShare = 8
	// deviations is how far around a rank's place in the sample the next bounds are taken.
	deviations = 3
)

func (r *Reader) find(rank int64) decimal.Number {
	if last := r.search.last; last != nil && last.stride == 1 && last.holds(rank) {
		return r.held.At(rank - last.Below - last.AtLow)
	}
	// The rank is strictly within known, whose numbers have the ranks from start up to end.
	var known, tried multiset.Bounds
	start, end := int64(0), r.size.Weight
	for expected := end; ; {
		p := r.pass(tried, expected)
		inside := p.Below + p.AtLow
		switch {
		case r.Err != nil:
			return decimal.Number{}
		case rank < p.Below:
			known.High, end = p.Low, p.Below
		case rank < inside:
			return p.Low
		case p.holds(rank):
			known, start, end = p.Bounds, inside, inside+p.Inside
		case rank < inside+p.Inside+p.AtHigh:
			return p.High
		default:
			known.Low, start = p.High, inside+p.Inside+p.AtHigh
		}
		switch {
		case !p.holds(rank) || p.stride == 0:
			tried, expected = known, end-start
		case p.stride == 1:
			return r.held.At(rank - start)
		default:
			tried, expected = r.around(rank-start, p)
		}
	}
}

func (p *pass) holds(rank int64) bool {
	return rank >= p.Below+p.AtLow && rank < p.Below+p.AtLow+p.Inside
}

// around returns two numbers of the sample that likely enclose a rank among those
// that it stands for, and about how many lie between them.
func (r *Reader) around(rank int64, p *pass) (_ multiset.Bounds, expected int64) {
	sampled := r.held.Weight(0, r.held.Len())
	place, margin := min(rank/p.stride, sampled-1), int64(deviations*math.Sqrt(float64(sampled))/2)
	low, high := max(place-margin, 0), min(place+margin, sampled-1)
	return multiset.Bounds{Low: r.held.At(low), High: r.held.At(high)}, (high - low) * p.stride
}

// pass reads the set, and holds a sample of the numbers between some bounds, which are expected to be so many.
func (r *Reader) pass(bounds multiset.Bounds, expected int64) *pass {
	p, room := &pass{Bounds: bounds, stride: 1}, r.room()
	if expected > room*3/4 {
		p.stride = expected / (room / sampleShare)
	}
	count := min(r.threads, mostHelpers, int(r.size.Entries/entriesPerHelper)+1)
	if len(r.search.helpers) < count {
		r.search.helpers = make([]helper, count)
	}
	helpers := r.search.helpers[:count]
	var threads errgroup.Group
	for i := range helpers {
		threads.Go(func() error { return helpers[i].read(r, p, i, count) })
	}
	r.Err = threads.Wait()

	r.held.Reset()
	for i := range helpers {
		h := &helpers[i]
		p.Add(h.census)
		r.held.AddRange(&h.sample, 0, h.sample.Len())
		if h.overflows {
			p.stride = 0
		}
	}
	if r.held.Len() == 0 {
		p.stride = 0
	}
	r.search.last = p
	return p
}

// read goes through every so many segments of r's set.
func (h *helper) read(r *Reader, p *pass, first, every int) error {
	h.census, h.overflows = multiset.Census{}, false
	h.sample.Reset()
	skip, turn, room := p.stride/2, 0, int(r.room())
	visit := func(segment multiset.Segment) bool {
		h.segment.Reset()
		h.segment.Unpack(segment)
		h.census.Add(h.segment.KeepInside(p.Bounds))
		h.overflows = h.overflows || h.sample.Len() > room
		if !h.overflows {
			skip = h.sample.AddSample(&h.segment, skip, p.stride)
		}
		return true
	}
	for segment := range r.set.Segments() {
		turn++
		if turn%every != first {
			continue
		}
		if err := r.each(segment.Packed, &h.buffer, visit); err != nil {
			return err
		}
	}
	return nil
}
