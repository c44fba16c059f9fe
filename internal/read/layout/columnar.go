package layout

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/record"
	"unskew/internal/storage/hive"
)

// Absent is the place of a field that a Parquet file lacks, or that is not needed from it.
const Absent = -1

// IsNamedParquet reports whether a file's name says that it is Parquet.
func IsNamedParquet(name string) bool {
	return slices.Contains([]string{".parquet", ".parq"}, strings.ToLower(path.Ext(name)))
}

// OfParquet returns the layout of a Parquet file with those columns.
func OfParquet(spec *record.Spec, names [][]byte, partition hive.Partition) (*Layout, error) {
	if spec.Words() {
		return nil, fmt.Errorf("a Parquet file has columns and no words; name one with --key: %s", List(names))
	}
	index := indexNames(names)
	l, err := placeFields(spec, partition, func(field job.Field) (bool, error) { return index.find(field) != nil, nil })
	if err != nil {
		return nil, err
	}
	l.Format, l.Names, l.Found = job.Parquet, names, spec.Format == ""
	needsNoField := l.needsNoField(spec)
	for _, use := range l.Held(spec).Columns {
		place := Absent
		switch n, numbered := use.Field.Number(); {
		case needsNoField:
		case numbered && n <= len(names):
			place = n - 1
		case len(index.find(use.Field)) > 1:
			found := index.find(use.Field)
			return nil, fmt.Errorf("%q could be column %d (%s) or column %d (%s); give the column's number",
				use.Field, found[0]+1, message.Quote(names[found[0]]), found[1]+1, message.Quote(names[found[1]]))
		case index.find(use.Field) != nil:
			place = index.find(use.Field)[0]
		}
		l.Columns = append(l.Columns, place)
	}
	return l, nil
}

// Lacks returns the fields of a Spec that neither a Parquet file nor its directories have.
func (l *Layout) Lacks(spec *record.Spec) (fields []job.Field) {
	if l.Format != job.Parquet || l.needsNoField(spec) {
		return nil
	}
	for i, use := range l.Held(spec).Columns {
		if l.Columns[i] == Absent {
			fields = append(fields, use.Field)
		}
	}
	return fields
}

// NoColumn is the error for a field that none of a table's files has. L is the layout of one of them.
func (l *Layout) NoColumn(field job.Field) error {
	cause := fmt.Sprintf("there is no column %q in this file or any other; its columns are %s", field, List(l.Names))
	for _, column := range l.Partition {
		cause += ", " + message.Quote(column.Name)
	}
	return fmt.Errorf("%s; give one of these names or numbers", cause)
}
