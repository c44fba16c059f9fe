package record

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"unskew/internal/lines"
)

// A Layout is how one file holds the fields of a Spec.
type Layout struct {
	Format    Format
	Delimiter byte   `json:",omitempty"`
	Columns   []int  `json:",omitempty"` // where each of the spec's fields is, from 0
	Width     int    `json:",omitempty"` // how many fields each row must have; 0 for any
	Header    []byte `json:",omitempty"` // the row of names, as written
	Body      int64  `json:",omitempty"` // the offset of the first record
	Above     int    `json:",omitempty"` // how many lines come before it
}

// Lines returns the options with which to cut the file into records.
func (l *Layout) Lines() lines.Options {
	if l.Format == CSV {
		return lines.Options{MaxLine: MaxSize, Separator: l.Delimiter}
	}
	return lines.Options{MaxLine: MaxSize}
}

// ErrShortHead asks for more of the file.
var ErrShortHead = errors.New("too few rows to tell the layout")

// A Head is the start of a file, or of one of Hadoop's splits.
type Head struct {
	Name   string // without a compression suffix
	Data   []byte
	Whole  bool // nothing follows Data
	Midway bool // Data is not the start of the file
}

// Sniff returns the layout of a file. An error may be a *lines.Fault in head.Data.
func (s *Spec) Sniff(head Head) (*Layout, error) {
	layout := &Layout{Format: s.FormatOf(head.Name), Delimiter: s.Delimiter}
	if !s.Framed && bytes.HasPrefix(head.Data, []byte(lines.BOM)) {
		layout.Body = int64(len(lines.BOM))
	}
	if layout.Format == TSV && layout.Delimiter == 0 {
		layout.Delimiter = '\t'
	}
	for _, field := range s.fields() {
		n, _ := field.number()
		layout.Columns = append(layout.Columns, n-1)
	}
	name, named := s.Named()
	switch {
	case layout.Format == JSONL && len(s.Keys) == 0:
		return nil, errors.New("--words does not apply to JSON; name a field with --key, or pass --format text")
	case layout.Format == JSONL:
		return layout, nil
	case named && s.Header == NoHeader:
		return nil, fmt.Errorf("with --no-header no column is called %q; give its number, or drop --no-header", name)
	case named && head.Midway:
		return nil, fmt.Errorf("this split cannot see the header that says where %q is; give fields by number with --header, or use unskew run --engine hadoop", name)
	case layout.Format != CSV && !named && s.Header != HasHeader:
		return layout, nil
	}
	table, err := s.readTable(head, layout)
	if err != nil {
		return nil, err
	}
	if layout.Format == CSV {
		layout.Width = table.width
	}
	switch {
	case len(table.rows) > 0:
	case table.broken:
		// With no columns to find, reading skips the blank lines and reports the one at fault.
		clear(layout.Columns)
		return layout, nil
	case !head.Whole:
		return nil, fmt.Errorf("the first %d MiB hold no row; check that this is the right file", MaxSize>>20)
	case named || s.Header == HasHeader && !head.Midway: // all of it is above the header that it lacks
		layout.Body, layout.Above = int64(len(head.Data)), lines.Breaks(head.Data)
		return layout, nil
	default:
		return layout, nil
	}
	header, err := s.findHeader(table, head.Midway)
	if err != nil {
		return nil, err
	}
	if header < 0 {
		return layout, nil
	}
	row := table.rows[header]
	layout.Header, layout.Body = bytes.Clone(row.text), int64(row.next)
	layout.Above = lines.Breaks(head.Data[:row.next])
	if layout.Format != Text {
		layout.Width = len(row.cells)
	}
	return layout, s.locate(row, layout)
}

// locate finds the spec's fields in the header.
func (s *Spec) locate(header row, layout *Layout) error {
	for i, field := range s.fields() {
		if _, numbered := field.number(); numbered && layout.Columns[i] < len(header.cells) {
			continue
		}
		found := header.find(field)
		if len(found) == 1 {
			layout.Columns[i] = found[0]
			continue
		}
		if len(found) > 1 {
			return header.fault(fmt.Sprintf("%q could be column %d (%s) or column %d (%s)", field,
				found[0]+1, lines.Quote(header.cells[found[0]]), found[1]+1, lines.Quote(header.cells[found[1]])),
				"give the column's number to --key or --agg")
		}
		cure := "give one of these names or numbers"
		if layout.Format == TSV && bytes.HasPrefix(header.text, []byte(`"`)) {
			cure = "its fields are quoted, so pass --format csv"
		} else if len(header.cells) == 1 || layout.Format == Text {
			cure += ", or say how fields are parted with --format and --delimiter"
		}
		return header.fault(fmt.Sprintf("there is no column %q; the columns are %s", field, list(header.cells)), cure)
	}
	return nil
}

// list shows the names of columns.
func list(names [][]byte) string {
	const most = 100
	var shown []string
	for i, name := range names[:min(len(names), most)] {
		shown = append(shown, fmt.Sprintf("%d %s", i+1, lines.Quote(name)))
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}
