// Package output turns totals into the rows that users read.
package output

import (
	"fmt"
	"io"

	"unskew/internal/group"
	"unskew/internal/value/partial"
)

// A Format is a way to write rows.
type Format string

// The formats. TSV is for programs, and adds nothing to the rows.
const (
	TSV   Format = "tsv"
	CSV   Format = "csv"
	JSONL Format = "jsonl"
)

// Options say which rows to write, and how. The zero value is all of them, as TSV.
type Options struct {
	Format Format
	Top    int      // if positive, only this many: those with the largest first result
	Names  []string // of the columns, for CSV and JSON
	// NoApostrophes leaves CSV unguarded against a spreadsheet's formulas.
	NoApostrophes bool
	// Partials asks for lines of partials in place of results.
	Partials bool
}

// Write writes the results of totals, and empties them. Totals may be nil.
func Write(w io.Writer, totals *group.Totals, opt Options) error {
	if totals != nil {
		shape := totals.Shape()
		if opt.Names == nil {
			opt.Names = defaultNames(shape)
		} else if columns := shape.Columns + len(shape.Kinds); len(opt.Names) != columns {
			return fmt.Errorf("there are %d names for %d columns; give one for each column of the key and each result", len(opt.Names), columns)
		}
	}
	if totals != nil && opt.Partials {
		format := partial.Format{Shape: totals.Shape()}
		return totals.Print(w, format.Print)
	}
	if totals != nil {
		if err := totals.CountDistinct(); err != nil {
			return err
		}
	}
	if opt.Format == CSV && opt.Names != nil {
		if _, err := w.Write(csvHeader(opt)); err != nil {
			return err
		}
	}
	switch {
	case totals == nil:
		return nil
	case opt.Top > 0:
		return writeTop(w, totals, opt)
	}
	return totals.Print(w, NewPrinter(totals.Shape(), opt))
}

func defaultNames(shape partial.Shape) (names []string) {
	for column := range shape.Columns {
		names = append(names, fmt.Sprintf("key_%d", column+1))
	}
	for i := range shape.Kinds {
		names = append(names, fmt.Sprintf("result_%d", i+1))
	}
	return names
}
