package input

import (
	"bytes"
	"fmt"
	"slices"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/filter"
	"unskew/internal/read/layout"
	"unskew/internal/read/record"
)

// A finisher takes the batches of any format to what a Spec asks for: it adds
// the columns of a file's directories, filters, and derives. It serves one thread,
// and the files whose layouts give their fields alike.
type finisher struct {
	layout     *layout.Layout
	held, full *record.Spec // without and with the columns that only directories have
	given      []givenColumn
	batch      *record.Batch
	step       *filter.Step
	takesCodes bool
}

// A givenColumn is one whose value a directory gives.
type givenColumn struct{ column, directory int }

func (r *Reading) newFinisher(l *layout.Layout) *finisher {
	f := &finisher{layout: l, held: l.Held(r.Spec), takesCodes: r.TakesCodes}
	f.full = f.held
	if given := l.Given(r.Spec); len(given) > 0 {
		f.full = new(*f.held)
		for _, use := range given {
			column := slices.IndexFunc(f.full.Columns, func(held job.Use) bool { return held.Field == use.Field })
			if column < 0 {
				column, f.full.Columns = len(f.full.Columns), append(slices.Clip(f.full.Columns), use)
			}
			f.given = append(f.given, givenColumn{column, layout.InPartition(l.Partition, use.Field)[0]})
		}
	}
	f.batch, f.step = record.NewBatch(f.full), filter.NewStep(r.Spec, f.full)
	return f
}

// serves reports whether f, which may be nil, can finish the batches of a file.
func (f *finisher) serves(l *layout.Layout) bool {
	return f != nil && (f.layout == l || f.layout.GivesLike(l))
}

// next returns the batch for a format to start and fill.
func (f *finisher) next() *record.Batch {
	f.batch.Reshape(f.held)
	return f.batch
}

// finish returns the records of the batch that a format has filled from a file.
func (f *finisher) finish(l *layout.Layout) *record.Batch {
	b := f.step.Apply(f.withDirectories(l))
	if !f.takesCodes {
		b.SpellAll()
	}
	return b
}

// withDirectories adds their columns to the batch that a format has filled.
func (f *finisher) withDirectories(l *layout.Layout) *record.Batch {
	b := f.batch
	b.Reshape(f.full)
	for _, given := range f.given {
		value := l.Partition[given.directory].Value
		if given.column < len(f.held.Columns) {
			f.checkShared(l, given.column, value)
		}
		b.Fill(given.column, string(value))
	}
	return b
}

// checkShared refuses a record whose own field contradicts the directory of the same name.
func (f *finisher) checkShared(l *layout.Layout, column int, value []byte) {
	b := f.batch
	field := b.Spec.Columns[column].Field
	if absent := b.Tally.Absent; absent != nil { // JSON need not have it
		absent.Fields = slices.DeleteFunc(absent.Fields, func(lacked job.Field) bool { return lacked == field })
	}
	b.Spell(column)
	for row, span := range b.Columns[column] {
		if own := span.In(b.Data); !b.Dropped(row) && !bytes.Equal(own, value) && !b.Spec.IsNull(own) && !meansSame(own, value) {
			fault := &message.Fault{Cause: fmt.Sprintf("field %s is %s here, but %s by the file's directory", field, message.Quote(own), message.Quote(value))}
			fault.Cure = "rename the directory, or run the job from inside it"
			if l.Format != job.JSONL {
				fault.Cure = fmt.Sprintf("give the number %d for the file's own column, or rename the directory", l.Columns[column]+1)
			}
			b.Refuse(row, fault)
			return
		}
	}
}

// meansSame reports whether two texts are one number or boolean, as 1 and 01 are, or true and True.
func meansSame(a, b []byte) bool {
	x, errA := record.ParseNumber(a, 0)
	y, errB := record.ParseNumber(b, 0)
	isBoolean := string(a) == "true" || string(a) == "false"
	return errA == nil && errB == nil && x.Compare(&y) == 0 || isBoolean && bytes.EqualFold(a, b)
}
