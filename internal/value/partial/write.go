package partial

import (
	"bytes"
	"strconv"
	"strings"

	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/scan"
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

// cellSeparator parts the cells of one aggregate.
const cellSeparator = '/'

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
func (f *Format) Print(dst []byte, rows *Batch) []byte {
	cells := make([]decimal.Number, len(f.Ops()))
	if f.HasMembers() || f.HasSets() {
		return f.printValues(dst, rows, cells)
	}
	plainNumbers := f.Equal(Counts)
	for i, span := range rows.Keys {
		flat := span.In(rows.Data)
		if plainNumbers && key.Plain(flat) {
			dst = append(scan.Append(dst, rows.Data, span), '\t')
			dst = append(rows.Cells[0].AppendText(dst, i), '\n')
			continue
		}
		rows.CellsAt(cells, i)
		dst = f.AppendLine(dst, flat, cells, nil)
	}
	return dst
}

// printValues gathers the members and the sets of each key into its lines.
func (f *Format) printValues(dst []byte, rows *Batch, cells []decimal.Number) []byte {
	var current []byte
	values := make([][]byte, len(f.Kinds))
	open, size, owners := false, 0, f.Sets()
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
	for i, row := range rows.Keys {
		flat, aggregate, value := CutMember(row.In(rows.Data))
		if value == nil || size >= valueBytesPerLine || !bytes.Equal(flat, current) {
			finish()
			current = flat
		}
		open = true
		if value == nil {
			rows.CellsAt(cells, i)
			rows.SetsAt(values, owners, i)
		} else {
			values[aggregate] = AppendValue(values[aggregate], value)
			size += len(value) + 1
		}
	}
	finish()
	return dst
}

// SetsAt writes the sets of one partial into values, at the indexes of their owners.
func (b *Batch) SetsAt(values [][]byte, owners []int, i int) {
	for set, owner := range owners {
		start, end := b.Sets[set].Bounds(i)
		values[owner] = b.Sets[set].AppendText(values[owner][:0], start, end)
	}
}

// AppendLine writes one line. Values holds, at each aggregate's index, the list
// that AppendValue or SetsAt has made for it.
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
		dst, stillFlat = wire(dst, flat)
		if stillFlat {
			flatColumns = f.Columns
		}
	}
	dst = append(dst, '\t')
	if flatColumns == 0 && len(f.Kinds) == 1 && f.Kinds[0] == aggregate.Sum {
		return append(cells[0].AppendSum(dst), '\n')
	}
	dst = f.append(dst, flatColumns)
	for i, kind := range f.Kinds {
		dst = append(append(append(dst, ' '), kind.Name...), '=')
		if kind.Borrows > 0 {
			dst = appendLender(dst, kind)
		} else if len(kind.Cells) == 0 {
			dst = append(dst, values[i]...)
		}
		for n, cell := range kind.Cells {
			if n > 0 {
				dst = append(dst, cellSeparator)
			}
			if cell.Op == decimal.Sum {
				dst = cells[n].AppendSum(dst)
			} else {
				dst = cells[n].Append(dst)
			}
		}
		cells = cells[len(kind.Cells):]
	}
	return append(dst, '\n')
}

// lenderMark starts the state of a percentile that shares the set of an earlier one.
const lenderMark = "#"

func appendLender(dst []byte, kind *aggregate.Kind) []byte {
	return strconv.AppendInt(append(dst, lenderMark...), int64(kind.Borrows), 10)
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
