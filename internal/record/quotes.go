package record

import (
	"bytes"
	"fmt"

	"unskew/internal/lines"
	"unskew/internal/scan"
)

// unquote appends the contents of a quoted field. It reports false if field is
// not one: if it has no quote at its start, or goes on after the closing one.
func unquote(dst, field []byte, backslashes bool) (_ []byte, ok bool) {
	if len(field) == 0 || field[0] != '"' {
		return dst, false
	}
	for at := 1; at < len(field); at++ {
		c := field[at]
		if at == len(field)-1 {
			return dst, c == '"'
		}
		next := field[at+1]
		switch {
		case c == '"' && next != '"':
			return dst, false
		case c == '"', c == '\\' && backslashes && (next == '"' || next == '\\'):
			c = next
			at++
		}
		dst = append(dst, c)
	}
	return dst, false
}

func isQuoted(field []byte) bool {
	_, ok := unquote(nil, field, false)
	return ok
}

// quotesAtEndsOnly reports whether a short field's first and last bytes are
// quotes, and no others are.
func quotesAtEndsOnly(quotes scan.Mask, field scan.Span) bool {
	size := field.End - field.Start
	return size < 64 && quotes.Window(field.Start)&(1<<size-1) == 1|1<<(size-1) && size > 1
}

// unquoteColumns replaces the quoted fields that the job uses by their contents.
func (p *Parser) unquoteColumns() {
	data, quotes := p.block.Data, p.block.Quotes
	verbatim := !p.layout.Backslashes
	for _, column := range p.columns {
		for line, field := range column {
			switch {
			case field.Len() == 0 || data[field.Start] != '"' && data[field.Start] != ' ':
			case verbatim && quotesAtEndsOnly(quotes, field):
				column[line] = scan.Span{Start: field.Start + 1, End: field.End - 1}
			default:
				p.unquoteField(line, &column[line])
			}
		}
	}
}

// unquoteField replaces a quoted field by its contents, or rejects its line.
func (p *Parser) unquoteField(line int, field *scan.Span) bool {
	text := field.In(p.block.Data)
	if len(text) == 0 || text[0] != '"' {
		if p.block.Strays && p.spec.Spaces == AskAboutSpaces && isQuoted(bytes.TrimSpace(text)) {
			p.refuse(line, spacesFault(0, p.text(line)))
		}
		return true
	}
	start := len(p.data)
	contents, ok := unquote(p.data, text, p.layout.Backslashes)
	if !ok {
		p.rejectQuoted(line, text)
		return false
	}
	p.data = contents
	*field = scan.Span{Start: uint32(start), End: uint32(len(p.data))}
	return true
}

// rejectQuoted rejects a line with a field that goes on after its closing quote.
func (p *Parser) rejectQuoted(line int, field []byte) {
	if p.spec.Spaces == AskAboutSpaces && isQuoted(bytes.TrimSpace(field)) {
		p.refuse(line, &lines.Fault{Cause: "the field " + lines.Quote(field) + " has spaces after its closing quote", Cure: "pass --trim"})
		return
	}
	p.reject(line, func() *lines.Fault {
		return p.explainQuotes(line, &lines.Fault{Cause: "the field " + lines.Quote(field) + " goes on after its closing quote",
			Cure: "double the quotes inside a field", Stray: true})
	})
}

// checkFolded rejects each row of several lines that has a broken field, whether
// or not the job uses it: one unclosed quote has swallowed the rows after it.
func (p *Parser) checkFolded() {
	for i, line := range p.block.Lines {
		if !bytes.ContainsAny(line.In(p.data), "\r\n") {
			continue
		}
		for field := range fieldsOf(p.block, line) {
			text := bytes.Trim(field.In(p.data), " ")
			if _, ok := unquote(nil, text, p.layout.Backslashes); !ok && bytes.ContainsAny(text, "\r\n") {
				p.rejectQuoted(i, text)
				break
			}
		}
	}
}

// BackslashCure is the cure for CSV whose quotes are escaped with backslashes.
const BackslashCure = `its quotes have backslash escapes (\"), as in Spark's CSV, so pass --backslash-escapes`

// explainQuotes gives the fault of a CSV line a better cure, if its quotes suggest one.
func (p *Parser) explainQuotes(line int, fault *lines.Fault) *lines.Fault {
	text, layout := p.text(line), p.layout
	switch height := 1 + lines.Breaks(text); {
	case layout.Format != CSV:
	case !layout.Backslashes && bytes.Contains(text, []byte(`\"`)):
		return &lines.Fault{Cause: fault.Cause, Cure: BackslashCure}
	case p.spec.Spaces == AskAboutSpaces && bytes.Contains(text, []byte{layout.Separator, ' ', '"'}):
		return &lines.Fault{Cause: fault.Cause, Cure: "if the spaces before its quotes do not count, pass --trim"}
	case height > 1:
		return &lines.Fault{Cause: fmt.Sprintf("%s, and a quote joins its %d lines", fault.Cause, height), Cure: "close that quote where its field ends"}
	}
	return fault
}

// checkSheet refuses TSV in which a quote could change a field that the job
// uses, or hide a tab or a line break.
func (p *Parser) checkSheet() {
	data := p.block.Data
	for i, line := range p.block.Lines {
		if bytes.IndexByte(line.In(data), '"') < 0 {
			continue
		}
		column := 0
		for field := range fieldsOf(p.block, line) {
			if text := field.In(data); len(text) > 0 && text[0] == '"' && p.quotesMatter(column, text) {
				p.refuse(i, &lines.Fault{Cause: "the field " + lines.Quote(text) + " starts with a quote, which a spreadsheet would have added",
					Cure: "pass --format csv to take such quotes off, or --format tsv to keep them as text"})
				return
			}
			column++
		}
	}
}

func (p *Parser) quotesMatter(column int, field []byte) bool {
	if unclosed := bytes.Count(field, []byte(`"`))%2 == 1; unclosed {
		return true
	}
	return p.uses(column) && isQuoted(field)
}
