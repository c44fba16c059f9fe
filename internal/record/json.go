package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"unskew/internal/lines"
	"unskew/internal/scan"
)

// findJSONFields reads one JSON value from each line. A string gives its text,
// a number, true or false the way it is written, and null or no field nothing.
func (p *Parser) findJSONFields() {
	if p.json == nil {
		p.json = newJSONWalker(p.fields)
	}
	w, data := p.json, p.block.Data
	w.start(data)
	present, example := make([]bool, len(p.fields)), -1
	for i, line := range p.block.Lines {
		if !w.walk(line) || !w.fitsPaths(line) {
			p.rejectJSON(i)
			continue
		}
		if example < 0 {
			example = i
		}
		for field, text := range w.found {
			present[field] = present[field] || text.End > 0
			switch first := data[text.Start]; {
			case text.End == 0:
				if w.otherCase != nil {
					p.reject(i, func() *lines.Fault { return otherCaseFault(p.fields[field], w.otherCase) })
				}
			case first == '{' || first == '[':
				p.reject(i, func() *lines.Fault {
					return &lines.Fault{Cause: fmt.Sprintf("field %s is %s, not a single value", p.fields[field], lines.Quote(text.In(data))),
						Cure: fmt.Sprintf("name something inside it, as in %s.name or %[1]s.1", p.fields[field])}
				})
			case first == 'n':
				text.End = text.Start
			case first == '"':
				text = scan.Span{Start: text.Start + 1, End: text.End - 1}
				if w.escapes && bytes.IndexByte(text.In(data), '\\') >= 0 {
					start := uint32(len(p.data))
					p.data, p.controls = unescapeJSON(p.data, text.In(data)), true
					text = scan.Span{Start: start, End: uint32(len(p.data))}
				}
			}
			if p.dropped[i] {
				break
			}
			p.columns[field][i] = text
		}
	}
	if example >= 0 {
		p.tally.Absent = newAbsence(p.fields, present, p.block.Lines[example].Start, p.text(example))
	}
}

// rejectJSON deals with a line that is no record.
func (p *Parser) rejectJSON(line int) {
	text := bytes.TrimSpace(p.text(line))
	if len(text) == 0 {
		p.blank(line)
		return
	}
	p.reject(line, func() *lines.Fault {
		switch {
		case p.json.tooDeep:
			return &lines.Fault{Cause: fmt.Sprintf("the JSON is nested past the limit of %d levels", maxJSONDepth), Cure: fixRecord, Stray: true}
		case bytes.HasPrefix(text, []byte("[{")):
			return arrayFault(0)
		case json.Valid(text):
			return &lines.Fault{Cause: lines.Quote(text) + " is JSON, but no object", Cure: fixRecord, Stray: true}
		}
		joined := bytes.Contains(text, []byte("}{")) || len(text) == 1 // records on one line, or one on many
		return &lines.Fault{Cause: lines.Quote(text) + " is not one whole JSON value", Cure: oneRecordALine, Stray: !joined}
	})
}

const oneRecordALine = "put each record on a line of its own (jq -c does)"

func arrayFault(at int) *lines.Fault {
	return &lines.Fault{At: uint32(at), Cause: "this is a JSON array, not JSON lines", Cure: "pipe it in through jq -c '.[]', with --format jsonl"}
}

func otherCaseFault(field Field, name []byte) *lines.Fault {
	return &lines.Fault{Cause: fmt.Sprintf("the record has %s but no field %q, and in JSON letter case counts", lines.Quote(name), field),
		Cure: "spell the name alike in the flag and in every record"}
}

// startsAsJSON reports whether a file starts with an object's first name, in an array or not.
func startsAsJSON(head Head) bool {
	rest, isObject := bytes.CutPrefix(bytes.TrimLeft(head.Data[head.bomSize():], "[ \t\r\n"), []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`))
}

// sniffJSON refuses JSON that is not a record on each line. Found says that only
// the content shows the file to be JSON.
func (s *Spec) sniffJSON(head Head, first []row, found bool) (*Layout, error) {
	if len(s.Keys) == 0 {
		return nil, errors.New("--words does not apply to JSON; name a field with --key, or pass --format text")
	}
	layout := s.newLayout(head, JSONL, 0)
	layout.Found = found
	if len(first) == 0 {
		return layout, nil
	}
	text := bytes.TrimSpace(first[0].text)
	_, named := s.Named()
	goesOn := len(first[0].text) < ampleHead && bytes.ContainsAny(text[len(text)-1:], "[{,")
	switch {
	case found && !named:
		return nil, first[0].fault(lines.Quote(text)+" looks like JSON", "name a field with --key, or pass --format text")
	case head.Midway:
	case text[0] == '[' && (goesOn || startsAsJSON(head) && !newJSONWalker(s.fields()).takesArrays()):
		return nil, arrayFault(first[0].at)
	case text[0] == '{' && goesOn:
		return nil, first[0].fault("this JSON value goes on over several lines", oneRecordALine)
	}
	return layout, nil
}

// unescapeJSON appends the text of a valid JSON string without its quotes.
//
// Lone surrogates stay different from each other: \udc80 to \udcff are the
// bytes 80 to FF, as Python writes them, and the others are encoded like runes.
func unescapeJSON(dst, text []byte) []byte {
	hex := func(text []byte) rune {
		code, _ := strconv.ParseUint(string(text[:4]), 16, 16)
		return rune(code)
	}
	for {
		before, after, found := bytes.Cut(text, []byte(`\`))
		if dst = append(dst, before...); !found {
			return dst
		}
		if after[0] != 'u' {
			dst, text = append(dst, "\"\\/\b\f\n\r\t"[strings.IndexByte(jsonEscapes, after[0])]), after[1:]
			continue
		}
		code := hex(after[1:])
		if text = after[5:]; bytes.HasPrefix(text, []byte(`\u`)) {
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
