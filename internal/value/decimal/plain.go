package decimal

import (
	"math/bits"
	"slices"

	"unskew/internal/value/scan"
)

// AppendPlain adds the numbers that fields spell, up to the first that needs
// Parse, and returns how many it has added. It takes the commonest numbers, like
// -123.45, with up to eight digits on each side of the point and no more places
// than c has already. Data must be scan.Padded.
func (c *Column) AppendPlain(data []byte, fields []scan.Span) int {
	if len(c.wide) > 0 || c.scale > wordDigits {
		return 0
	}
	before, scale := len(c.ints), uint32(c.scale)
	c.ints = slices.Grow(c.ints, len(fields))
	into := c.ints[before : before+len(fields)]
	done := 0
	for more := true; more && done < len(fields); {
		done += parseVectors(into[done:], data, fields[done:], scale)
		next := fields[done:min(done+singly, len(fields))]
		n := parseEach(into[done:], scan.TextOf(data), next, scale)
		done, more = done+n, n == len(next)
	}
	c.ints = c.ints[:before+done]
	c.fillPresent()
	return done
}

// singly is how many numbers are read one by one before vectors are tried again.
const singly = 4

const (
	wordDigits = 8
	minus      = '-' ^ '0' // after an exclusive or with asciiZeros
)

// nonDigits sets the high bit of each byte that is not from 0 to 9.
func nonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// alignRight moves the first size bytes of a word, from 1 to 8, to its end.
func alignRight(word uint64, size uint32) uint64 { return word << ((64 - 8*size) & 63) }

// signOf returns all ones if a word starts with a minus, and else 0.
func signOf(word uint64) int64 { return (int64(byte(word)^minus) - 1) >> 63 }

// firstBytes masks that many bytes at the start of a word.
var firstBytes = func() (masks [16]uint64) {
	for size := range masks {
		masks[size] = 1<<(8*size) - 1
	}
	return masks
}()

// parseEach reads a word for the whole part and a word for the fraction, and
// converts each with no branch on its digits.
func parseEach(into []int64, text scan.Text, fields []scan.Span, scale uint32) int {
	unit := powers[scale]
	into = into[:len(fields)]
	for i, field := range fields {
		sign := signOf(text.Word(field.Start) ^ asciiZeros)
		start := field.Start - uint32(sign)
		size, head := field.End-start, text.Word(start)^asciiZeros
		digits := min(uint32(bits.TrailingZeros64(nonDigits(head)))/8, size)
		if digits == 0 || start > field.End {
			return i
		}
		value := eightDigits(alignRight(head, digits)) * unit
		if digits < size {
			places := size - digits - 1
			fraction := (text.Word(start+digits+1) ^ asciiZeros) & firstBytes[places%16]
			if byte(text.Word(start+digits)) != '.' || places > scale || nonDigits(fraction) != 0 {
				return i
			}
			value += eightDigits(alignRight(fraction, scale))
		}
		into[i] = int64(value) ^ sign - sign
	}
	return len(fields)
}
