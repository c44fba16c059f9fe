package decimal

import "math/bits"

// These functions merge a column of numbers into a table of cells: number i goes
// to cells[ids[i]*width]. Each has its operation's common case in line, and
// returns a bound on the memory that the cells have come to point to. That also
// grows with each slow step on a wide cell, so a table that holds one starts
// afresh before long.

// CountEach increments the cell of each id.
func CountEach(cells []Number, width int, ids []uint32) {
	for _, id := range ids {
		cells[int(id)*width].Increment()
	}
}

// AddEach adds each number to its cell.
func AddEach(cells []Number, width int, ids []uint32, column []Number) (footprint int) {
	column = column[:len(ids)]
	for i, id := range ids {
		n, x := &cells[int(id)*width], &column[i]
		lo, carry := bits.Add64(n.lo, x.lo, 0)
		hi := n.hi + x.hi + int64(carry)
		if x.present && n.alike(x) && (hi^n.hi)&(hi^x.hi) >= 0 {
			n.lo, n.hi, n.scale, n.present = lo, hi, x.scale, true
			continue
		}
		n.Add(x)
		footprint += n.Footprint()
	}
	return footprint
}

// BoundEach makes each cell the Min of itself and its number, or else the Max.
func BoundEach(cells []Number, width int, ids []uint32, column []Number, least bool) (footprint int) {
	column = column[:len(ids)]
	for i, id := range ids {
		n, x := &cells[int(id)*width], &column[i]
		_, borrow := bits.Sub64(x.lo, n.lo, 0)
		_, less := bits.Sub64(uint64(x.hi)^1<<63, uint64(n.hi)^1<<63, borrow)
		switch {
		case x.present && n.alike(x):
			if (less == 1) == least || !n.present {
				n.lo, n.hi, n.scale, n.present = x.lo, x.hi, x.scale, true
			}
			continue
		case least:
			n.Min(x)
		default:
			n.Max(x)
		}
		footprint += n.Footprint()
	}
	return footprint
}

// alike reports whether n and x are in 128 bits and, unless n is missing, of one
// scale. It does not branch on which, since new cells come at random.
func (n *Number) alike(x *Number) bool {
	present := int32(0)
	if n.present {
		present = -1
	}
	return (n.scale^x.scale)&present == 0 && n.wide == nil && x.wide == nil
}
