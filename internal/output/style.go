package output

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"unskew/internal/job"
	"unskew/internal/value/decimal"
)

// A style is what sets one format apart.
type style struct {
	before     []string // by column
	appendText func(dst, text []byte) []byte
	missing    string
	end        string // of a row
	verbatim   bool   // a plain key is written as it is, and a tab parts columns
}

func newStyle(opt Options, columns int) style {
	s, start, separator := style{appendText: appendTSV, end: "\n", verbatim: true}, "", "\t"
	switch opt.Format {
	case job.CSV:
		s, separator = style{appendText: opt.appendCSV, end: "\n"}, ","
	case job.JSONL:
		s, start, separator = style{appendText: AppendJSON, missing: "null", end: "}\n"}, "{", ","
	}
	for column := range columns {
		before := separator
		if column == 0 {
			before = start
		}
		if opt.Format == job.JSONL {
			before += string(AppendJSON(nil, []byte(opt.Names[column]))) + ":"
		}
		s.before = append(s.before, before)
	}
	return s
}

func appendTSV(dst, text []byte) []byte {
	for _, c := range text {
		switch c {
		case '\t':
			dst = append(dst, `\t`...)
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func csvHeader(opt Options) (line []byte) {
	for _, name := range opt.Names {
		line = append(opt.appendCSV(line, []byte(name)), ',')
	}
	line[len(line)-1] = '\n'
	return line
}

// A byteSet has a 1 for each of its bytes.
type byteSet [256]uint8

func setOf(has func(c byte) bool) *byteSet {
	var set byteSet
	for c := range set {
		if has(byte(c)) {
			set[c] = 1
		}
	}
	return &set
}

func oneOf(members string) *byteSet {
	return setOf(func(c byte) bool { return strings.IndexByte(members, c) >= 0 })
}

func (s *byteSet) meets(text []byte) bool {
	var met uint8
	for _, c := range text {
		met |= s[c]
	}
	return met != 0
}

var (
	needQuotes    = oneOf(",;\t\"\r\n")
	beforeFormula = oneOf(" \t\r\n'")
	startFormula  = oneOf("=+-@")
	mayBeFormula  = setOf(func(c byte) bool { return beforeFormula[c]|startFormula[c] != 0 })
	notPlainJSON  = setOf(func(c byte) bool { return c < ' ' || c >= 0x7f || c == '"' || c == '\\' })
)

// appendCSV quotes what any common delimiter would part, since spreadsheets
// differ in theirs, and puts an apostrophe before what they would run.
func (opt Options) appendCSV(dst, text []byte) []byte {
	quoted := needQuotes.meets(text)
	if quoted {
		dst = append(dst, '"')
	}
	if !opt.NoApostrophes && isFormula(text) {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	return append(append(dst, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

// isFormula looks past apostrophes too, so that =1 and '=1 stay different keys.
func isFormula(text []byte) bool {
	for len(text) > 0 && beforeFormula[text[0]] != 0 {
		text = text[1:]
	}
	if len(text) == 0 || startFormula[text[0]] == 0 {
		return false
	}
	_, err := decimal.Parse(text)
	return err != nil
}

// AppendJSON appends text as a JSON string. A byte that is not UTF-8 becomes
// \udc80 to \udcff, as in Python, where encoding/json would make all such keys alike.
func AppendJSON(dst, text []byte) []byte {
	dst = append(dst, '"')
	if !notPlainJSON.meets(text) {
		return append(append(dst, text...), '"')
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\t' || r == '\n' || r == '\r':
			dst = appendTSV(dst, text[:1])
		case r < ' ' || r >= 0x7f && r < 0xa0:
			dst = fmt.Appendf(dst, `\u%04x`, r)
		case r == utf8.RuneError && size == 1:
			dst = fmt.Appendf(dst, `\udc%02x`, text[0])
		default:
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return append(dst, '"')
}
