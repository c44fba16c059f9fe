package layout

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/record"
	"unskew/internal/storage/hive"
)

// InPartition returns the places of the directories that a field names. There are
// several only if a path has a name twice.
func InPartition(partition []hive.Column, field job.Field) []int {
	if _, numbered := field.Number(); numbered || len(partition) == 0 {
		return nil
	}
	names := make([][]byte, len(partition))
	for i, column := range partition {
		names[i] = column.Name
	}
	return indexNames(names).find(field)
}

// Given returns the stored fields of a Spec whose values the file's directories give.
func (l *Layout) Given(spec *record.Spec) []job.Use {
	return slices.DeleteFunc(slices.Clone(l.Stored(spec).Columns), func(use job.Use) bool { return InPartition(l.Partition, use.Field) == nil })
}

// needsNoField reports whether the directories give all of a Spec's fields. The file's
// records must still be counted, so its first field is Held.
func (l *Layout) needsNoField(spec *record.Spec) bool {
	return !spec.Words() && l.Shared == nil && len(l.Given(spec)) == len(l.Stored(spec).Columns)
}

// Held returns the Spec of the Stored fields that the file itself must give. That is Stored's
// own result unless the job uses its directories.
func (l *Layout) Held(spec *record.Spec) *record.Spec {
	stored := l.Stored(spec)
	if len(l.Given(spec)) == 0 {
		return stored
	}
	held := *stored
	held.Columns = nil
	for _, use := range stored.Columns {
		if slices.Contains(l.Shared, use.Field) {
			held.Columns = append(held.Columns, job.Use{Field: use.Field, AsText: true})
		} else if InPartition(l.Partition, use.Field) == nil {
			held.Columns = append(held.Columns, use)
		}
	}
	if l.needsNoField(spec) {
		held.Columns = []job.Use{{Field: "1"}}
	}
	return &held
}

// GivesLike reports whether two files have the same fields in the same ways, whatever their directories' values.
func (l *Layout) GivesLike(other *Layout) bool {
	sameName := func(a, b hive.Column) bool { return bytes.Equal(a.Name, b.Name) }
	return slices.Equal(l.Literal, other.Literal) && slices.Equal(l.Shared, other.Shared) && slices.EqualFunc(l.Partition, other.Partition, sameName)
}

// placeFields returns a Layout that says only where each of a Spec's fields comes from.
// Has tells whether the file has a column of some name. That goes before a directory of
// the same name, unless a filter tests it: other files have been skipped by their directories.
func placeFields(spec *record.Spec, partition hive.Partition, has func(job.Field) (bool, error)) (*Layout, error) {
	l := &Layout{Partition: partition.Columns()}
	var failure error
	isColumn := func(field job.Field) bool {
		found, err := has(field)
		failure = errors.Join(failure, err)
		return found
	}
	spec.Stored(func(field job.Field) bool {
		literal := InPartition(l.Partition, field) != nil || isColumn(field)
		if literal {
			l.Literal = append(l.Literal, field)
		}
		return literal
	})
	for _, use := range l.Given(spec) {
		hasOwn := isColumn(use.Field)
		if hasOwn && !l.isFiltered(spec, use.Field) {
			l.dropDirectories(use.Field)
			continue
		}
		if err := l.checkOneValue(use.Field); err != nil {
			return nil, err
		}
		if hasOwn {
			l.Shared = append(l.Shared, use.Field)
		}
	}
	return l, failure
}

// StoredField returns the field that a derived one is made of, or else the field itself.
func (l *Layout) StoredField(field job.Field) job.Field {
	stored, _ := field.Derivation(func(field job.Field) bool { return slices.Contains(l.Literal, field) })
	return stored
}

func (l *Layout) isFiltered(spec *record.Spec, stored job.Field) bool {
	places := InPartition(l.Partition, stored)
	return slices.ContainsFunc(spec.Where, func(f job.Filter) bool {
		return slices.Equal(InPartition(l.Partition, l.StoredField(f.Field)), places)
	})
}

func (l *Layout) dropDirectories(field job.Field) {
	for _, place := range slices.Backward(InPartition(l.Partition, field)) {
		l.Partition = slices.Delete(l.Partition, place, place+1)
	}
}

func (l *Layout) checkOneValue(field job.Field) error {
	places := InPartition(l.Partition, field)
	first := l.Partition[places[0]].Value
	for _, place := range places {
		if other := l.Partition[place].Value; !bytes.Equal(other, first) {
			return fmt.Errorf("its directories give %q both as %s and as %s; rename one of them, or run the job from below the first",
				field, message.Quote(first), message.Quote(other))
		}
	}
	return nil
}

// sniffHeld completes the result of placeFields from a file's first lines.
func sniffHeld(spec *record.Spec, head Head, placed *Layout) (*Layout, error) {
	held := placed.Held(spec)
	if placed.needsNoField(spec) {
		// JSON has no first field, but may lack any other.
		named := *placed
		named.Shared = []job.Field{placed.Given(spec)[0].Field}
		if l, err := (sniffer{named.Held(spec)}).sniff(head); err == nil && l.Format == job.JSONL {
			placed, held = &named, named.Held(spec)
		}
	}
	l, err := sniffer{held}.sniff(head)
	if err != nil {
		return nil, err
	}
	l.Literal, l.Partition, l.Shared = placed.Literal, placed.Partition, placed.Shared
	return l, nil
}
