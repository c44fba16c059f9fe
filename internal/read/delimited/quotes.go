package delimited

import (
	"bytes"
	"fmt"
	"slices"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/value/scan"
)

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
	for _, column := range p.batch.Columns {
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
		if p.block.Strays && p.batch.Spec.Spaces == job.AskAboutSpaces && lines.IsQuoted(bytes.TrimSpace(text)) {
			p.batch.Refuse(line, layout.SpacesFault(0, p.block.Line(line)))
		}
		return true
	}
	rewritten, ok := lines.Unquote(p.batch.Data, text, p.layout.Backslashes)
	if !ok {
		p.rejectQuoted(line, text)
		return false
	}
	*field = p.batch.Rewrite(rewritten)
	return true
}

// rejectQuoted rejects a line with a field that goes on after its closing quote.
func (p *Parser) rejectQuoted(line int, field []byte) {
	if p.batch.Spec.Spaces == job.AskAboutSpaces && lines.IsQuoted(bytes.TrimSpace(field)) {
		p.batch.Refuse(line, &message.Fault{Cause: "the field " + message.Quote(field) + " has spaces after its closing quote", Cure: "pass --trim"})
		return
	}
	p.batch.Reject(line, func() *message.Fault {
		return p.explainQuotes(line, &message.Fault{Cause: "the field " + message.Quote(field) + " goes on after its closing quote",
			Cure: "double the quotes inside a field", Stray: true})
	})
}

// checkFolded rejects each row of several lines that has a broken field, whether
// or not the job uses it: one unclosed quote has swallowed the rows after it.
func (p *Parser) checkFolded() {
	for i, line := range p.block.Lines {
		if !bytes.ContainsAny(line.In(p.block.Data), "\r\n") {
			continue
		}
		for field := range p.block.Fields(line) {
			text := bytes.Trim(field.In(p.block.Data), " ")
			if _, ok := lines.Unquote(nil, text, p.layout.Backslashes); !ok && bytes.ContainsAny(text, "\r\n") {
				p.rejectQuoted(i, text)
				break
			}
		}
	}
}

// BackslashCure is the cure for CSV whose quotes are escaped with backslashes.
const BackslashCure = `its quotes have backslash escapes (\"), as in Spark's CSV, so pass --backslash-escapes`

// explainQuotes gives the fault of a CSV line a better cure, if its quotes suggest one.
func (p *Parser) explainQuotes(line int, fault *message.Fault) *message.Fault {
	text, layout := p.block.Line(line), p.layout
	switch height := 1 + lines.Breaks(text); {
	case layout.Format != job.CSV:
	case !layout.Backslashes && bytes.Contains(text, []byte(`\"`)):
		return &message.Fault{Cause: fault.Cause, Cure: BackslashCure}
	case p.batch.Spec.Spaces == job.AskAboutSpaces && bytes.Contains(text, []byte{layout.Separator, ' ', '"'}):
		return &message.Fault{Cause: fault.Cause, Cure: "if the spaces before its quotes do not count, pass --trim"}
	case height > 1:
		return &message.Fault{Cause: fmt.Sprintf("%s, and a quote joins its %d lines", fault.Cause, height), Cure: "close that quote where its field ends"}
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
		for field := range p.block.Fields(line) {
			if text := field.In(data); len(text) > 0 && text[0] == '"' && p.quotesMatter(column, text) {
				p.batch.Refuse(i, &message.Fault{Cause: "the field " + message.Quote(text) + " starts with a quote, which a spreadsheet would have added",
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
	used := p.batch.Spec.Words() || slices.Contains(p.layout.Columns, column)
	return used && lines.IsQuoted(field)
}
