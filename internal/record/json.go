package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"unskew/internal/lines"
	"unskew/internal/scan"
)

// findJSONFields reads one JSON value from each line. A string gives its text,
// null nothing, and a number, true or false the way it is written.
func (p *Parser) findJSONFields() {
	if p.json == nil {
		p.json = newJSONWalker(p.fields)
	}
	w, data := p.json, p.block.Data
	w.start(data)
	for i, line := range p.block.Lines {
		if !w.walk(line) {
			if len(bytes.TrimSpace(line.In(data))) == 0 {
				p.blank(i)
			} else {
				p.reject(i, func() *lines.Fault { return syntaxFault(line.In(data), w.tooDeep) })
			}
			continue
		}
		for field, text := range w.found {
			switch first := data[text.Start]; {
			case text.End == 0:
				p.reject(i, func() *lines.Fault { return absentFault(line.In(data), p.fields[field]) })
			case first == '{' || first == '[':
				p.reject(i, func() *lines.Fault {
					return &lines.Fault{Cause: fmt.Sprintf("field %s is %s, not a single value", p.fields[field], lines.Quote(text.In(data))),
						Cure: fmt.Sprintf("name something inside it, as in %s.name or %[1]s.1", p.fields[field])}
				})
			case first == 'n':
				text.End = text.Start
			case first == '"':
				if text.Start, text.End = text.Start+1, text.End-1; w.escapes && bytes.IndexByte(text.In(data), '\\') >= 0 {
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
}

func syntaxFault(line []byte, tooDeep bool) *lines.Fault {
	if tooDeep {
		return &lines.Fault{Cause: fmt.Sprintf("the JSON is nested past the limit of %d levels", maxJSONDepth), Cure: fixRecord}
	}
	return &lines.Fault{Cause: lines.Quote(line) + " is not one whole JSON value",
		Cure: "put each record on a line of its own (jq -c does), or " + fixRecord}
}

func absentFault(line []byte, field Field) *lines.Fault {
	fault := &lines.Fault{Cause: fmt.Sprintf("there is no field %q in %s", field, lines.Quote(line)), Cure: "check the path, or " + fixRecord}
	var object map[string]json.RawMessage
	if json.Unmarshal(line, &object) == nil && len(object) > 0 {
		var names []string
		for _, name := range slices.Sorted(maps.Keys(object))[:min(len(object), 100)] {
			names = append(names, lines.Quote([]byte(name)))
		}
		fault.Cause += ", whose fields are " + strings.Join(names, ", ")
	}
	return fault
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
