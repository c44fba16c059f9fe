// Package shuffle takes the rows of a join from mappers to reducers.
//
// Hadoop pays for each line and hardly for its length, so a line holds many packed
// rows for one reducer, and Hadoop sorts none of them. Its key is a letter and a
// salt that aims it. The letter makes the side that is held arrive first.
package shuffle

import (
	"bytes"
	"math/bits"

	"unskew/internal/value/scan"
)

// The letters, in the order in which their lines reach a reducer.
const (
	heldRows    = 'a'
	probingRows = 'b'
	sightings   = 'c' // for reducer 0: a digit for each Grid, with a bit for each side that a mapper had rows of
)

// escape stands before a byte that would end the line, or before itself. That byte
// then has flip added. No UTF-8 has it, and few rows are of that size.
const escape, flip = 0xfd, 1

type escaper struct{ breaks, escapes scan.Mask }

// append takes bytes that are scan.Padded.
func (e *escaper) append(dst, packed []byte) []byte {
	e.breaks, e.escapes = e.breaks.Match(packed, '\n', '\r'), e.escapes.Match(packed, escape, escape)
	dst, start := scan.Room(dst, len(packed)), 0
	for word, breaks := range e.breaks {
		for marks := breaks | e.escapes[word]; marks != 0; marks &= marks - 1 {
			at := word*64 + bits.TrailingZeros64(marks)
			dst = scan.Append(dst, packed, scan.Span{Start: uint32(start), End: uint32(at)})
			dst, start = append(dst, escape, packed[at]+flip), at+1
		}
	}
	return append(dst, packed[start:]...)
}

// appendUnescaped undoes an escaper. The result is scan.Padded.
func appendUnescaped(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, escape)
		if at < 0 || at == len(text)-1 {
			return scan.Padded(append(dst, text...))
		}
		dst, text = append(append(dst, text[:at]...), text[at+1]-flip), text[at+2:]
	}
}
