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

	// For a table only.
	Separators scan.Mask // those outside quotes

	// For CSV only.
	Quotes scan.Mask // those that open or close a field, or are doubled in it
	Strays bool      // some other quote is text
	Folded bool      // a quoted field holds a line break

	positions []uint32
}

// Height returns the number of lines that an editor would show.
func (b *Block) Height() int {
	if b.Folded {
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

func (b *Block) truncate(size int, dialect Dialect) {
	b.Data, b.Ends = scan.Padded(b.Data[:size]), b.Ends.Truncate(size)
	if dialect.Separator != 0 {
		b.Separators = b.Separators.Truncate(size)
	}
	if dialect.Quoted {
		b.Quotes = b.Quotes.Truncate(size)
	}
}

// firstTooWide returns where the first line with more than MaxFields starts, or
// -1. That line need not be whole.
func (b *Block) firstTooWide() int {
	for start := 0; len(b.Data)-start >= MaxFields; {
		end := b.Ends.Next(start)
		if end < 0 {
			end = len(b.Data)
		}
		if end-start >= MaxFields && b.Separators.Count(start, end) >= MaxFields {
			return start
		}
		start = end + 1
	}
	return -1
}

// dropBOMs takes a byte order mark off the start of each line that has one.
func (b *Block) dropBOMs() {
	if bytes.IndexByte(b.Data, BOM[0]) < 0 {
		return
	}
	for i, line := range b.Lines {
		if b.Data[line.Start] == BOM[0] && bytes.HasPrefix(line.In(b.Data), []byte(BOM)) {
			b.Lines[i].Start += uint32(len(BOM))
		}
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
