package record

import (
	"bytes"
	"fmt"
	"slices"

	"unskew/internal/lines"
	"unskew/internal/scan"
)

// findDelimitedFields parts the lines of TSV or CSV.
func (p *Parser) findDelimitedFields() {
	block, layout := p.block, p.layout
	if block.Folded {
		p.checkFolded()
	}
	if layout.Sheet && bytes.IndexByte(block.Data, '"') >= 0 {
		p.checkSheet()
	}
	if layout.Unsure {
		p.checkSameAsText()
	}
	p.noteControls(block.Separators)
	p.spare = p.spare[:len(block.Separators)]
	for i := range p.spare {
		p.spare[i] = block.Separators[i] | block.Ends[i]
	}
	p.positions = p.spare.Positions(p.positions)

	// Stops is where each field ends, from the current line's first on.
	stops, fewest := p.positions, p.fewestFields()
	usual := max(layout.Width, fewest) // so that most lines need no search for their end
	for i, line := range block.Lines {
		if stops[0] < line.Start { // the LF of a CRLF
			stops = stops[1:]
		}
		n := usual
		if n > len(stops) || stops[n-1] != line.End {
			n = 1 + slices.Index(stops, line.End)
		}
		fields := stops[:n]
		stops = stops[n:]
		if n != usual || n != layout.Width && layout.Width > 0 || line.Len() < n {
			if !p.admit(i, fields, fewest) {
				continue
			}
			usual = n
		}
		for field, place := range layout.Columns {
			start := line.Start
			if place > 0 {
				start = fields[place-1] + 1
			}
			p.columns[field][i] = scan.Span{Start: start, End: fields[place]}
		}
		if len(layout.Columns) == 0 && !p.dropped[i] {
			p.addWords(i, fields)
		}
	}
	if layout.Trim {
		for _, column := range p.columns {
			for line, field := range column {
				column[line] = trimSpaces(block.Data, field)
			}
		}
	}
	if layout.Quoted && (block.Strays || block.Quotes.Next(0) >= 0) {
		p.unquoteColumns()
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
	layout, text, n := p.layout, p.text(i), len(stops)
	onlySeparators, onlySpaces := len(text) < n, len(bytes.TrimSpace(text)) == 0
	switch {
	case len(text) == 0, onlySpaces && n < max(layout.Width, fewest):
		p.blank(i)
	case onlySeparators && (layout.Width > 0 || layout.Quoted || layout.Sheet || layout.Found && onlySpaces):
		p.blank(i)
	case layout.Width > 0 && n != layout.Width && !p.isPadded(stops):
		p.reject(i, func() *lines.Fault { return p.widthFault(i, n) })
	case n == 1 && layout.Found:
		p.reject(i, func() *lines.Fault {
			return &lines.Fault{Cause: fmt.Sprintf("%s has no %q, which parts the fields of the file's first rows", lines.Quote(text), layout.Separator),
				Cure: "say how fields are parted with --format, or fix the record"}
		})
	case n < fewest:
		p.reject(i, func() *lines.Fault { return p.missingField(i, p.fields[slices.Index(layout.Columns, fewest-1)]) })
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

func (p *Parser) widthFault(line, fields int) *lines.Fault {
	fault := &lines.Fault{Cause: fmt.Sprintf("%s has %d field(s) where the file has %d", lines.Quote(p.text(line)), fields, p.layout.Width),
		Cure: fixRecord, Stray: true}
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
		text := p.text(i)
		if len(bytes.TrimSpace(text)) > 0 && (bytes.IndexByte(text, '\t') < 0 || !sameAsText(text, last)) {
			p.refuse(i, askForFormat(0, text, '\t'))
			return
		}
	}
}

// addWords makes a key of each field of a line.
func (p *Parser) addWords(line int, stops []uint32) {
	start, before := p.block.Lines[line].Start, len(p.keys)
	for _, end := range stops {
		word := scan.Span{Start: start, End: end}
		if p.layout.Trim {
			word = trimSpaces(p.data, word)
		}
		if p.layout.Quoted && !p.unquoteField(line, &word) {
			p.keys = p.keys[:before]
			return
		}
		p.keys, start = append(p.keys, word), end+1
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
