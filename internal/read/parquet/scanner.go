package parquet

import (
	"fmt"
	"sync"

	"unskew/internal/read/columnar"
	"unskew/internal/read/layout"
	"unskew/internal/read/record"
	"unskew/internal/value/scan"
)

const (
	// The columns of a batch of this many rows stay in the processor's nearest caches.
	batchRows = 2048
	// batchText bounds the text of a column in a batch, unless one value is longer.
	batchText = 4 << 20
	// maxText bounds that of a whole batch, well within what a scan.Span can reach.
	maxText = 1 << 30
)

// places gives each row of a batch its number.
var places = sync.OnceValue(func() []scan.Span {
	places := make([]scan.Span, batchRows)
	for row := range places {
		places[row].Start = uint32(row)
	}
	return places
})

// A scanner reads the chunks of a row group side by side.
type scanner struct {
	file    *file
	group   int
	readers []*columnReader // all that it has memory for
	columns []*columnReader // those in use
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func (f *file) Scan(group int, columns []int) columnar.Scanner {
	s := scanners.Get().(*scanner)
	s.file, s.group, s.columns = f, group, s.columns[:0]
	for place, column := range columns {
		if place == len(s.readers) {
			s.readers = append(s.readers, &columnReader{place: place})
		}
		if column == layout.Absent {
			continue
		}
		c := s.readers[place]
		c.reset(f, &f.fields[column], group)
		c.scale, c.small = 0, 0
		s.columns = append(s.columns, c)
	}
	return s
}

func (s *scanner) Read(b *record.Batch, most int) (err error) {
	defer s.file.explain(&err)
	rows := min(most, batchRows)
	for _, c := range s.columns {
		if _, err := c.advance(0); err != nil {
			return c.field.locate(err, s.group)
		}
		rows = min(rows, c.rows)
		if c.indexed != nil {
			rows = min(rows, 1+batchText/(c.indexed.longest+1))
		}
	}
	b.Start(scan.Padded(b.Data[:0]), places()[:rows])
	for _, c := range s.columns {
		err := c.read(b)
		if err == nil && len(b.Data) > maxText {
			err = unreadable(fmt.Sprintf("%d rows hold more than %d MiB", rows, maxText>>20))
		}
		if err != nil {
			return c.field.locate(err, s.group)
		}
	}
	return nil
}

func (s *scanner) Skip(rows int) (err error) {
	defer s.file.explain(&err)
	for _, c := range s.columns {
		if err := c.skip(rows); err != nil {
			return c.field.locate(err, s.group)
		}
	}
	return nil
}

func (s *scanner) Close() {
	for _, c := range s.columns {
		c.window.close()
	}
	scanners.Put(s)
}
