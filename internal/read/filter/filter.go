// Package filter applies --where. A Filter is one test, and a Step is all that
// happens between a format and whoever reads its records.
package filter

import (
	"bytes"
	"fmt"
	"regexp"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/record"
	"unskew/internal/value/decimal"
	"unskew/internal/value/scan"
)

// A Filter tests values on one thread. They are those of its field as it is
// written, so a derived one must have been computed.
type Filter struct {
	job.Filter
	test test
	one  *record.Batch // for Passes
}

// A test clears passes for each row that fails, and doubts those that it cannot judge.
type test func(b *record.Batch, column int, passes []bool)

// Compile prepares a valid filter for values from a source.
func Compile(asked job.Filter, source job.Source) *Filter {
	f := &Filter{Filter: asked, one: record.NewBatch(&record.Spec{Source: source, Columns: []job.Use{{Field: asked.Field, AsText: true}}})}
	limit, err := record.ParseNumber([]byte(asked.Value), source.DecimalMark)
	switch {
	case asked.Operator.TakesPattern():
		pattern, wanted := regexp.MustCompile(asked.Value), asked.Operator == job.Matches
		f.test = f.eachText(func(text []byte) bool { return pattern.Match(text) == wanted })
	case !asked.Operator.Orders():
		value, wanted := asked.Value, asked.Operator == job.Equal
		if f.one.Spec.IsNull([]byte(value)) {
			value = ""
		}
		f.test = f.eachText(func(text []byte) bool { return (string(text) == value) == wanted })
	case err == nil:
		f.test = f.numbers(limit)
	default:
		f.test = f.eachText(func(text []byte) bool { return len(text) > 0 && f.accepts(bytes.Compare(text, []byte(asked.Value))) })
	}
	return f
}

// Test clears passes for each row whose field in a column fails. Of the rows that
// were passing, it rejects those whose field is bad.
func (f *Filter) Test(b *record.Batch, column int, passes []bool) {
	f.test(b, column, passes)
	b.Settle(passes)
}

// Passes tests one value. An error says that a record with that value is bad.
func (f *Filter) Passes(text []byte) (bool, error) {
	whole := []scan.Span{{End: uint32(len(text))}}
	f.one.Start(scan.Padded(append(f.one.Data[:0], text...)), whole)
	copy(f.one.Columns[0], whole)
	passes := []bool{true}
	f.Test(f.one, 0, passes)
	if fault := f.one.Tally.FirstBad; fault != nil {
		return false, fault
	}
	return passes[0], nil
}

// eachText returns a test for which a missing value is the empty text.
func (f *Filter) eachText(holds func(text []byte) bool) test {
	return func(b *record.Batch, column int, passes []bool) {
		for row, field := range b.Columns[column] {
			text := field.In(b.Data)
			if f.one.Spec.IsNull(text) {
				text = nil
			}
			passes[row] = passes[row] && holds(text)
		}
	}
}

func (f *Filter) numbers(limit decimal.Number) test {
	spec := f.one.Spec
	return func(b *record.Batch, column int, passes []bool) {
		for row, field := range b.Columns[column] {
			text := field.In(b.Data)
			if !passes[row] || spec.IsMissing(bytes.TrimSpace(text)) {
				passes[row] = false
				continue
			}
			number, err := record.ParseNumber(text, spec.DecimalMark)
			if err != nil {
				b.Doubt(row, column, func() *message.Fault {
					fault := record.NumberFault(f.Field, text, spec.DecimalMark, err)
					fault.Cause = fmt.Sprintf("--where %q: %s", f.Filter, fault.Cause)
					return fault
				})
				continue
			}
			passes[row] = f.accepts(number.Compare(&limit))
		}
	}
}

// accepts reports whether a test of order holds for a field that is less than,
// equal to or more than its value, as order is -1, 0 or 1.
func (f *Filter) accepts(order int) bool {
	switch f.Operator {
	case job.Less:
		return order < 0
	case job.AtMost:
		return order <= 0
	case job.More:
		return order > 0
	}
	return order >= 0
}
