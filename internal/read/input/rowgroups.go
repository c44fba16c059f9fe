package input

import (
	"context"
	"io"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/columnar"
	"unskew/internal/read/filter"
	"unskew/internal/read/layout"
	"unskew/internal/read/record"
)

// A parquetPass is what the Parquet files of one pass share.
type parquetPass struct {
	*Reading
	ctx       context.Context
	consume   Consume
	splits    []Split
	finishers []*finisher // by thread

	mu     sync.Mutex
	search *columnSearch
}

func (p *parquetPass) checkColumns(split Split, l *layout.Layout) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.search == nil {
		p.search = &columnSearch{Reading: p.Reading}
		for _, split := range p.splits {
			p.search.inputs = append(p.search.inputs, split.File)
		}
	}
	return p.search.check(p.name(split), l)
}

func (p *parquetPass) open(split Split, s *source) (reader, error) {
	if err := p.checkColumns(split, s.Layout); err != nil {
		s.close()
		return nil, err
	}
	r := &rowGroupReader{parquetPass: p, source: s, size: split.File.Size, groups: s.table.RowGroups(), firstRows: []int{0}}
	for i, group := range r.groups {
		r.firstRows = append(r.firstRows, r.firstRows[i]+group.Rows)
	}
	r.end = len(r.groups)
	if split.Layout != nil {
		before := func(offset int64) int {
			return sort.Search(len(r.groups), func(i int) bool { return r.groups[i].Offset >= offset })
		}
		r.start, r.end = before(split.Start), before(split.End)
	}
	rows := r.firstRows[len(r.groups)]
	r.wanted = []rowRange{{0, rows}}
	if split.Sample != nil {
		r.wanted = nil
		for _, piece := range split.Sample.Pieces {
			r.wanted = append(r.wanted, rowRange{int(piece.Start * float64(rows)), int(piece.End * float64(rows))})
		}
	}
	return r, nil
}

// A rowGroupReader gives each thread that asks a row group of its own.
type rowGroupReader struct {
	*parquetPass
	*source
	size       int64
	groups     []columnar.RowGroup
	firstRows  []int // of each row group, and of one past the last
	start, end int   // the row groups of the split
	wanted     []rowRange
	taken      atomic.Int64
}

type rowRange struct{ start, end int }

func (r *rowGroupReader) rows() (unit string, above int) { return rowUnit, r.firstRows[r.start] }

func (r *rowGroupReader) read(thread int) (block, error) {
	group := r.start + int(r.taken.Add(1)) - 1
	if group >= r.end {
		return nil, io.EOF
	}
	return &rowGroup{r, thread, group}, nil
}

// A rowGroup is a block of many batches. A fault's At is its row in the group.
type rowGroup struct {
	*rowGroupReader
	thread, index int
}

func (g *rowGroup) extent() (index, rows int) { return g.index - g.start, g.groups[g.index].Rows }
func (g *rowGroup) rowsBefore(at uint32) int  { return int(at) }

// ranges returns the group's rows that are wanted.
func (g *rowGroup) ranges() (ranges []rowRange) {
	first, end := g.firstRows[g.index], g.firstRows[g.index+1]
	for _, wanted := range g.wanted {
		if rows := (rowRange{max(wanted.start, first) - first, min(wanted.end, end) - first}); rows.start < rows.end {
			ranges = append(ranges, rows)
		}
	}
	return ranges
}

// isRuledOut reports whether the footer shows that the filters drop all the group's rows.
func (g *rowGroup) isRuledOut(held *record.Spec) bool {
	l := g.source.Layout
	return slices.ContainsFunc(g.Spec.Where, func(f job.Filter) bool {
		stored := l.StoredField(f.Field)
		if layout.InPartition(l.Partition, stored) != nil {
			return false
		}
		bounds := filter.Only(nil)
		if column := l.Columns[slices.IndexFunc(held.Columns, func(use job.Use) bool { return use.Field == stored })]; column != layout.Absent {
			bounds = g.table.Bounds(g.index, column)
		}
		return bounds.RuleOut(f, stored, g.Spec.Source)
	})
}

func (g *rowGroup) work() (total record.Tally, err error) {
	if !g.finishers[g.thread].serves(g.source.Layout) {
		g.finishers[g.thread] = g.newFinisher(g.source.Layout)
	}
	ranges := g.ranges()
	if len(ranges) == 0 || g.isRuledOut(g.finishers[g.thread].held) {
		for _, rows := range ranges {
			total.Lines += int64(rows.end - rows.start)
		}
		total.Filtered = total.Lines
		g.showProgress(total.Lines)
		return total, nil
	}
	scanner, row := g.table.Scan(g.index, g.source.Layout.Columns), 0
	defer scanner.Close()
	for _, rows := range ranges {
		if rows.start > row {
			row, err = rows.start, scanner.Skip(rows.start-row)
		}
		for row < rows.end && err == nil && total.Bad <= g.Spec.SkipBad {
			var tally record.Tally
			tally, err = g.nextBatch(scanner, row, rows.end)
			total.Add(tally)
			if total.FirstBad == nil {
				total.FirstBad = tally.FirstBad
			}
			row += int(tally.Lines)
		}
		if row < rows.end || err != nil {
			break
		}
	}
	return total, err
}

// nextBatch hands on some of the rows from start up to end.
func (g *rowGroup) nextBatch(scanner columnar.Scanner, start, end int) (record.Tally, error) {
	f, l := g.finishers[g.thread], g.source.Layout
	stored := f.next()
	if err := scanner.Read(stored, end-start); err != nil {
		return record.Tally{}, err
	}
	for column, place := range l.Columns {
		if place == layout.Absent {
			stored.Fill(column, "")
		}
	}
	rows := int64(stored.Len())
	b := f.finish(l)
	err := g.consume(g.thread, b)
	stored.Data = b.Data // keep what it has grown to
	b.Tally.Lines, b.Tally.Records = rows, int64(b.Len())
	offerSkipping(b)
	for _, fault := range []*message.Fault{b.Tally.FirstBad, b.Refusal} {
		if fault != nil {
			fault.At += uint32(start)
		}
	}
	g.showProgress(rows)
	switch {
	case b.Refusal != nil:
		return b.Tally, b.Refusal
	case err == nil:
		err = g.ctx.Err()
	}
	return b.Tally, err
}

// showProgress counts some rows' share of the group's bytes, whichever columns were read.
func (g *rowGroup) showProgress(rows int64) {
	if group := g.groups[g.index]; g.Progress != nil && rows > 0 {
		g.Progress.Add(max(int64(float64(endOf(g.groups, g.index, g.size)-group.Offset)*float64(rows)/float64(group.Rows)), 1))
	}
}
