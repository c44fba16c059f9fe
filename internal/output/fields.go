package output

import "unskew/internal/job"

// A Style writes rows that are all text, such as those of a join, a field at a time.
type Style struct {
	style
	Header []byte // the line before the rows, if there is one
	IsJSON bool
}

// NewStyle returns the Style of rows that have opt.Names.
func NewStyle(opt Options) *Style {
	s := &Style{style: newStyle(opt, len(opt.Names)), IsJSON: opt.Format == job.JSONL}
	if opt.Format == job.CSV {
		s.Header = csvHeader(opt)
	}
	return s
}

// IsPlain reports whether fields are written as they are, with tabs between them.
// Controls says whether they may hold a tab or a line break.
func (s *Style) IsPlain(controls bool) bool { return s.verbatim && !controls }

// Before returns what stands before a column.
func (s *Style) Before(column int) string { return s.before[column] }

// AppendText appends a field.
func (s *Style) AppendText(dst, text []byte) []byte { return s.appendText(dst, text) }

// Missing returns what stands for a field that a row does not have.
func (s *Style) Missing() string { return s.missing }

// End returns what follows a row's last field.
func (s *Style) End() string { return s.end }
