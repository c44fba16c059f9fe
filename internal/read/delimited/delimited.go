// Package delimited finds the fields of TSV and CSV.
package delimited

import (
	"bytes"
	"fmt"
	"slices"

	"unskew/internal/message"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// A Parser keeps its memory from one block to the next.
type Parser struct {
	layout *layout.Layout
	block  *lines.Block
	batch  *record.Batch

	mask  scan.Mask
	stops []uint32 // where each field ends; also the LF of each CRLF
	words []scan.Span
}

// Parse fills a batch that has a row for each line of a block.
func (p *Parser) Parse(layout *layout.Layout, block *lines.Block, b *record.Batch) {
	p.layout, p.block, p.batch = layout, block, b
	b.Controls, b.Delimited = block.HasControls(key.Limit, block.Separators), true
	p.findStops()
	if block.Folded {
		p.checkFolded()
	}
	if layout.Sheet && bytes.IndexByte(block.Data, '"') >= 0 {
		p.checkSheet()
	}
	if layout.Unsure {
		p.checkSameAsText()
	}
	if b.Spec.Words() {
		p.findWords()
		return
	}
	if stride, regular := p.stopsPerLine(); regular {
		p.takeColumns(stride)
	} else {
		p.takeRows()
	}
	if layout.Trim {
		for _, column := range b.Columns {
			for line, field := range column {
				column[line] = trimSpaces(block.Data, field)
			}
		}
	}
	if block.HasQuotes {
		p.unquoteColumns()
	}
}

func (p *Parser) findStops() {
	p.mask = append(p.mask[:0], p.block.Ends...)
	for i, separators := range p.block.Separators[:len(p.mask)] {
		p.mask[i] |= separators
	}
	p.stops = p.mask.Positions(p.stops)
}

// stopsPerLine reports whether every line is a record with the same number of
// stops, as is so in nearly all blocks. A column is then every so many stops.
func (p *Parser) stopsPerLine() (stride int, regular bool) {
	lines, stops := p.block.Lines, p.stops
	stride = len(stops) / len(lines)
	width := stride
	if p.block.CRLFs > 0 {
		width--
	}
	switch {
	case stride*len(lines) != len(stops), p.block.CRLFs%len(lines) != 0:
		return 0, false
	case width < p.fewestFields(), p.layout.Width > 0 && width != p.layout.Width:
		return 0, false
	}
	last := width - 1
	for _, line := range lines {
		if stops[last] != line.End || line.Len() < width { // the second holds nothing but delimiters
			return 0, false
		}
		last += stride
	}
	return stride, true
}

func (p *Parser) takeColumns(stride int) {
	lines := p.block.Lines
	for i, place := range p.layout.Columns {
		column, stops := p.batch.Columns[i][:len(lines)], p.stops
		if place == 0 {
			for row, line := range lines {
				column[row] = scan.Span{Start: line.Start, End: stops[row*stride]}
			}
			continue
		}
		at := place - 1
		for row := range column {
			column[row] = scan.Span{End: stops[at+1], Start: stops[at] + 1}
			at += stride
		}
	}
}

// records yields the index and the stops of each line that is a record.
func (p *Parser) records(yield func(int, []uint32) bool) {
	stops, fewest := p.stops, p.fewestFields()
	usual := max(p.layout.Width, fewest) // so that most lines need no search for their end
	for i, line := range p.block.Lines {
		if stops[0] < line.Start { // the LF of a CRLF
			stops = stops[1:]
		}
		n := usual
		if n > len(stops) || stops[n-1] != line.End {
			n = 1 + slices.Index(stops, line.End)
		}
		own := stops[:n]
		stops = stops[n:]
		ordinary := n == usual && (n == p.layout.Width || p.layout.Width == 0) && line.Len() >= n
		if ordinary || p.admit(i, own, fewest) {
			usual = n
			if !yield(i, own) {
				return
			}
		}
	}
}

func (p *Parser) takeRows() {
	for row, stops := range p.records {
		for column, place := range p.layout.Columns {
			start := p.block.Lines[row].Start
			if place > 0 {
				start = stops[place-1] + 1
			}
			p.batch.Columns[column][row] = scan.Span{Start: start, End: stops[place]}
		}
	}
}

// findWords makes a row of each field.
func (p *Parser) findWords() {
	p.words = p.batch.Columns[0][:0]
	for line, stops := range p.records {
		if !p.batch.Dropped(line) {
			p.addWords(line, stops)
		}
	}
	p.batch.Columns[0] = p.words
}

func (p *Parser) blank(line int) {
	if p.batch.Blank(line) && p.batch.Spec.Words() {
		p.words = append(p.words, scan.Span{})
	}
}

// fewestFields returns how many fields a record needs.
func (p *Parser) fewestFields() int {
	fewest := 1
	if p.layout.Found {
		fewest = 2
	}
	for _, column := range p.layout.Columns {
		fewest = max(fewest, column+1)
	}
	return fewest
}

// admit looks closely at a line whose fields end at stops, and reports whether
// it is a record.
func (p *Parser) admit(i int, stops []uint32, fewest int) bool {
	layout, text, n := p.layout, p.block.Line(i), len(stops)
	onlySeparators, onlySpaces := len(text) < n, len(bytes.TrimSpace(text)) == 0
	switch {
	case len(text) == 0, onlySpaces && n < max(layout.Width, fewest):
		p.blank(i)
	case onlySeparators && (layout.Width > 0 || layout.Quoted || layout.Sheet || layout.Found && onlySpaces):
		p.blank(i)
	case layout.Width > 0 && n != layout.Width && !p.isPadded(stops):
		p.batch.Reject(i, func() *message.Fault { return p.widthFault(i, n) })
	case n == 1 && layout.Found:
		p.batch.Reject(i, func() *message.Fault {
			return &message.Fault{Cause: fmt.Sprintf("%s has no %q, which parts the fields of the file's first rows", message.Quote(text), layout.Separator),
				Cure: "say how fields are parted with --format, or fix the record"}
		})
	case n < fewest:
		p.batch.Reject(i, func() *message.Fault {
			return record.NoField(p.batch.Spec.Columns[slices.Index(layout.Columns, fewest-1)].Field, text)
		})
	default:
		return true
	}
	return false
}

// isPadded reports whether a row differs from its header only as the file's
// first rows do: by empty fields at the end of one of the two.
func (p *Parser) isPadded(stops []uint32) bool {
	n, names := len(stops), p.layout.Width
	return n == p.layout.RowWidth && (n < names || int(stops[n-1]-stops[names-1]) == n-names)
}

func (p *Parser) widthFault(line, fields int) *message.Fault {
	fault := &message.Fault{Cause: fmt.Sprintf("%s has %d field(s) where the file has %d", message.Quote(p.block.Line(line)), fields, p.layout.Width),
		Cure: record.FixIt, Stray: true}
	switch {
	case p.layout.Width == 1 && p.layout.Names != nil:
		fault.Cure, fault.Stray = "check --delimiter; if the file starts with a title, give a column by its name in --key", false
	case fields > p.layout.Width:
		fault.Cure, fault.Stray = "check --delimiter, and that each field which holds the delimiter is quoted", false
	}
	return p.explainQuotes(line, fault)
}

// checkSameAsText refuses a row that TSV and text would read differently.
func (p *Parser) checkSameAsText() {
	last := slices.Max(p.layout.Columns)
	for i := range p.block.Lines {
		text := p.block.Line(i)
		if len(bytes.TrimSpace(text)) > 0 && (bytes.IndexByte(text, '\t') < 0 || !layout.SameAsText(text, last)) {
			p.batch.Refuse(i, layout.AskForFormat(0, text, '\t'))
			return
		}
	}
}

// addWords makes a row of each field of a line.
func (p *Parser) addWords(line int, stops []uint32) {
	start, before := p.block.Lines[line].Start, len(p.words)
	for _, end := range stops {
		word := scan.Span{Start: start, End: end}
		if p.layout.Trim {
			word = trimSpaces(p.block.Data, word)
		}
		if p.block.HasQuotes && !p.unquoteField(line, &word) {
			p.words = p.words[:before]
			return
		}
		p.words, start = append(p.words, word), end+1
	}
}

func trimSpaces(data []byte, field scan.Span) scan.Span {
	for field.Start < field.End && data[field.Start] == ' ' {
		field.Start++
	}
	for field.Start < field.End && data[field.End-1] == ' ' {
		field.End--
	}
	return field
}
