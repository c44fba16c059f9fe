package join

import (
	"slices"

	"unskew/internal/job"
	"unskew/internal/join/row"
	"unskew/internal/join/schema"
	"unskew/internal/output"
	"unskew/internal/read/filter"
	"unskew/internal/read/input"
	"unskew/internal/read/jsonl"
	"unskew/internal/read/record"
	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// Cutting returns a consumer of a side's records for that many threads, which passes on their rows.
func (j *Join) Cutting(side job.Side, threads int, next func(thread int, rows *row.Rows) error) input.Consume {
	cutters := make([]*cutter, max(threads, 1))
	return func(thread int, records *record.Batch) error {
		if cutters[thread] == nil {
			cutters[thread] = j.newCutter(side)
		}
		return next(thread, cutters[thread].cut(records))
	}
}

// A cutter makes rows of one side's records, on one thread.
type cutter struct {
	*Join
	schema.Side
	side    job.Side
	sources [][]int // by piece, its columns in a batch
	filters []*filter.Filter
	passes  []bool
	rows    *row.Rows
	fields  [][]scan.Span // of the piece that is being cut
	screen  output.Screen
}

func (j *Join) newCutter(side job.Side) *cutter {
	c := &cutter{Join: j, Side: j.Sides[side], side: side, rows: row.New(j.Pieces()[side])}
	for _, columns := range j.pieces[side] {
		var sources []int
		for _, column := range columns {
			sources = append(sources, j.Columns[column].From[side])
		}
		c.sources = append(c.sources, sources)
	}
	for _, late := range c.Late {
		c.filters = append(c.filters, filter.Compile(late.Filter, c.Spec.Source))
	}
	return c
}

func (c *cutter) cut(records *record.Batch) *row.Rows {
	if c.Late != nil {
		c.markGhosts(records)
	}
	records.ParseNumbers() // here, where a bad one still has a file and a line
	c.rows.Resize(records.Len())
	c.cutKeys(records)
	for piece := range c.sources {
		c.cutPiece(records, piece)
	}
	if c.Late != nil {
		copy(c.rows.Pieces[len(c.sources)], records.Columns[c.Ghost])
	}
	c.rows.Data = records.Data
	return c.rows
}

// markGhosts keeps only the keys of the records that fail the late filters.
func (c *cutter) markGhosts(records *record.Batch) {
	c.passes = records.Standing(c.passes)
	for i, f := range c.filters {
		f.Test(records, c.Late[i].Column, c.passes)
	}
	for i, passes := range c.passes {
		records.Columns[c.Ghost][i] = scan.Span{}
		if passes {
			continue
		}
		for column := range records.Columns[:c.Ghost] {
			if !slices.Contains(c.Key, column) {
				records.Columns[column][i] = scan.Span{}
			}
		}
		records.Columns[c.Ghost][i].End = 1
	}
}

// cutKeys makes the flat keys, which are empty where any column is missing.
func (c *cutter) cutKeys(records *record.Batch) {
	keys := c.rows.Keys
	switch {
	case records.Controls:
		records.CopyJoined(keys, c.Key, key.Separator, key.Flatten)
	case len(c.Key) > 1: // not in place, which would spoil the pieces
		records.CopyJoined(keys, c.Key, key.Separator, nil)
	default:
		copy(keys, records.Columns[c.Key[0]])
	}
	longestNull := c.Spec.LongestNull()
	for _, column := range c.Key {
		for i, field := range records.Columns[column] {
			if field.Len() <= longestNull && c.Spec.IsNull(field.In(records.Data)) {
				keys[i] = scan.Span{}
			}
		}
	}
}

func (c *cutter) cutPiece(records *record.Batch, piece int) {
	texts, sources := c.rows.Pieces[piece], c.sources[piece]
	c.fields = c.fields[:0]
	for _, source := range sources {
		c.fields = append(c.fields, records.Columns[source])
	}
	switch {
	case c.style == nil:
		copy(texts, c.fields[0])
	case c.style.IsJSON || records.Controls:
		for row := range texts {
			c.write(records, piece, row)
		}
	default:
		if !records.JoinInPlace(texts, sources, c.style.Separator) {
			records.CopyJoined(texts, sources, c.style.Separator, nil)
		}
		for _, row := range c.screen.Find(c.style, records.Data, texts, c.fields) {
			c.write(records, piece, row)
		}
	}
	records.Data = scan.Padded(records.Data)
}

// write makes a row's piece, with each field in the output's own quotes and escapes.
func (c *cutter) write(records *record.Batch, piece, row int) {
	data, keepsTypes := records.Data, c.JSON && c.style.IsJSON
	for n, column := range c.pieces[c.side][piece] {
		if n > 0 {
			data = append(data, c.style.Before(column)...)
		}
		if field := c.fields[n][row]; keepsTypes && !c.Columns[column].Derived && !jsonl.IsString(data, field) {
			data = jsonl.AppendValue(data, field.In(data))
		} else {
			data = c.style.AppendText(data, field.In(data))
		}
	}
	c.rows.Pieces[piece][row] = scan.Span{Start: uint32(len(records.Data)), End: uint32(len(data))}
	records.Data = data
}
