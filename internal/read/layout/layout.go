// Package layout tells from a file's name and first rows how it holds its fields.
//
// Where a file could be read in two ways, the result is an error that names the
// flag which settles it. No record is ever dropped on a guess.
package layout

import (
	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/storage/hive"
)

// A Layout is how one file holds the columns of a record.Spec.
type Layout struct {
	Format job.Format
	lines.Dialect
	Columns []int `json:",omitempty"` // where each of the Held fields is, from 0

	// Literal lists the derived fields that are names in this file, and so are read as they stand.
	Literal []job.Field `json:",omitempty"`

	// Partition lists the file's directories that are columns. Shared are the job's fields
	// among those that the file may hold too, and then must agree on.
	Partition []hive.Column `json:",omitempty"`
	Shared    []job.Field   `json:",omitempty"`

	// Width, if set, is how many fields a row must have. If most rows differ from
	// their header only in empty fields at the end of one, RowWidth is their width.
	Width, RowWidth int `json:",omitempty"`

	Names  [][]byte `json:",omitempty"` // the header's cells, or Parquet's columns
	Header []byte   `json:",omitempty"` // its line, as written
	Body   int64    `json:",omitempty"` // the offset of the first record
	Above  int      `json:",omitempty"` // how many lines come before it

	// Found says that the content, and no name or flag, gave the format. A row
	// without the delimiter is then a bad record.
	Found bool `json:",omitempty"`
	// Sheet marks TSV that a spreadsheet may have saved, with quotes around fields.
	Sheet bool `json:",omitempty"`
	// Unsure marks TSV of which only a split was seen, so that it may be text.
	// A row that would give other fields as text is refused.
	Unsure bool `json:",omitempty"`

	Note string `json:"-"` // for the user: what was taken for a header, or skipped
}

// Lines returns the options with which to cut the file into records.
func (l *Layout) Lines() lines.Options {
	return lines.Options{Dialect: l.Dialect, MaxLine: record.MaxSize}
}

// ReadsLike reports whether two files with no header are read by the same rules.
func (l *Layout) ReadsLike(other *Layout) bool {
	if l.Format != job.TSV {
		return l.Format == other.Format
	}
	return l.Format == other.Format && l.Dialect == other.Dialect && l.Found == other.Found && l.Sheet == other.Sheet
}

// newLayout returns the layout of a file with no header.
func (s sniffer) newLayout(head Head, format job.Format, separator byte) *Layout {
	layout := &Layout{Format: format, Body: int64(head.bomSize())}
	layout.Separator = separator
	layout.Blanks = format == job.Text
	layout.Quoted = format == job.CSV
	layout.Backslashes = format == job.CSV && s.Backslashes
	layout.Trim = separator != 0 && s.Spaces == job.TrimSpaces
	layout.InnerBOMs = format == job.CSV || format == job.JSONL || format == job.TSV && s.Format == "" && layout.Body > 0
	for _, field := range s.fields() {
		n, _ := field.Number()
		layout.Columns = append(layout.Columns, n-1)
	}
	return layout
}

// Describe says how the file's fields are parted, for a message.
func (l *Layout) Describe() string {
	switch l.Format {
	case job.Text:
		return "text parted at blanks"
	case job.JSONL:
		return "JSON lines"
	case job.Parquet:
		return "Parquet"
	}
	return "fields parted by " + message.Quote([]byte{l.Separator})
}
