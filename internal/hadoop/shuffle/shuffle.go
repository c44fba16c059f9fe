// Package shuffle knows what a user's job expects of Hadoop's shuffle: where a
// line's key ends, which records must meet, and in what order.
//
// A record's group is the part of its key that picks the reducer. It is the whole
// key unless the job has a partitioner, and it is what unskew places or splits.
package shuffle

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"unskew/internal/hadoop/keyfields"
	"unskew/internal/job"
)

// A Record is what a reducer reads as one line.
type Record struct {
	Key, Value []byte
	KeyOnly    bool // no separator follows the key
}

// AppendRest appends a tab and the value, if r has them, and a line end.
func (r Record) AppendRest(dst []byte) []byte {
	if !r.KeyOnly {
		dst = append(append(dst, '\t'), r.Value...)
	}
	return append(dst, '\n')
}

// Clone returns a record that borrows nothing.
func (r Record) Clone() Record { return Record{bytes.Clone(r.Key), bytes.Clone(r.Value), r.KeyOnly} }

// Rules are those of one job.
type Rules struct {
	separator           []byte
	reducerSeparator    string
	fields              int
	partitionBy, sortBy keyfields.Spec
	ofResults           bool
}

var tab = []byte{'\t'}

// New returns the rules for a mapper's lines.
func New(s job.Shuffle) (*Rules, error) {
	keySeparator := cmp.Or(s.KeySeparator, "\t")[0]
	partitionBy, err := keyfields.Parse(s.PartitionBy, keySeparator)
	if err != nil {
		return nil, fmt.Errorf("the partitioner's options: %w", err)
	}
	sortBy, err := keyfields.Parse(s.SortBy, keySeparator)
	if err != nil {
		return nil, fmt.Errorf("the comparator's options: %w", err)
	}
	return &Rules{
		separator: []byte(cmp.Or(s.Separator, "\t")), reducerSeparator: cmp.Or(s.ReducerSeparator, "\t"),
		fields: max(s.KeyFields, 1), partitionBy: partitionBy, sortBy: sortBy,
	}, nil
}

// ForResults returns the rules for what the job's combiner or reducer prints. Such
// a line has a tab after its key, and may lack key fields that only served to sort.
func (r *Rules) ForResults() *Rules {
	results := *r
	results.ofResults = true
	if !bytes.Equal(r.separator, tab) {
		results.separator, results.fields = tab, 1
	}
	return &results
}

// Separator returns what ends a key.
func (r *Rules) Separator() []byte { return r.separator }

// Parse returns the record of a line, from which it borrows.
func (r *Rules) Parse(line []byte) Record {
	key, value := keyfields.Cut(line, r.separator, r.fields)
	return Record{key, value, r.ofResults && value == nil && bytes.Contains(key, tab)}
}

// AppendLine appends the line that a reducer reads for a record, with its end.
func (r *Rules) AppendLine(dst []byte, record Record) []byte {
	dst = append(dst, record.Key...)
	if !record.KeyOnly {
		dst = append(append(dst, r.reducerSeparator...), record.Value...)
	}
	return append(dst, '\n')
}

// Group returns the group of a key. It borrows from key or from *buffer.
func (r *Rules) Group(buffer *[]byte, key []byte) []byte {
	if r.partitionBy.IsEmpty() {
		return key
	}
	*buffer = r.partitionBy.AppendPart((*buffer)[:0], key)
	return *buffer
}

// OrdersGroups reports whether a reducer can rely on the order of a group's records.
func (r *Rules) OrdersGroups() bool { return !r.partitionBy.IsEmpty() }

// HasComparator reports whether keys are in another order than that of their bytes.
func (r *Rules) HasComparator() bool { return !r.sortBy.IsEmpty() }

// AppendOrder appends bytes that sort as the comparator sorts key. With no comparator there are none.
func (r *Rules) AppendOrder(dst, key []byte) []byte { return r.sortBy.AppendOrder(dst, key) }

// Sorted returns the input of a reducer that gets these records. Those of one key keep their order.
func (r *Rules) Sorted(records []Record) (text []byte) {
	type entry struct {
		order  []byte
		record *Record
	}
	entries := make([]entry, len(records))
	for i := range records {
		entries[i] = entry{append(r.AppendOrder(nil, records[i].Key), records[i].Key...), &records[i]}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	for _, e := range entries {
		text = r.AppendLine(text, *e.record)
	}
	return text
}
