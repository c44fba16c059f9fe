// Package stage is the work of the three executables: Mapper salts records,
// Reducer merges partials, and Desalt takes the salts off between two jobs.
//
// Whatever splits, sorts and combines their lines on the way, the totals at the
// end are the same.
package stage

import (
	"bufio"
	"context"
	"io"

	"unskew/internal/group"
	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/salt"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// A Mapper turns records into lines of partials.
type Mapper struct {
	Reading   input.Reading // on one thread, so that the output is always the same
	Query     job.Query
	Salt      *salt.Options // nil leaves keys as they are
	Bands     *Banding      // in place of Salt and NoCombine
	NoCombine bool
	Memory    int64
}

// A MapReport says what a Mapper did.
type MapReport struct {
	record.Tally
	Spread  int64 // records of hot keys
	Changed bool  // some key has a salt
}

const writeSize = 256 << 10

// Run maps the records of splits to w.
func (m Mapper) Run(ctx context.Context, splits []input.Split, w io.Writer) (report MapReport, err error) {
	m.Reading.Threads = 1
	shape := m.Query.Shape()
	lines := &lineWriter{out: bufio.NewWriterSize(w, writeSize), format: partial.Format{Shape: shape}}
	add, flush, memory := lines.add, lines.out.Flush, m.Memory
	addRows, finish := lines.addRows, flush
	if m.Bands != nil {
		bundles := newBundler(lines.out, shape, *m.Bands, memory/8)
		addRows, finish = bundles.addRows, bundles.flush
	}
	if !m.NoCombine {
		if m.Salt != nil {
			memory /= 2
		}
		table := group.NewTable(shape, memory*2/3, addRows)
		add, flush = table.Add, func() error {
			if err := table.Flush(); err != nil {
				return err
			}
			return finish()
		}
	}
	if m.Salt == nil {
		report.Tally, err = m.Reading.Records(ctx, splits, group.Projecting(m.Query, 1, func(_ int, b *partial.Batch) error { return add(b) }))
	} else {
		options := *m.Salt
		options.Wire, options.ByValue = true, shape.HasMembers()
		options.All = options.All && options.ByValue
		lines.format.Salted = true
		if options.All {
			lines.format.Dealt = max(options.Reducers, 1)
		}
		s := newSalting(options, shape, memory*3/4, !m.NoCombine, add)
		report.Tally, err = m.Reading.Records(ctx, splits, group.Projecting(m.Query, 1, s.add))
		err = s.stream.Close(report.Lines, err)
		report.Spread, report.Changed = s.spread, s.changed
	}
	if err != nil {
		return report, err
	}
	return report, flush()
}

// A lineWriter writes partials as lines.
type lineWriter struct {
	out    *bufio.Writer
	format partial.Format
	text   []byte
}

// add writes a line for each partial of b.
func (w *lineWriter) add(b *partial.Batch) error {
	cells, lists := make([]decimal.Number, len(b.Cells)), make([][]byte, len(w.format.Kinds))
	text, values, owners := w.text[:0], b.Values, w.format.Sets()
	for i, flat := range b.Keys {
		b.CellsAt(cells, i)
		b.SetsAt(lists, owners, i)
		own := 0
		for ; own < len(values) && values[own].Partial == uint32(i); own++ {
			v := values[own]
			lists[v.Aggregate] = partial.AppendValue(lists[v.Aggregate], v.Text.In(b.Data))
		}
		text = w.format.AppendLine(text, flat.In(b.Data), cells, lists)
		for ; own > 0; own, values = own-1, values[1:] {
			lists[values[0].Aggregate] = lists[values[0].Aggregate][:0]
		}
		if len(text) >= writeSize || i == len(b.Keys)-1 {
			if _, err := w.out.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	w.text = text
	return nil
}

// addRows writes the rows of a full table.
func (w *lineWriter) addRows(rows partial.Rows) error {
	for b := range rows {
		w.text = w.format.Print(w.text[:0], b)
		if _, err := w.out.Write(w.text); err != nil {
			return err
		}
	}
	return nil
}
