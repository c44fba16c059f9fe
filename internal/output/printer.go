package output

import (
	"bytes"

	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// NewPrinter returns a printer of results, for a shape that has no members.
func NewPrinter(shape partial.Shape, opt Options) partial.Printer {
	p := printer{shape, newStyle(opt, shape.Columns+len(shape.Kinds))}
	return func(dst []byte, rows *partial.Batch) []byte {
		results := p.results(rows)
		if p.verbatim {
			if text, ok := p.printVerbatim(dst, rows, results); ok {
				return text
			}
		}
		return p.print(dst, rows, results)
	}
}

type printer struct {
	partial.Shape
	style
}

// results returns a column for each aggregate.
func (p printer) results(rows *partial.Batch) []*decimal.Column {
	results, cells := make([]*decimal.Column, len(p.Kinds)), rows.Cells
	for i, kind := range p.Kinds {
		results[i], cells = resultsOf(kind, cells), cells[len(kind.Cells):]
	}
	return results
}

// resultsOf returns the results of the aggregate whose cells come first.
func resultsOf(kind *aggregate.Kind, cells []*decimal.Column) *decimal.Column {
	if kind.Result == nil {
		return cells[0]
	}
	own := partial.Batch{Cells: cells[:len(kind.Cells)]}
	results, row := make([]decimal.Number, cells[0].Len()), make([]decimal.Number, len(kind.Cells))
	for i := range results {
		own.CellsAt(row, i)
		results[i] = kind.Result(row)
	}
	return decimal.ColumnOf(results)
}

// printVerbatim writes TSV from the flat keys as they are, and then puts tabs
// between their columns. It reports false if a key needs more than that.
func (p printer) printVerbatim(dst []byte, rows *partial.Batch, results []*decimal.Column) ([]byte, bool) {
	start := len(dst)
	for i, flat := range rows.Keys {
		dst = scan.Room(dst, flat.Len())
		dst = dst[:len(dst)+int(scan.TextOf(rows.Data).CopyTo(scan.TextAfter(dst), 0, flat))]
		for _, column := range results {
			dst = column.AppendText(append(dst, '\t'), i)
		}
		dst = append(dst, '\n')
	}
	if bytes.IndexByte(dst[start:], key.Escape) >= 0 {
		return nil, false
	}
	if p.Columns > 1 {
		scan.Replace(dst[start:], key.Separator, '\t')
	}
	return dst, true
}

func (p printer) print(dst []byte, rows *partial.Batch, results []*decimal.Column) []byte {
	var text []byte
	for i, flat := range rows.Keys {
		before := p.before
		for part := range key.Columns(flat.In(rows.Data)) {
			text = key.Restore(text[:0], part)
			dst, before = p.appendText(append(dst, before[0]...), text), before[1:]
		}
		for n, column := range results {
			dst = append(dst, before[n]...)
			if number := column.At(i); number.Missing() {
				dst = append(dst, p.missing...)
			} else {
				dst = number.Append(dst)
			}
		}
		dst = append(dst, p.end...)
	}
	return dst
}
