// Package jsonl finds the fields of JSON lines, and checks their syntax, without building any value.
package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/value/scan"
)

// A Parser keeps its memory from one block to the next, for batches of one Spec.
type Parser struct {
	block  *lines.Block
	batch  *record.Batch
	walker *walker
}

// Parse fills a batch that has a row for each line of a block. A string gives its
// text, a number, true or false the way it is written, and null or no field nothing.
func (p *Parser) Parse(block *lines.Block, b *record.Batch) {
	p.block, p.batch = block, b
	if p.walker == nil {
		p.walker = newWalker(b.Spec.Columns)
	}
	w, data, columns := p.walker, block.Data, b.Spec.Columns
	w.start(data)
	present, example := make([]bool, len(columns)), -1
	for i, line := range p.block.Lines {
		if !w.walk(line) || !w.fitsPaths(line) {
			p.reject(i)
			continue
		}
		if example < 0 {
			example = i
		}
		for field, text := range w.found {
			present[field] = present[field] || text.End > 0
			if first := data[text.Start]; first > '9' || first == '"' || text.End == 0 { // all but a number
				text = p.textOf(i, field, text)
			}
			b.Columns[field][i] = text
		}
	}
	if example >= 0 {
		b.Tally.Absent = record.NewAbsence(columns, present, p.block.Lines[example].Start, p.block.Line(example))
	}
}

// textOf returns the text of a value as it is written in a line, or rejects the line.
func (p *Parser) textOf(line, column int, value scan.Span) scan.Span {
	b, data := p.batch, p.block.Data
	switch first := data[value.Start]; {
	case value.End == 0:
		if p.walker.otherCase != nil {
			name := p.walker.otherCase
			b.RejectField(line, column, func() *message.Fault { return otherCaseFault(b.Spec.Columns[column].Field, name) })
		}
	case first == '"':
		text := scan.Span{Start: value.Start + 1, End: value.End - 1}
		if !p.walker.escapes || bytes.IndexByte(text.In(data), '\\') < 0 {
			return text
		}
		b.Controls = true
		b.Data = append(b.Data, '"') // for IsString
		return b.Rewrite(unescape(b.Data, text.In(data)))
	case (first == '{' || first == '[') && b.Spec.Nested:
		b.Controls = true // a tab may stand inside
		return value
	case first == '{' || first == '[':
		b.RejectField(line, column, func() *message.Fault { return nestedFault(b.Spec.Columns[column].Field, value.In(data)) })
	case first != 'n':
		return value
	}
	return scan.Span{}
}

func nestedFault(field job.Field, value []byte) *message.Fault {
	return &message.Fault{Cause: fmt.Sprintf("field %s is %s, not a single value", field, message.Quote(value)),
		Cure: fmt.Sprintf("name something inside it, as in %s.name or %[1]s.1", field)}
}

// reject deals with a line that is no record.
func (p *Parser) reject(line int) {
	text := bytes.TrimSpace(p.block.Line(line))
	if len(text) == 0 {
		p.batch.Blank(line)
		return
	}
	p.batch.Reject(line, func() *message.Fault {
		switch {
		case p.walker.tooDeep:
			return &message.Fault{Cause: fmt.Sprintf("the JSON is nested past the limit of %d levels", maxDepth), Cure: record.FixIt, Stray: true}
		case bytes.HasPrefix(text, []byte("[{")):
			return ArrayFault(0)
		case json.Valid(text):
			return &message.Fault{Cause: message.Quote(text) + " is JSON, but no object", Cure: record.FixIt, Stray: true}
		}
		joined := bytes.Contains(text, []byte("}{")) || len(text) == 1 // records on one line, or one on many
		return &message.Fault{Cause: message.Quote(text) + " is not one whole JSON value", Cure: OneRecordALine, Stray: !joined}
	})
}

// OneRecordALine is the cure for JSON that is laid out otherwise.
const OneRecordALine = "put each record on a line of its own (jq -c does)"

// TakesArrays reports whether a path starts with a place in an array, so that a record may be one.
func TakesArrays(spec *record.Spec) bool { return newWalker(spec.Columns).takesArrays() }

// ArrayFault refuses an array of records.
func ArrayFault(at int) *message.Fault {
	return &message.Fault{At: uint32(at), Cause: "this is a JSON array, not JSON lines", Cure: "pipe it in through jq -c '.[]', with --format jsonl"}
}

func otherCaseFault(field job.Field, name []byte) *message.Fault {
	return &message.Fault{Cause: fmt.Sprintf("the record has %s but no field %q, and in JSON letter case counts", message.Quote(name), field),
		Cure: "spell the name alike in the flag and in every record"}
}

// unescape appends the text of a valid JSON string without its quotes.
//
// Lone surrogates stay different from each other: \udc80 to \udcff are the
// bytes 80 to FF, as Python writes them, and the others are encoded like runes.
func unescape(dst, text []byte) []byte {
	hex := func(text []byte) rune {
		code, _ := strconv.ParseUint(string(text[:4]), 16, 16)
		return rune(code)
	}
	for {
		before, after, found := bytes.Cut(text, []byte(`\`))
		dst = append(dst, before...)
		if !found {
			return dst
		}
		if after[0] != 'u' {
			dst, text = append(dst, "\"\\/\b\f\n\r\t"[strings.IndexByte(escapes, after[0])]), after[1:]
			continue
		}
		code := hex(after[1:])
		text = after[5:]
		if bytes.HasPrefix(text, []byte(`\u`)) {
			if pair := utf16.DecodeRune(code, hex(text[2:])); pair != utf8.RuneError {
				code, text = pair, text[6:]
			}
		}
		switch {
		case code >= 0xdc80 && code <= 0xdcff:
			dst = append(dst, byte(code))
		case utf16.IsSurrogate(code):
			dst = append(dst, 0xed, 0x80|byte(code>>6)&0x3f, 0x80|byte(code)&0x3f)
		default:
			dst = utf8.AppendRune(dst, code)
		}
	}
}
