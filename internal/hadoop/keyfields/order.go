package keyfields

import (
	"bytes"
	"encoding/binary"
)

// The first byte of each range's encoding.
const (
	missing = iota
	negative
	zero
	positive
	text
)

// AppendOrder appends bytes that sort as KeyFieldBasedComparator sorts key, and
// are equal where it sees a tie. A key is thus parsed once and not at each
// comparison, and one sort serves every order.
func (s Spec) AppendOrder(dst, key []byte) []byte {
	for _, r := range s.ranges {
		mark := len(dst)
		start, end, ok := s.locate(key, r)
		switch {
		case !ok:
			dst = append(dst, missing)
		case r.numeric:
			dst = appendNumber(dst, key[start:end], key[start])
		default:
			dst = appendText(dst, key[start:end])
		}
		if r.reverse {
			invert(dst[mark:])
		}
		if !ok {
			return append(dst, key...) // Hadoop ties no keys that lack a field.
		}
	}
	return dst
}

// appendText writes NUL as 0 1 and ends with 0 0, so that a prefix sorts first
// whatever follows it.
func appendText(dst, field []byte) []byte {
	dst = append(dst, text)
	for _, b := range field {
		dst = append(dst, b)
		if b == 0 {
			dst = append(dst, 1)
		}
	}
	return append(dst, 0, 0)
}

// appendNumber writes the sign, the count of whole digits, all digits and a
// tie-breaker. Hadoop does not tie 7, 07 and 7x: it tells equal integers apart
// by the byte after their digits or, if there is none, by their first byte.
func appendNumber(dst, field []byte, first byte) []byte {
	rest, minus := bytes.CutPrefix(field, []byte("-"))
	whole, rest := cutDigits(bytes.TrimLeft(rest, "0"))
	rest, point := bytes.CutPrefix(rest, []byte("."))
	var fraction []byte
	if point {
		fraction, _ = cutDigits(rest)
		fraction = bytes.TrimRight(fraction, "0")
	}
	isZero := len(whole)+len(fraction) == 0

	sign, tie := byte(positive), first
	switch {
	case isZero && (minus || point):
		sign, tie = zero, '0'
	case isZero:
		sign = zero
	case minus:
		sign = negative
	case point && len(whole) > 0:
		tie = whole[0]
	case point:
		tie = '0'
	}
	if !point && len(rest) > 0 && (!isZero || !minus) {
		tie = rest[0]
	}

	dst = append(dst, sign)
	mark := len(dst)
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(whole)))
	dst = append(append(dst, whole...), fraction...)
	dst = append(dst, 0, tie^0x80) // Java's bytes are signed.
	if sign == negative {
		invert(dst[mark:])
	}
	return dst
}

func cutDigits(b []byte) (digits, rest []byte) {
	n := 0
	for n < len(b) && '0' <= b[n] && b[n] <= '9' {
		n++
	}
	return b[:n], b[n:]
}

func invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}
