package record

import (
	"bytes"
	"slices"
	"strconv"

	"unskew/internal/lines"
)

// findHeader returns which row holds the names, or -1.
func (s *Spec) findHeader(t table, midway bool) (int, error) {
	if s.Header == NoHeader || midway {
		return -1, nil
	}
	top := t.top()
	if _, named := s.Named(); named {
		if header := s.namedRow(t); header >= 0 {
			return header, nil
		}
		return top, nil // its names are listed in the error
	}
	if top > 0 && s.judge(t, top) == HasHeader {
		return top, nil
	}
	first := t.rows[0]
	if s.Header == HasHeader {
		switch {
		case !slices.ContainsFunc(t.rows[:top], func(r row) bool { return len(r.cells) > 1 }):
			return top, nil
		case first.filled() == 1 && len(first.cells[0]) > 0 && !slices.ContainsFunc(t.rows[top].cells, isNumber):
			return 0, first.fault(lines.Quote(first.text)+" could be a title or the header", "give a column by its name in --key")
		}
		return 0, nil
	}
	switch s.judge(t, 0) {
	case HasHeader:
		return 0, nil
	case NoHeader:
		return -1, nil
	}
	return 0, t.rows[top].fault(lines.Quote(t.rows[top].text)+" could be a header or a record", "pass --header or --no-header")
}

// top returns the first row that is too full to be a title or a note.
func (t table) top() int {
	return max(0, slices.IndexFunc(t.rows, func(r row) bool {
		return len(r.cells) == t.width && 2*r.filled() > t.width
	}))
}

// namedRow returns the row that holds all the names in s, or -1. It does not
// look below the top row, where a name could match a record's value.
func (s *Spec) namedRow(t table) int {
	for i := min(t.top(), len(t.rows)-1); i >= 0; i-- {
		if !slices.ContainsFunc(s.fields(), func(field Field) bool {
			_, numbered := field.number()
			return !numbered && t.rows[i].find(field) == nil
		}) {
			return i
		}
	}
	return -1
}

// judge compares a row with the columns of numbers below it. Text above them
// makes it a header and numbers a record, unless they look like labels.
func (s *Spec) judge(t table, at int) Header {
	candidate, below := t.rows[at], t.rows[at+1:]
	var text bool
	var numbers [][]byte
	var labels bool
	for column, cell := range candidate.cells {
		var numeric, years, other int
		for _, r := range below {
			switch {
			case len(r.cells) != len(candidate.cells) || isMissing(r.cells[column]):
			case isNumber(r.cells[column]):
				if numeric++; isYear(r.cells[column]) {
					years++
				}
			default:
				other++
			}
		}
		switch {
		case isMissing(cell):
		case isNumber(cell) && (numeric > other || len(below) == 0):
			numbers = append(numbers, cell)
			labels = labels || isYear(cell) && years == 0
		case numeric > 0 && other == 0, numeric > other && s.addsUp(column):
			text = true
		}
	}
	labels = labels || countsFromZero(candidate.cells)
	switch {
	case text && (len(numbers) == 0 || labels):
		return HasHeader
	case !text && len(numbers) > 0 && !labels:
		return NoHeader
	}
	return GuessHeader
}

// addsUp reports whether s takes numbers from a column.
func (s *Spec) addsUp(column int) bool {
	return slices.ContainsFunc(s.Aggregates, func(a Aggregate) bool {
		n, _ := a.Field.number()
		return n == column+1 && a.Kind.Cells() > 0
	})
}

// isNumber reports whether cell is a number under some decimal mark.
func isNumber(cell []byte) bool {
	return slices.ContainsFunc([]byte{0, '.', ','}, func(mark byte) bool {
		number, err := parseNumber(cell, mark)
		return err == nil && !number.Missing()
	})
}

func isYear(cell []byte) bool {
	year, err := strconv.Atoi(string(cell))
	return err == nil && year >= 1900 && year <= 2100
}

// countsFromZero reports whether cells are 0, 1, 2 and so on, as a data frame
// labels columns that have no names.
func countsFromZero(cells [][]byte) bool {
	if len(cells[0]) == 0 {
		cells = cells[1:]
	}
	for i, cell := range cells {
		if !bytes.Equal(cell, strconv.AppendInt(nil, int64(i), 10)) {
			return false
		}
	}
	return len(cells) > 1
}
