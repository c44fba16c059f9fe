package lines

import (
	"bytes"
	"iter"
	"slices"

	"unskew/internal/value/scan"
)

// A Block holds whole lines. The next Read into it overwrites everything.
type Block struct {
	Data   []byte      // the lines, each with an end; scan.Padded
	Lines  []scan.Span // without their ends
	Ends   scan.Mask   // each CR and LF that is part of a line end
	CRLFs  int         // how many lines end in both
	Offset int64       // of Data in the file
	Index  int         // among the Reader's blocks, from 0

	// For a table only.
	Separators scan.Mask // those outside quotes

	// For CSV only.
	HasQuotes bool      // if not, the rest means nothing
	Quotes    scan.Mask // those that open or close a field, or are doubled in it
	Strays    bool      // some other quote is text
	Folded    bool      // a quoted field holds a line break

	marked    bool
	positions []uint32
	controls  scan.Mask
}

// Height returns the number of lines that an editor would show.
func (b *Block) Height() int {
	if b.Folded {
		return Breaks(b.Data)
	}
	return len(b.Lines)
}

// Line returns the text of a line.
func (b *Block) Line(i int) []byte { return b.Lines[i].In(b.Data) }

// Fields yields the fields of a table's line, as they are written.
func (b *Block) Fields(line scan.Span) iter.Seq[scan.Span] {
	return func(yield func(scan.Span) bool) {
		for start := line.Start; start <= line.End; {
			end := uint32(b.Separators.NextBefore(int(start), int(line.End)))
			if !yield(scan.Span{Start: start, End: end}) {
				return
			}
			start = end + 1
		}
	}
}

// HasControls reports whether a byte below limit is neither a line end nor
// marked in a mask, such as that of the separators.
func (b *Block) HasControls(limit byte, besides scan.Mask) bool {
	b.controls = b.controls.Below(b.Data, limit)
	ends, besides, found := b.Ends[:len(b.controls)], besides[:len(b.controls)], uint64(0)
	for i, controls := range b.controls {
		found |= controls &^ (ends[i] | besides[i])
	}
	return found != 0
}

// mark finds the line ends and the separators. Quotes are looked for only if
// HasQuotes is set.
func (b *Block) mark(dialect Dialect) {
	b.Ends = b.Ends.Match(b.Data, '\n', '\r')
	if dialect.Separator != 0 {
		b.Separators = b.Separators.Match(b.Data, dialect.Separator, dialect.Separator)
	}
	if b.HasQuotes {
		b.hideQuoted(dialect)
	}
	b.marked = true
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
	b.Data = scan.Padded(b.Data[:size])
	if !b.marked {
		return
	}
	b.Ends = b.Ends.Truncate(size)
	if dialect.Separator != 0 {
		b.Separators = b.Separators.Truncate(size)
	}
	if b.HasQuotes {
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
		b.Lines, b.CRLFs = lines, 0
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
	b.Lines, b.CRLFs = lines[:n], len(ends)-n
}
