package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"unskew/internal/lines"
	"unskew/internal/scan"
)

// A table is the first rows of a file, from which its layout is told.
type table struct {
	delimiter byte
	rows      []row // without the blank ones
	width     int   // the commonest number of cells
	regular   int   // how many rows have that number
	broken    bool  // the line after the rows cannot be read
}

type row struct {
	text     []byte
	cells    [][]byte // unquoted and trimmed
	at, next int      // the offsets of this line and the next
}

const (
	enoughRows = 16
	mostRows   = 64
)

// readTable parts head into cells, and sets the layout's delimiter if it has none.
func (s *Spec) readTable(head Head, layout *Layout) (table, error) {
	if layout.Format != CSV || layout.Delimiter != 0 {
		return parseTable(head, *layout)
	}
	layout.Delimiter = ','
	best, err := parseTable(head, *layout)
	var rival byte
	for _, delimiter := range []byte(";\t|") {
		if err != nil || bytes.IndexByte(head.Data, delimiter) < 0 {
			continue
		}
		trial := *layout
		trial.Delimiter = delimiter
		other, _ := parseTable(head, trial) // with too few rows, it loses
		switch order := slices.Compare(s.fit(other), s.fit(best)); {
		case order > 0:
			best, rival = other, 0
		case order == 0 && best.width > 1:
			rival = delimiter
		}
	}
	if layout.Delimiter = best.delimiter; rival != 0 {
		return best, best.rows[0].fault(fmt.Sprintf("the fields of %s could be parted by %q or by %q",
			lines.Quote(best.rows[0].text), best.delimiter, rival), "say which with --delimiter")
	}
	return best, err
}

// fit scores a table's delimiter: first by whether the named columns appear,
// then by how many rows it parts alike.
func (s *Spec) fit(t table) []int {
	found, regular := 0, 0
	if _, named := s.Named(); named && s.namedRow(t) >= 0 {
		found = 1
	}
	if t.width > 1 {
		regular = t.regular
	} else if t.delimiter != ',' {
		regular = -1 // one column is taken for CSV with commas
	}
	return []int{found, regular}
}

func parseTable(head Head, layout Layout) (t table, err error) {
	t.delimiter = layout.Delimiter
	options := layout.Lines()
	options.BlockSize = min(len(head.Data)+1, 16<<10)
	reader := lines.NewReader(bytes.NewReader(head.Data[layout.Body:]), options)
	var block lines.Block
	for len(t.rows) < mostRows {
		if err := reader.Read(&block); err != nil {
			t.broken = !errors.Is(err, io.EOF)
			break
		}
		base := int(layout.Body + block.Offset)
		for i, line := range block.Lines {
			r := row{at: base + int(line.Start), next: base + len(block.Data)}
			if i+1 < len(block.Lines) {
				r.next = base + int(block.Lines[i+1].Start)
			}
			if len(t.rows) == mostRows || r.next >= len(head.Data) && !head.Whole {
				break
			}
			r.next, r.text = min(r.next, len(head.Data)), head.Data[r.at:r.at+line.Len()]
			if r.cells = cellsOf(&block, line, &layout); r.filled() > 0 {
				t.rows = append(t.rows, r)
			} else {
				t.width = max(t.width, len(r.cells)) // in case there are no others
			}
		}
	}
	if len(t.rows) < enoughRows && !head.Whole && len(head.Data) <= MaxSize {
		return table{}, ErrShortHead
	}
	counts := map[int]int{}
	for _, r := range t.rows {
		width := len(r.cells)
		// In a tie the first row sets the width, unless it is a lone title.
		if counts[width]++; counts[width] > t.regular || counts[width] == t.regular && t.width == 1 {
			t.width, t.regular = width, counts[width]
		}
	}
	return t, nil
}

// cellsOf returns copies of a line's fields.
func cellsOf(block *lines.Block, line scan.Span, layout *Layout) (cells [][]byte) {
	text := bytes.Clone(line.In(block.Data))
	switch layout.Format {
	case Text:
		return bytes.FieldsFunc(text, func(c rune) bool { return c == ' ' || c == '\t' })
	case TSV:
		cells = bytes.Split(text, []byte{layout.Delimiter})
	default:
		for start := line.Start; start <= line.End; {
			end := min(uint32(block.Separators.Next(int(start))), line.End)
			cells, start = append(cells, text[start-line.Start:end-line.Start]), end+1
		}
	}
	for i, cell := range cells {
		if cell = bytes.TrimSpace(cell); layout.Format == CSV && len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = bytes.TrimSpace(unquote(cell[:0], cell))
		}
		cells[i] = cell
	}
	return cells
}

// filled returns how many of r's cells hold something.
func (r row) filled() (n int) {
	for _, cell := range r.cells {
		n += min(len(cell), 1)
	}
	return n
}

// find returns the cells that hold a name: as it is written or, failing that,
// in another letter case.
func (r row) find(field Field) (found []int) {
	name := bytes.TrimSpace([]byte(field))
	for _, equal := range []func(a, b []byte) bool{bytes.Equal, bytes.EqualFold} {
		for i, cell := range r.cells {
			if equal(cell, name) {
				found = append(found, i)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func (r row) fault(cause, cure string) error {
	return &lines.Fault{At: uint32(r.at), Cause: cause, Cure: cure}
}
