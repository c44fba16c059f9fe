package output

import (
	"unskew/internal/job"
	"unskew/internal/value/scan"
)

// A Style writes rows that are all text, such as those of a join, a field at a time.
type Style struct {
	style
	Header []byte // the line before the rows, if there is one
	IsJSON bool
	// Separator parts fields, unless they are JSON. A field with no control byte
	// is then written as it is, unless a Screen finds it.
	Separator byte
}

// NewStyle returns the Style of rows that have opt.Names.
func NewStyle(opt Options) *Style {
	s := &Style{style: newStyle(opt, len(opt.Names)), IsJSON: opt.Format == job.JSONL, Separator: '\t'}
	if opt.Format == job.CSV {
		s.Header, s.Separator = csvHeader(opt), ','
	}
	return s
}

// Before returns what stands before a column.
func (s *Style) Before(column int) string { return s.before[column] }

// AppendText appends a field.
func (s *Style) AppendText(dst, text []byte) []byte { return s.appendText(dst, text) }

// Missing returns what stands for a field that a row does not have.
func (s *Style) Missing() string { return s.missing }

// End returns what follows a row's last field.
func (s *Style) End() string { return s.end }

// A Screen finds the rows that may need quotes or an apostrophe in CSV, a block at a time.
type Screen struct {
	marks, quotes scan.Mask
	rows          []int
}

// Find returns those rows. Each has a text in data, which is its fields with the
// Separator between them. They have no control byte.
func (s *Screen) Find(style *Style, data []byte, texts []scan.Span, fields [][]scan.Span) []int {
	s.rows = s.rows[:0]
	if style.verbatim {
		return nil
	}
	s.marks, s.quotes = s.marks.Match(data, ',', ';'), s.quotes.Match(data, '"', '"')
	for i, quotes := range s.quotes {
		s.marks[i] |= quotes
	}
	text := scan.TextOf(data)
	for row, span := range texts {
		odd := s.marks.Count(int(span.Start), int(span.End)) - (len(fields) - 1)
		for _, column := range fields {
			odd += int(mayBeFormula[text.Byte(column[row].Start)])
		}
		if odd > 0 {
			s.rows = append(s.rows, row)
		}
	}
	return s.rows
}
