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
//
// Each loop below converts eight digits at a time, with no branch on any digit.
func (c *Column) AppendPlain(data []byte, fields []scan.Span) int {
	if len(c.wide) > 0 || c.scale > wordDigits {
		return 0
	}
	before, text := len(c.ints), scan.TextOf(data)
	c.ints = slices.Grow(c.ints, len(fields))
	into := c.ints[before : before+len(fields)]
	done := 0
	if c.scale == 0 {
		done = parseWhole(into, text, fields)
	} else if c.scale < wordDigits {
		done = parseFixed(into, text, fields, uint(c.scale))
	}
	done += parseVaried(into[done:], text, fields[done:], uint32(c.scale))
	c.ints = c.ints[:before+done]
	c.fillPresent()
	return done
}

const (
	wordDigits = 8
	// The sign and the point, after an exclusive or with asciiZeros.
	minus = '-' ^ '0'
	point = '.' ^ '0'
)

// nonDigits sets the high bit of each byte that is not from 0 to 9.
func nonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// alignRight moves the first size bytes of a word, from 1 to 8, to its end.
func alignRight(word uint64, size uint32) uint64 { return word << ((64 - 8*size) & 63) }

// signOf returns all ones if a word starts with a minus, and else 0.
func signOf(word uint64) int64 { return (int64(byte(word)^minus) - 1) >> 63 }

// parseWhole reads numbers of one word with no sign and no point.
func parseWhole(into []int64, text scan.Text, fields []scan.Span) int {
	into = into[:len(fields)]
	for i, field := range fields {
		size := field.End - field.Start
		word := alignRight(text.Word(field.Start)^asciiZeros, size)
		if size-1 >= wordDigits || nonDigits(word) != 0 {
			return i
		}
		into[i] = int64(eightDigits(word))
	}
	return len(fields)
}

// parseFixed reads numbers of one word that all have the same number of places.
func parseFixed(into []int64, text scan.Text, fields []scan.Span, places uint) int {
	at := 8 * (wordDigits - 1 - places) & 63
	pointByte, wholeBytes := uint64(0xff)<<at, uint64(1)<<at-1
	into = into[:len(fields)]
	for i, field := range fields {
		size, word := field.End-field.Start, text.Word(field.Start)^asciiZeros
		sign := signOf(word)
		word = alignRight(word^uint64(sign)&minus, size) ^ pointByte&(point*0x0101010101010101)
		if size-1 >= wordDigits || nonDigits(word)|word&pointByte != 0 {
			return i
		}
		word += word & wholeBytes * 0xff // moves the whole part up by a byte, over the point
		into[i] = int64(eightDigits(word)) ^ sign - sign
	}
	return len(fields)
}

// firstBytes masks that many bytes at the start of a word.
var firstBytes = func() (masks [16]uint64) {
	for size := range masks {
		masks[size] = 1<<(8*size) - 1
	}
	return masks
}()

// parseVaried reads a word for the whole part and a word for the fraction.
func parseVaried(into []int64, text scan.Text, fields []scan.Span, scale uint32) int {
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
