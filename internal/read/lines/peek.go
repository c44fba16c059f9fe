package lines

import (
	"bytes"
	"io"
	"math/bits"

	"unskew/internal/value/scan"
)

// LongestPeek is the most that PeekRowEnd reads.
const LongestPeek = 1 << 20

// PeekRowEnd returns the offset of a row's end in CSV that is read from somewhere
// in its middle, or -1 if it cannot tell one.
//
// A line break is either inside a quoted field or not. It reads on from the first
// in both ways, and a row's end that both agree on is certain. If the field would never
// close in all that it may read, the first break is taken for an end. That is wrong only
// in a field of that size, and Options.EndsAtRow then stops the reader of the split before.
func PeekRowEnd(source io.Reader, dialect Dialect) (int, error) {
	var text bytes.Buffer
	for size := int64(LongestPeek / 64); ; size *= 8 {
		_, err := io.CopyN(&text, source, size-int64(text.Len()))
		if err != nil && err != io.EOF { //nolint:errorlint // Only the bare value means the end.
			return 0, err
		}
		first, common, closes := compareReadings(text.Bytes(), dialect)
		switch {
		case common >= 0:
			return common, nil
		case err == nil && size < LongestPeek:
		case closes:
			return -1, nil
		default:
			return first, nil
		}
	}
}

// compareReadings returns the first line break of text, the first row's end that does not depend on
// whether that is inside quotes, and whether the row would end at all if it is. An offset of -1 means none.
func compareReadings(text []byte, dialect Dialect) (first, common int, closes bool) {
	if first = bytes.IndexAny(text, "\r\n"); first < 0 {
		return -1, -1, false
	}
	endsAfter := func(lead byte) scan.Mask {
		b := Block{Data: scan.Padded(append([]byte{lead}, text[first+1:]...)), HasQuotes: true}
		b.mark(dialect)
		return b.Ends
	}
	outside, inside := endsAfter('\n'), endsAfter('"')
	for word, ends := range inside {
		if both := ends & outside[word]; both != 0 {
			return first, first + word*64 + bits.TrailingZeros64(both), true
		}
	}
	return first, -1, inside.Next(0) >= 0
}
