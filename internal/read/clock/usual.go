package clock

import (
	"encoding/binary"
	"fmt"
	"time"

	"unskew/internal/value/scan"
)

// Nearly all times are written in one of two ways, which readUsual reads a word
// at a time. It accepts nothing that parse would refuse or read otherwise.
const (
	usualISO = uint32(len("2026-10-10T13:55:36"))
	usualWeb = uint32(len("10/Oct/2026:13:55:36"))
)

func wordOf(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text)) }

// A shape has the least and the greatest byte for each place of a word.
type shape struct{ least, headroom uint64 }

const highBits = 0x8080808080808080

func shapeOf(least, greatest string) shape {
	return shape{wordOf(least), ^uint64(highBits) - (wordOf(greatest) - wordOf(least))}
}

// misfits is 0 if a word has the shape, whose least bytes must end in zero bits where they vary.
func (s shape) misfits(word uint64) uint64 {
	above := word ^ s.least
	return (above + s.headroom | above) & highBits
}

var (
	monthShape = shapeOf("0000-00-", "9999-19-")
	dayShape   = shapeOf("00T00:00", "39T29:59")
	clockShape = shapeOf("00:00:00", "29:59:59")
)

// A suffix is what follows the seconds and their fraction.
type suffix struct {
	word   uint64
	size   uint32
	offset int
	valid  bool
}

// readUsual returns a time and its offset, unless it is written in another way or is in doubt.
func (c *Clock) readUsual(text scan.Text, field scan.Span) (t Time, offset int, ok bool) {
	at := field.Start
	if field.End-at < usualISO {
		return t, 0, false
	}
	var day, clock uint64
	isISO := text.Byte(at+10) == 'T' || text.Byte(at+10) == ' '
	if isISO {
		t.month, day, clock = text.Word(at), text.Word(at+8), text.Word(at+11)
		at += usualISO
	} else if field.End-at > usualWeb && text.Byte(at+11) == ':' {
		day, clock = text.Word(at), text.Word(at+12)
		t.month = text.Word(at+7)&(1<<32-1) | monthOf(day>>16&(1<<40-1))
		at += usualWeb
	}
	t.rest = day&0xffff | 'T'<<16 | clock<<24
	if monthShape.misfits(t.month)|dayShape.misfits(t.rest)|clockShape.misfits(clock) != 0 || !t.isSure() {
		return t, 0, false
	}
	if text.Byte(at) == '.' && text.Byte(at+1)-'0' <= 9 {
		at = text.DigitsEnd(at+1, field.End)
	}
	size := field.End - at // huge if the digits have gone on past the field
	if size == 0 || size >= 8 {
		return t, noOffset, size == 0 && isISO
	}
	word := text.Word(at) & (1<<(8*size) - 1)
	if word != c.suffix.word || size != c.suffix.size {
		c.suffix = readSuffix(word, size)
	}
	return t, c.suffix.offset, c.suffix.valid
}

func readSuffix(word uint64, size uint32) suffix {
	c := cursor{rest: binary.LittleEndian.AppendUint64(make([]byte, 0, 8), word)[:size]}
	offset := c.offset()
	return suffix{word, size, offset, c.done()}
}

// monthPlaces is the least number by which the words of the months' names all leave different remainders.
const monthPlaces = 45

// months has, by that remainder, the word of /Oct/ and that of -10- as it stands in a Time.
var months = func() (table [monthPlaces]struct{ name, number uint64 }) {
	for month := time.January; month <= time.December; month++ {
		name := wordOf("/" + month.String()[:3] + "/\x00\x00\x00")
		table[name%monthPlaces].name = name
		table[name%monthPlaces].number = wordOf(fmt.Sprintf("\x00\x00\x00\x00-%02d-", month))
	}
	return table
}()

// monthOf returns 0 for a word that is no month's name.
func monthOf(name uint64) uint64 {
	if month := &months[name%monthPlaces]; month.name == name {
		return month.number
	}
	return 0
}
