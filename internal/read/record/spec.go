// Package record is the seam between reading and all that follows: a Batch of
// columns, which any format can fill, and which knows nothing of what is done
// with it.
//
// Every record of a block ends up in its Batch, or is counted in its Tally as
// blank, bad or filtered.
package record

import (
	"unskew/internal/job"
)

// MaxSize is the length of the longest record.
const MaxSize = 64 << 20

// A Spec says what to read from each record.
type Spec struct {
	job.Source
	Columns []job.Use // none: a batch has one column, with each field as a row of its own
	Where   []job.Filter

	// For a reader that wants whole records.
	Width   int  // if set, a row with more fields is bad, since those would be lost
	Nested  bool // an object or an array in JSON is taken as its text
	AllText bool // a format that has numbers must give their text too

	filtersFollow bool // it is from Stored, for a Spec with filters
}

// SpecOf returns the Spec of a query's records.
func SpecOf(source job.Source, query job.Query) *Spec {
	return &Spec{Source: source, Columns: query.Uses(), Where: query.Where}
}

// Stored returns what a format must read so that a filter.Step can give what s
// asks for: the fields inside derived ones, and those of filters, each once. If
// there are none, that is s itself. IsColumn says whether the file has a column
// with a derived field's name.
func (s *Spec) Stored(isColumn func(job.Field) bool) *Spec {
	stored := &Spec{Source: s.Source, Width: s.Width, Nested: s.Nested, AllText: s.AllText, filtersFollow: len(s.Where) > 0}
	plain := !stored.filtersFollow
	places := job.Places{}
	add := func(use job.Use) {
		if base, calls := use.Field.Derivation(isColumn); calls != nil {
			use, plain = job.Use{Field: base, AsText: true}, false
		}
		places.Add(&stored.Columns, use)
	}
	for _, use := range s.Columns {
		add(use)
	}
	for _, filter := range s.Where {
		add(job.Use{Field: filter.Field, AsText: true})
	}
	if plain {
		return s
	}
	return stored
}

// NeedsText reports whether a column must have its fields, even if it is given as numbers.
func (s *Spec) NeedsText(column int) bool { return s.AllText || s.Columns[column].AsText }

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
