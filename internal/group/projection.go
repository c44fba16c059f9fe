package group

import (
	"slices"

	"unskew/internal/job"
	"unskew/internal/read/record"
	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// Projecting returns a consumer of records for that many threads, which passes a
// partial for each record to next. The batches must have the query's Uses as columns.
func Projecting(query job.Query, threads int, next func(thread int, b *partial.Batch) error) func(int, *record.Batch) error {
	projections := make([]*projection, max(threads, 1))
	return func(thread int, records *record.Batch) error {
		if projections[thread] == nil {
			projections[thread] = newProjection(query)
		}
		return next(thread, projections[thread].apply(records))
	}
}

// A projection makes partials of records, on one thread.
type projection struct {
	query      job.Query
	keyColumns []int
	columns    []int // by aggregate, the column of its field

	partials partial.Batch
	keys     []scan.Span
}

func newProjection(query job.Query) *projection {
	places := map[job.Field]int{}
	for i, use := range query.Uses() {
		places[use.Field] = i
	}
	p := &projection{query: query}
	for _, field := range query.Keys {
		p.keyColumns = append(p.keyColumns, places[field])
	}
	if p.keyColumns == nil {
		p.keyColumns = []int{0}
	}
	for _, a := range query.Aggregates {
		p.columns = append(p.columns, places[a.Field])
	}
	return p
}

// apply rejects the records whose numbers are bad, and returns the partials of the rest.
func (p *projection) apply(records *record.Batch) *partial.Batch {
	records.ParseNumbers()
	b := &p.partials
	b.Cells = b.Cells[:0]
	for i, a := range p.query.Aggregates {
		for _, cell := range a.Kind.Cells {
			b.Cells = append(b.Cells, cellOf(a.Kind, cell, records.Numbers(p.columns[i])))
		}
	}
	p.takeValues(records)
	b.Keys = p.flatKeys(records)
	b.Data = records.Data
	return b
}

func cellOf(kind *aggregate.Kind, cell aggregate.Cell, numbers *decimal.Column) *decimal.Column {
	switch {
	case kind.Takes == aggregate.Records:
		return nil
	case cell.Counts:
		return numbers.Presence()
	}
	return numbers
}

func (p *projection) takeValues(records *record.Batch) {
	values, takers := p.partials.Values[:0], 0
	for i, a := range p.query.Aggregates {
		if a.Kind.Takes != aggregate.Values {
			continue
		}
		takers++
		values = appendValues(values, records, p.columns[i], uint8(i))
	}
	if takers > 1 {
		slices.SortStableFunc(values, func(a, b partial.Value) int { return int(a.Partial) - int(b.Partial) })
	}
	p.partials.Values = values
}

func appendValues(values []partial.Value, records *record.Batch, column int, aggregate uint8) []partial.Value {
	longestNull := records.Spec.LongestNull()
	for row, text := range records.Columns[column] {
		if text.Len() > longestNull || !records.Spec.IsNull(text.In(records.Data)) {
			values = append(values, partial.Value{Text: text, Partial: uint32(row), Aggregate: aggregate})
		}
	}
	return values
}

// flatKeys returns each record's key in its flat form.
func (p *projection) flatKeys(records *record.Batch) []scan.Span {
	if len(p.keyColumns) == 1 && !records.Controls {
		return records.Columns[p.keyColumns[0]]
	}
	p.keys = resize(p.keys, records.Len())
	if records.Controls {
		records.CopyJoined(p.keys, p.keyColumns, key.Separator, key.Flatten)
	} else if !records.JoinInPlace(p.keys, p.keyColumns, key.Separator) {
		records.CopyJoined(p.keys, p.keyColumns, key.Separator, nil)
	}
	return p.keys
}
