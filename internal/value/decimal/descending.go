package decimal

import (
	"bytes"
	"slices"
)

// AppendDescending appends bytes that sort with the largest number first and a
// missing one last, whatever follows them. None is a control byte.
func (n *Number) AppendDescending(dst []byte) []byte {
	const positive, negative, missing = 'a', 'b', 'c'
	if !n.present {
		return append(dst, missing)
	}
	start := len(dst) + 1
	dst = n.Append(append(dst, positive))
	if dst[start] == '-' {
		dst[start-1] = negative
		dst = slices.Delete(dst, start, start+1)
	}
	// Magnitudes sort by how many digits stand before the point, and then as text that ends in a space.
	whole, _, _ := bytes.Cut(dst[start:], []byte("."))
	dst = append(slices.Insert(dst, start, ' '+byte(len(whole)>>7), ' '+byte(len(whole)&0x7f)), ' ')
	if dst[start-1] == positive {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}
