// Package output turns totals into the rows that users read.
package output

import (
	"fmt"
	"io"

	"unskew/internal/group"
	"unskew/internal/job"
	"unskew/internal/value/partial"
)

// Options say which rows to write, and how.
type Options job.Rows

// Write writes the results of totals, and empties them. Totals may be nil.
func Write(w io.Writer, totals *group.Totals, opt Options) error {
	var per []int
	if totals != nil {
		shape := totals.Shape()
		if opt.Names == nil {
			opt.Names = defaultNames(shape)
		} else if columns := shape.Columns + len(shape.Kinds); len(opt.Names) != columns {
			return fmt.Errorf("there are %d names for %d columns; give one for each column of the key and each result", len(opt.Names), columns)
		}
		var err error
		if per, err = job.Rows(opt).PerColumns(shape.Columns); err != nil {
			return err
		}
	}
	if totals != nil && opt.Partials {
		format := partial.Format{Shape: totals.Shape()}
		return totals.Print(w, format.Print)
	}
	if totals != nil {
		totals.FindPercentiles()
		if err := totals.CountDistinct(); err != nil {
			return err
		}
	}
	if opt.Format == job.CSV && opt.Names != nil {
		if _, err := w.Write(csvHeader(opt)); err != nil {
			return err
		}
	}
	switch {
	case totals == nil:
		return nil
	case opt.Top > 0:
		return writeTop(w, totals, opt, per)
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
