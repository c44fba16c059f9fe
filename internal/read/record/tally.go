package record

import (
	"fmt"

	"unskew/internal/job"
	"unskew/internal/message"
)

// A Tally counts what became of the input that was read.
type Tally struct {
	Lines, Records, Blank, Bad int64
	FirstBad                   *message.Fault // of one block
	Absent                     *Absence       // nil unless JSON records were read
}

// Add adds the counts of more to t.
func (t *Tally) Add(more Tally) {
	t.Lines += more.Lines
	t.Records += more.Records
	t.Blank += more.Blank
	t.Bad += more.Bad
	t.Absent = t.Absent.and(more.Absent)
}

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
