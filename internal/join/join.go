// Package join turns the records of two sides into joined rows, and prints or groups those.
//
// Each side's records are cut down to a key and the pieces of text that joined rows
// take from it. For printing, a piece is some neighbouring columns as they will be
// written, so a row is made ready once, however many partners it has. Package match
// finds the partners, and a joined row is then only copied together.
package join

import (
	"unskew/internal/job"
	"unskew/internal/join/schema"
	"unskew/internal/output"
)

// A Join is a job whose fields have been found.
type Join struct {
	*schema.Schema
	Query job.Query

	style  *output.Style // nil if the rows are grouped
	parts  []part
	pieces [2][][]int // by side and piece, the Columns in it
}

// A part is some neighbouring columns of a joined row that come from the same side.
type part struct {
	first, last int    // among the Columns
	piece       [2]int // of each side's rows, or schema.None
}

// New finds the fields of a job in its sides' headers.
func New(asked job.Job, headers [2]schema.Header) (*Join, error) {
	found, err := schema.Resolve(asked, headers)
	if err != nil {
		return nil, err
	}
	j := &Join{Schema: found, Query: asked.Query}
	if !asked.Query.Groups() {
		rows := output.Options(asked.Output.Rows)
		rows.Names = j.Names()
		j.style = output.NewStyle(rows)
	}
	for column := range j.Columns {
		j.place(column)
	}
	return j, nil
}

// place adds the next column to the last part, or starts one with it.
func (j *Join) place(column int) {
	sidesOf := func(column int) (has [2]bool) {
		for side, from := range j.Columns[column].From {
			has[side] = from != schema.None
		}
		return has
	}
	if column == 0 || j.style == nil || sidesOf(column) != sidesOf(column-1) {
		next := part{first: column, piece: [2]int{schema.None, schema.None}}
		for side, has := range sidesOf(column) {
			if has {
				next.piece[side], j.pieces[side] = len(j.pieces[side]), append(j.pieces[side], nil)
			}
		}
		j.parts = append(j.parts, next)
	}
	last := &j.parts[len(j.parts)-1]
	last.last = column
	for side, piece := range last.piece {
		if piece != schema.None {
			j.pieces[side][piece] = append(j.pieces[side][piece], column)
		}
	}
}

// Pieces returns how many each side's rows have. On a side with late filters the
// last one marks the ghosts, for which it is not empty.
func (j *Join) Pieces() (pieces [2]int) {
	for _, side := range job.Sides {
		pieces[side] = len(j.pieces[side])
		if j.Sides[side].Late != nil {
			pieces[side]++
		}
	}
	return pieces
}
