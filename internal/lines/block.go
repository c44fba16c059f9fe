package lines

import (
	"bytes"
	"slices"

	"unskew/internal/scan"
)

// A Block holds whole lines. The next Read into it overwrites everything.
type Block struct {
	Data   []byte      // the lines, each with an end; scan.Padded
	Lines  []scan.Span // without their ends
	Ends   scan.Mask   // each CR and LF that is part of a line end
	Offset int64       // of Data in the file
	Index  int         // among the Reader's blocks, from 0

	// For CSV only.
	Separators scan.Mask // those outside quotes
	Quotes     scan.Mask // those that open or close a field, or are doubled in it
	quoted     bool
	folded     bool // a quoted field holds a line break

	positions []uint32
}

// Height returns the number of lines that an editor would show.
func (b *Block) Height() int {
	if b.folded {
		return Breaks(b.Data)
	}
	return len(b.Lines)
}

// Breaks counts the line ends in text.
func Breaks(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// after returns where the line starts that follows the CR or LF at end, or 0
// if that depends on a byte yet to be read.
func (b *Block) after(end int) int {
	switch {
	case b.Data[end] == '\n':
		return end + 1
	case end+1 == len(b.Data):
		return 0
	case b.Data[end+1] == '\n':
		return end + 2
	}
	return end + 1
}

func (b *Block) truncate(size int) {
	b.Data, b.Ends = scan.Padded(b.Data[:size]), b.Ends.Truncate(size)
	if b.quoted {
		b.Separators, b.Quotes = b.Separators.Truncate(size), b.Quotes.Truncate(size)
	}
}

func (b *Block) findLines() {
	b.positions = b.Ends.Positions(b.positions)
	data, ends := b.Data, b.positions
	lines := slices.Grow(b.Lines[:0], len(ends))[:len(ends)]
	start := uint32(0)
	if bytes.IndexByte(data, '\r') < 0 {
		for i, end := range ends {
			lines[i] = scan.Span{Start: start, End: end}
			start = end + 1
		}
		b.Lines = lines
		return
	}
	n := 0
	for _, end := range ends {
		if end > 0 && data[end] == '\n' && data[end-1] == '\r' {
			start = end + 1
			continue
		}
		lines[n] = scan.Span{Start: start, End: end}
		n, start = n+1, end+1
	}
	b.Lines = lines[:n]
}

// hideQuoted takes the bytes inside quoted fields out of Ends and Separators.
// A quote opens a field only at its start; elsewhere, as in 5" disk, it is text.
func (b *Block) hideQuoted(separator byte) {
	b.Separators = b.Separators.Match(b.Data, separator, separator)
	b.Quotes = b.Quotes.Match(b.Data, '"', '"')
	ends, separators := b.Ends[:len(b.Quotes)], b.Separators[:len(b.Quotes)]
	var open, folded uint64 // open is all ones while a field is open
	mayOpen := uint64(1)
	for i, quotes := range b.Quotes {
		var inside, stops uint64
		for {
			inside = runningParity(quotes) ^ open
			stops = ends[i] | separators[i] | quotes&^inside
			stray := quotes & inside &^ (stops<<1 | mayOpen)
			if stray == 0 {
				break
			}
			quotes &^= stray & -stray
		}
		folded |= ends[i] & inside
		b.Quotes[i], ends[i], separators[i] = quotes, ends[i]&^inside, separators[i]&^inside
		open, mayOpen = uint64(int64(inside)>>63), stops>>63
	}
	b.folded = folded != 0
}

// runningParity sets each bit that has an odd number of bits at or below it.
func runningParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
