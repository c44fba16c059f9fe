// Package record is the seam between reading and all that follows: a Batch of
// columns, which any format can fill, and which knows nothing of what is done
// with it.
//
// Every record of a block ends up in its Batch, or is counted in its Tally as
// blank or bad.
package record

import "unskew/internal/job"

// MaxSize is the length of the longest record.
const MaxSize = 64 << 20

// A Spec says what to read from each record.
type Spec struct {
	job.Source
	Columns []job.Use // none: a batch has one column, with each field as a row of its own
}

// Words reports whether each field is a row of its own.
func (s *Spec) Words() bool { return len(s.Columns) == 0 }

// Named returns the first field that is given by name, if any.
func (s *Spec) Named() (job.Field, bool) {
	for _, column := range s.Columns {
		if _, numbered := column.Field.Number(); !numbered {
			return column.Field, true
		}
	}
	return "", false
}
