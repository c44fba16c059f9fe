package decimal

import (
	"math/bits"
	"slices"

	"unskew/internal/value/scan"
)

// AppendPlain adds the numbers that fields spell, up to the first that needs
// Parse, and returns how many it has added. It takes the commonest numbers, like
// -123.45, of up to 18 digits. Data must be scan.Padded.
func (c *Column) AppendPlain(data []byte, fields []scan.Span) int {
	for done := 0; done < len(fields); {
		// Where a few in a row are plain, the next are likely to be.
		for _, field := range fields[done:min(done+singly, len(fields))] {
			whole, scale, ok := parsePlain(scan.TextOf(data), field)
			if !ok {
				return done
			}
			c.appendScaled(whole, scale)
			done++
		}
		if len(c.wide) == 0 {
			before := len(c.ints)
			c.ints = slices.Grow(c.ints, len(fields)-done)
			n := parseVectors(c.ints[before:cap(c.ints)], data, fields[done:], uint32(c.scale))
			c.ints, done = c.ints[:before+n], done+n
			c.fillPresent()
		}
	}
	return len(fields)
}

// singly is how many numbers are read one by one before vectors are tried.
const singly = 8

// wordDigits is how many digits are converted at a time.
const wordDigits = 8

// firstBytes masks that many bytes at the start of a word.
var firstBytes = func() (masks [wordDigits + 1]uint64) {
	for size := range masks {
		masks[size] = 1<<(8*size) - 1
	}
	return masks
}()

// parsePlain reads one number, if it is plain.
func parsePlain(text scan.Text, field scan.Span) (whole int64, scale int32, ok bool) {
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
	ok = point > start && end == field.End && point-start+places <= maxNarrowScale
	return (int64(value) ^ sign) - sign, int32(places), ok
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
