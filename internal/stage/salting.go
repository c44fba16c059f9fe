package stage

import (
	"unskew/internal/salt"
	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// salting passes batches on with salted keys, a window later.
type salting struct {
	stream  *salt.Stream
	waiting [salt.Slots]partial.Batch // the records of each window, without keys
	counts  [salt.Slots]int
	ops     []decimal.Op
	merger  decimal.Merger
	next    func(*partial.Batch) error
	out     partial.Batch

	spread  int64
	changed bool
}

func newSalting(opt salt.Options, shape partial.Shape, memory int64, combine bool, next func(*partial.Batch) error) *salting {
	s := &salting{ops: shape.Ops(), next: next}
	s.out.Cells, s.out.Sets = partial.NewCells(len(s.ops)), make([]multiset.Column, len(shape.Sets()))
	for slot := range s.waiting {
		s.waiting[slot].Cells = make([]*decimal.Column, len(s.ops))
		s.waiting[slot].Sets = make([]multiset.Column, len(s.out.Sets))
	}
	pass := s.passEach
	if opt.ByValue {
		pass = s.passByValue
	} else if combine && !shape.HasSets() {
		pass = s.passMerged
	}
	s.stream = salt.NewStream(opt, memory, func(slot int, salted *salt.Salted) error {
		s.spread, s.changed = s.spread+salted.Spread, s.changed || salted.Changed
		records := &s.waiting[slot]
		err := pass(records, salted)
		records.Data, records.Values, s.counts[slot] = records.Data[:0], records.Values[:0], 0
		for _, column := range records.Cells {
			if column != nil {
				column.Reset()
			}
		}
		for set := range records.Sets {
			records.Sets[set].Reset()
		}
		return err
	})
	return s
}

// add keeps a copy of b until its keys have been salted.
func (s *salting) add(_ int, b *partial.Batch) error {
	const valueBytes = 16
	slot, size := s.stream.Slot(), 0
	records, before := &s.waiting[slot], s.counts[slot]
	for cell, column := range b.Cells {
		if column != nil && records.Cells[cell] == nil {
			records.Cells[cell] = new(decimal.Column)
			records.Cells[cell].AppendColumn(nil, before)
		}
		if kept := records.Cells[cell]; kept != nil {
			size += kept.AppendColumn(column, len(b.Keys))
		}
	}
	for set := range b.Sets {
		size += records.Sets[set].Numbers.AppendColumn(&b.Sets[set].Numbers, len(b.Keys))
	}
	for _, v := range b.Values {
		start := uint32(len(records.Data))
		records.Data, size = scan.Append(records.Data, b.Data, v.Text), size+valueBytes+v.Text.Len()
		v.Text, v.Partial = scan.Span{Start: start, End: uint32(len(records.Data))}, v.Partial+uint32(before)
		records.Values = append(records.Values, v)
	}
	s.counts[slot] += len(b.Keys)
	return s.stream.Add(b.Data, b.Keys, size)
}

// passEach passes on every record.
func (s *salting) passEach(records *partial.Batch, salted *salt.Salted) error {
	s.out.Keys = s.out.Keys[:0]
	for _, id := range salted.Of {
		s.out.Keys = append(s.out.Keys, salted.Keys[id])
	}
	return s.next(&partial.Batch{Data: salted.Data, Keys: s.out.Keys, Cells: records.Cells, Sets: records.Sets})
}

// passMerged passes on one partial for each salted key, which saves looking
// every record's key up a second time.
func (s *salting) passMerged(records *partial.Batch, salted *salt.Salted) error {
	merged := make([]*decimal.Column, len(s.ops))
	for cell, column := range records.Cells {
		if column == nil {
			merged[cell] = decimal.Counts(salted.Weights)
			continue
		}
		s.merger.Merge(s.out.Cells[cell], s.ops[cell], column, salted.Of, len(salted.Keys))
		merged[cell] = s.out.Cells[cell]
	}
	return s.next(&partial.Batch{Data: salted.Data, Keys: salted.Keys, Cells: merged})
}

// passByValue passes on a partial for each value of each record, salted by that
// value. The first of them, or one with no value, takes the record's cells and sets.
func (s *salting) passByValue(records *partial.Batch, salted *salt.Salted) error {
	out, values := &s.out, records.Values
	for record := range salted.Of {
		for first := true; first || len(values) > 0 && values[0].Partial == uint32(record); first = false {
			var text []byte
			if len(values) > 0 && values[0].Partial == uint32(record) {
				v, start := values[0], uint32(len(out.Data))
				text, values = v.Text.In(records.Data), values[1:]
				out.Data = scan.Append(out.Data, records.Data, v.Text)
				v.Text, v.Partial = scan.Span{Start: start, End: uint32(len(out.Data))}, uint32(len(out.Keys))
				out.Values = append(out.Values, v)
			}
			start := uint32(len(out.Data))
			out.Data = salted.AppendKeyFor(out.Data, record, text)
			out.Keys = append(out.Keys, scan.Span{Start: start, End: uint32(len(out.Data))})
			for cell, column := range records.Cells {
				appendIf(first, out.Cells[cell], column, record)
			}
			for set := range records.Sets {
				appendIf(first, &out.Sets[set].Numbers, &records.Sets[set].Numbers, record)
			}
		}
		if len(out.Data) < 32<<10 && record < len(salted.Of)-1 {
			continue
		}
		out.Data = scan.Padded(out.Data)
		if err := s.next(out); err != nil {
			return err
		}
		out.Reset()
	}
	return nil
}

// appendIf appends a record's number if it is wanted, and else a missing one.
func appendIf(wanted bool, to, from *decimal.Column, record int) {
	if wanted {
		to.Append(from.At(record))
	} else {
		to.Append(decimal.Number{})
	}
}
