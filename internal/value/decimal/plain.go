package decimal

import (
	"math/bits"
	"slices"

	"unskew/internal/value/scan"
)

// AppendPlain adds the numbers that fields spell, up to the first that needs
// Parse, and returns how many it has added. It takes the commonest numbers, like
// -123.45, with no more places than c has already, and no more than 18 digits at
// that scale. Data must be scan.Padded.
func (c *Column) AppendPlain(data []byte, fields []scan.Span) int {
	if len(c.wide) > 0 {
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

// wordDigits is how many digits are converted at a time.
const wordDigits = 8

// firstBytes masks that many bytes at the start of a word.
var firstBytes = func() (masks [wordDigits + 1]uint64) {
	for size := range masks {
		masks[size] = 1<<(8*size) - 1
	}
	return masks
}()

// parseEach reads numbers one by one, up to the first that is not plain.
func parseEach(into []int64, text scan.Text, fields []scan.Span, scale uint32) int {
	into = into[:len(fields)]
	for i, field := range fields {
		start, sign := field.Start, int64(0)
		if field.Len() > 1 && text.Byte(start) == '-' {
			start, sign = start+1, -1
		}
		value, point := readDigits(0, text, start, field.End)
		end, places := point, uint32(0)
		if point < field.End && text.Byte(point) == '.' {
			value, end = readDigits(value, text, point+1, field.End)
			places = end - point - 1
		}
		if point == start || end != field.End || places > scale || point-start+scale > maxNarrowScale {
			return i
		}
		into[i] = (int64(value*powers[scale-places]) ^ sign) - sign
	}
	return len(fields)
}

// readDigits appends to value the digits from start on, a word at a time, and
// returns where they end. Too many wrap around.
func readDigits(value uint64, text scan.Text, start, limit uint32) (_ uint64, end uint32) {
	for start < limit {
		word := text.Word(start)
		digits := min(uint32(bits.TrailingZeros64(scan.NonDigits(word)))/8, limit-start)
		value = value*powers[digits] + eightDigits((word^asciiZeros)<<(64-8*digits))
		start += digits
		if digits < wordDigits {
			break
		}
	}
	return value, start
}
