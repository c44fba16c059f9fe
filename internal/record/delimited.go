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
	separators := block.Separators
	if layout.Format == TSV {
		p.mask = p.mask.Match(block.Data, layout.Delimiter, layout.Delimiter)
		separators = p.mask
	}
	p.noteControls(separators)
	p.spare = p.spare[:len(separators)]
	for i := range p.spare {
		p.spare[i] = separators[i] | block.Ends[i]
	}
	p.positions = p.spare.Positions(p.positions)

	// Stops is where each field ends, from the current line's first on.
	stops, width, fewest := p.positions, layout.Width, 1
	if len(layout.Columns) > 0 {
		fewest = slices.Max(layout.Columns) + 1
	}
	usual := max(width, fewest) // so that most lines need no search for their end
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
		if n != usual || n != width && width > 0 || line.Len() < n || line.Len() == len(layout.Header) {
			if !p.admit(i, n, fewest) {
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
		if len(layout.Columns) == 0 {
			p.addWords(i, fields)
		}
	}
	if layout.Format == CSV && block.Quotes.Next(0) >= 0 {
		p.unquoteColumns()
	}
}

// admit looks closely at a line of n fields, and reports whether it is a record.
func (p *Parser) admit(i, n, fewest int) bool {
	layout, text := p.layout, p.block.Lines[i].In(p.data)
	switch {
	case len(text) == 0, layout.Width > 0 && len(text) < n, layout.Width > 1 && n == 1 && len(bytes.TrimSpace(text)) == 0:
		p.blank(i)
	case layout.Width > 0 && n != layout.Width:
		p.reject(i, func() *lines.Fault {
			return &lines.Fault{Cause: fmt.Sprintf("%s has %d field(s) where the file has %d", lines.Quote(text), n, layout.Width), Cure: fixRecord}
		})
	case n < fewest && len(bytes.TrimSpace(text)) == 0:
		p.blank(i)
	case n < fewest:
		p.reject(i, func() *lines.Fault { return p.missingField(i, p.fields[slices.Index(layout.Columns, fewest-1)]) })
	case n > 1 && bytes.Equal(text, layout.Header):
		p.reject(i, func() *lines.Fault {
			return &lines.Fault{Cause: "the header comes again, as when files are joined", Cure: "name the files one by one, or " + fixRecord}
		})
	default:
		return true
	}
	return false
}

// addWords makes a key of each field of a line.
func (p *Parser) addWords(line int, stops []uint32) {
	start, before := p.block.Lines[line].Start, len(p.keys)
	for _, end := range stops {
		word := scan.Span{Start: start, End: end}
		if p.layout.Format == CSV && !p.unquoteField(line, &word) {
			p.keys = p.keys[:before]
			return
		}
		p.keys, start = append(p.keys, word), end+1
	}
}

func (p *Parser) unquoteColumns() {
	data, quotes := p.block.Data, p.block.Quotes
	for _, column := range p.columns {
		for line := range column {
			field := &column[line]
			if size := field.End - field.Start; size == 0 || data[field.Start] != '"' {
				continue
			} else if size < 64 && quotes.Window(field.Start)<<((64-size)&63) == 1<<63|1<<((64-size)&63) {
				field.Start, field.End = field.Start+1, field.End-1
			} else {
				p.unquoteField(line, field)
			}
		}
	}
}

// unquoteField replaces a quoted field by its contents, or rejects its line.
func (p *Parser) unquoteField(line int, field *scan.Span) bool {
	text := field.In(p.block.Data)
	if len(text) == 0 || text[0] != '"' {
		return true
	}
	inner := text[1:max(len(text)-1, 1)]
	quotes := bytes.Count(inner, []byte(`"`))
	switch {
	case text[len(text)-1] != '"' || quotes > 0 && quotes != 2*bytes.Count(inner, []byte(`""`)):
		p.reject(line, func() *lines.Fault {
			return &lines.Fault{Cause: "the field " + lines.Quote(text) + " goes on after its closing quote", Cure: "double the quotes inside a field, or " + fixRecord}
		})
		return false
	case quotes == 0:
		field.Start, field.End = field.Start+1, field.End-1
	default:
		start := uint32(len(p.data))
		p.data = unquote(p.data, text)
		*field = scan.Span{Start: start, End: uint32(len(p.data))}
	}
	return true
}

// unquote appends the contents of a quoted field.
func unquote(dst, field []byte) []byte {
	for rest, more := field[1:len(field)-1], true; more; {
		var part []byte
		if part, rest, more = bytes.Cut(rest, []byte(`""`)); more {
			part = part[:len(part)+1]
		}
		dst = append(dst, part...)
	}
	return dst
}
