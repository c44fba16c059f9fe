package multiset

import (
	"math/rand/v2"
	"slices"

	"unskew/internal/value/decimal"
)

// A Ranker finds the numbers of some ranks in a set, which it reorders.
type Ranker struct {
	Values
	sorter Sorter
	sorted bool
	// No number before settled is greater than one from there on.
	settled int
}

// Reset empties r for another set.
func (r *Ranker) Reset() {
	r.Values.Reset()
	r.sorted, r.settled = false, 0
}

// At returns the number of a rank, from 0.
func (r *Ranker) At(rank int64) decimal.Number {
	if ints, _, narrow := r.Numbers.Narrow(); narrow && len(r.Counts) == 0 {
		r.settle(ints, int(rank))
		return r.Numbers.At(int(rank))
	}
	if !r.sorted {
		r.sorter.Sort(&r.Values)
		r.sorted = true
	}
	i := 0
	for ; rank >= r.Count(i); i++ {
		rank -= r.Count(i)
	}
	return r.Numbers.At(i)
}

// settle moves the number of a rank to that index.
func (r *Ranker) settle(ints []int64, rank int) {
	switch {
	case r.sorted:
	case len(ints) <= fewToSelect:
		sortFew(ints)
		r.sorted = true
	case rank == r.settled: // the upper neighbour of the last
		least := rank + slices.Index(ints[rank:], slices.Min(ints[rank:]))
		ints[rank], ints[least] = ints[least], ints[rank]
	case rank > r.settled:
		quickselect(ints[r.settled:], rank-r.settled)
	default:
		quickselect(ints[:r.settled], rank)
	}
	r.settled = rank + 1
}

// fewToSelect is how many numbers are sorted faster than one is selected.
const fewToSelect = 8

// sortFew is an insertion sort with no branch on the numbers.
func sortFew(ints []int64) {
	for i := 1; i < len(ints); i++ {
		next := ints[i]
		for j, earlier := range ints[:i] {
			ints[j], next = min(earlier, next), max(earlier, next)
		}
		ints[i] = next
	}
}

// quickselect moves the number of a rank to that index, with none greater before
// it and none less after it. Its pivots are drawn by lot, so no input is slow.
func quickselect(ints []int64, rank int) {
	const lotBits = 21
	for len(ints) > fewToSelect {
		lot, n := rand.Uint64(), uint64(len(ints))
		draw := func(i int) int64 { return ints[(lot>>(i*lotBits)%(1<<lotBits))*n>>lotBits] }
		a, b, c := draw(0), draw(1), draw(2)
		pivot := max(min(a, b), min(max(a, b), c))
		less := partition(ints, pivot)
		if less == 0 { // the pivot is the least, and may be most of them
			less = partition(ints, pivot+1)
			if rank < less {
				return
			}
		}
		if rank < less {
			ints = ints[:less]
		} else {
			ints, rank = ints[less:], rank-less
		}
	}
	sortFew(ints)
}

// partition moves the numbers below a limit to the front, and returns how many they are.
func partition(ints []int64, limit int64) (less int) {
	for i, whole := range ints {
		ints[i], ints[less] = ints[less], whole
		less += oneIf(whole < limit)
	}
	return less
}

// oneIf compiles to no branch, which here would be mispredicted every other time.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
