// Package columnar is the seam between package input and a format that stores
// columns, so that a program links such a format only if it registers it.
package columnar

import (
	"io"

	"unskew/internal/job"
	"unskew/internal/read/filter"
	"unskew/internal/read/record"
)

// A Format reads a file's footer. The source says how values are to be written as text.
type Format func(stored Stored, source job.Source) (File, error)

// Stored is the bytes of a file.
type Stored struct {
	Name string // for messages
	Size int64
	Open func(offset, size int64) (io.ReadCloser, error)
}

// A File is a table in row groups. Several threads may use it at once, and its errors name it.
type File interface {
	// Names lists the columns. The fields of a struct have dotted paths.
	Names() [][]byte
	// Check refuses a column that cannot be read, such as a list.
	Check(column int) error
	RowGroups() []RowGroup
	// Bounds tells what is known of a column's values without reading them.
	Bounds(group, column int) filter.Bounds
	// Scan starts to read some columns, which have passed Check. One that is
	// layout.Absent keeps its place in a batch, for the caller to fill.
	Scan(group int, columns []int) Scanner
}

// A RowGroup is some rows that are stored together.
type RowGroup struct {
	Rows   int // up to math.MaxInt32
	Offset int64
}

// A Scanner reads the rows of a row group in order, on one thread.
type Scanner interface {
	// Read starts b with the next rows, from one up to most. There must be that
	// many left. The place of a row is its number in the batch.
	Read(b *record.Batch, most int) error
	// Skip passes over some rows.
	Skip(rows int) error
	Close()
}
