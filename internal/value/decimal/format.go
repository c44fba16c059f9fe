package decimal

import (
	"math/bits"
	"strconv"
)

// AppendText writes one of c's numbers as Number.Append does.
func (c *Column) AppendText(dst []byte, i int) []byte {
	if len(c.wide)+len(c.present) > 0 || c.scale > 0 {
		n := c.At(i)
		return n.Append(dst)
	}
	if whole := c.ints[i]; uint64(whole) < 10 {
		return append(dst, '0'+byte(whole))
	}
	return strconv.AppendInt(dst, c.ints[i], 10)
}

// Append writes n with no exponent and no zeros at the end of its fraction. A
// missing number writes nothing.
func (n *Number) Append(dst []byte) []byte {
	if !n.present {
		return dst
	}
	negative, hi, lo := n.magnitude()
	if negative {
		dst = append(dst, '-')
	}
	start := len(dst)
	switch {
	case n.wide != nil:
		dst = n.wide.Append(dst, 10)
		if n.wide.Sign() < 0 {
			start++
		}
	case hi == 0:
		dst = strconv.AppendUint(dst, lo, 10)
	default:
		upper, lower := bits.Div64(hi, lo, powers[19])
		dst = strconv.AppendUint(dst, upper, 10)
		at := len(dst)
		dst = padLeft(strconv.AppendUint(dst, lower, 10), at, 19)
	}
	if n.scale == 0 {
		return dst
	}
	dst = append(padLeft(dst, start, int(n.scale)+1), 0)
	point, end := len(dst)-1-int(n.scale), len(dst)
	copy(dst[point+1:], dst[point:])
	dst[point] = '.'
	for dst[end-1] == '0' {
		end--
	}
	if end-1 == point {
		end--
	}
	return dst[:end]
}

// AppendSum is Append, except that a sum of nothing is 0.
func (n *Number) AppendSum(dst []byte) []byte {
	if !n.present {
		return append(dst, '0')
	}
	return n.Append(dst)
}

// padLeft puts zeros before the digits at dst[start:] until there are width.
func padLeft(dst []byte, start, width int) []byte {
	zeros := width - (len(dst) - start)
	if zeros <= 0 {
		return dst
	}
	dst = append(dst, make([]byte, zeros)...)
	copy(dst[start+zeros:], dst[start:])
	for i := range zeros {
		dst[start+i] = '0'
	}
	return dst
}
