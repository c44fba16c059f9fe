package record

import (
	"fmt"

	"unskew/internal/job"
	"unskew/internal/message"
)

// A Tally counts what became of the input that was read.
type Tally struct {
	Lines, Records, Blank, Bad int64
	Filtered                   int64          // records that --where has ruled out
	FirstBad                   *message.Fault // of one block
	Absent                     *Absence       // nil unless JSON records were read
}

// Add adds the counts of more to t.
func (t *Tally) Add(more Tally) {
	t.Lines += more.Lines
	t.Records += more.Records
	t.Blank += more.Blank
	t.Bad += more.Bad
	t.Filtered += more.Filtered
	t.Absent = t.Absent.and(more.Absent)
}

// Read returns how many records there were, with those filtered and bad.
func (t Tally) Read() int64 { return t.Records + t.Filtered + t.Bad }

// FixIt is the cure for a bad record of which no more is known.
const FixIt = "fix the record"

// NoField is the fault of a record that ends before a field.
func NoField(field job.Field, text []byte) *message.Fault {
	return &message.Fault{
		Cause: fmt.Sprintf("there is no field %s in %s", field, message.Quote(text)),
		Cure:  "check --format and --delimiter, or " + FixIt,
		Stray: true,
	}
}
