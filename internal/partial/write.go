package partial

import (
	"bytes"
	"strconv"
	"strings"

	"unskew/internal/decimal"
	"unskew/internal/key"
)

// Marks say where in a job a line stands.
type Marks struct {
	Salted bool // the line awaits desaltmapper
	Dealt  int  // if positive, every value was dealt by its hash to one of this many reducers
}

func (m Marks) append(dst []byte, flatColumns int) []byte {
	dst = append(dst, '@')
	if m.Salted {
		dst = append(dst, 's')
	}
	if m.Dealt > 0 {
		dst = strconv.AppendInt(append(dst, 'v'), int64(m.Dealt), 10)
	}
	if flatColumns > 0 {
		dst = strconv.AppendInt(append(dst, 'k'), int64(flatColumns), 10)
	}
	return dst
}

// AppendUnmarked appends a valid partial that starts with @, without its Marks.
func AppendUnmarked(dst, text []byte) []byte {
	return append(append(dst, '@'), text[bytes.IndexAny(text, "k "):]...)
}

// valueBytesPerLine is the size at which a key's values go on in a new line.
const valueBytesPerLine = 16 << 10

// A Format writes partials as lines.
type Format struct {
	Shape
	Marks
	// Wire, if set, replaces key.Wire.
	Wire func(dst, flat []byte) (_ []byte, stillFlat bool)
}

// Print is a Printer.
func (f *Format) Print(dst []byte, rows Rows) []byte {
	if !f.CarriesValues() {
		for flat, cells := range rows {
			dst = f.AppendLine(dst, flat, cells, nil)
		}
		return dst
	}
	var current []byte
	cells, values := make([]decimal.Number, len(f.Cells())), make([][]byte, len(f.Kinds))
	open, size := false, 0
	finish := func() {
		if open {
			dst = f.AppendLine(dst, current, cells, values)
		}
		clear(cells)
		for i := range values {
			values[i] = values[i][:0]
		}
		open, size = false, 0
	}
	for row, rowCells := range rows {
		flat, aggregate, value := CutMember(row)
		if size >= valueBytesPerLine || !bytes.Equal(flat, current) {
			finish()
			current = append(current[:0], flat...)
		}
		if open = true; value == nil {
			copy(cells, rowCells)
		} else {
			values[aggregate] = AppendValue(values[aggregate], value)
			size += len(value) + 1
		}
	}
	finish()
	return dst
}

// AppendLine writes one line. Values holds a list made by AppendValue for each
// Distinct aggregate, at its index.
func (f *Format) AppendLine(dst, flat []byte, cells []decimal.Number, values [][]byte) []byte {
	flatColumns := 0
	if key.Plain(flat) {
		dst = append(dst, flat...)
	} else {
		var stillFlat bool
		wire := f.Wire
		if wire == nil {
			wire = key.Wire
		}
		if dst, stillFlat = wire(dst, flat); stillFlat {
			flatColumns = f.Columns
		}
	}
	dst = append(dst, '\t')
	if flatColumns == 0 && len(f.Kinds) == 1 && f.Kinds[0] == Sum {
		return append(cells[0].AppendSum(dst), '\n')
	}
	dst = f.append(dst, flatColumns)
	for i, kind := range f.Kinds {
		dst = append(append(append(dst, ' '), kind.String()...), '=')
		switch kind {
		case Sum, Counted:
			dst = cells[0].AppendSum(dst)
		case Min, Max:
			dst = cells[0].Append(dst)
		case Mean:
			dst = cells[1].AppendSum(append(cells[0].AppendSum(dst), '/'))
		case Distinct:
			dst = append(dst, values[i]...)
		}
		cells = cells[kind.Cells():]
	}
	return append(dst, '\n')
}

var needsEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c <= ' ' || strings.ContainsRune("%,", rune(c))
	}
	return table
}()

// AppendValue adds a value, which is not empty, to a list of them.
func AppendValue(list, value []byte) []byte {
	const hex = "0123456789ABCDEF"
	if len(list) > 0 {
		list = append(list, ',')
	}
	done := 0
	for i, c := range value {
		if needsEscape[c] {
			list = append(append(list, value[done:i]...), '%', hex[c>>4], hex[c&15])
			done = i + 1
		}
	}
	return append(list, value[done:]...)
}
