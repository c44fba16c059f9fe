package job

import (
	"fmt"
	"slices"
	"strings"
)

// PerColumns returns the indexes of the columns that --per names, among the first
// Names, which are those of a key's columns.
func (r Rows) PerColumns(keyColumns int) (columns []int, _ error) {
	names := r.Names[:keyColumns]
	for _, field := range r.Per {
		column := slices.IndexFunc(names, func(name string) bool { return name == string(field) || name == "key_"+string(field) })
		if column < 0 {
			column = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, string(field)) })
		}
		if keyColumns == 1 {
			return nil, fmt.Errorf("--per %s needs a key of several columns, and this one has only %s; give --key for both the groups and their rows", field, names[0])
		}
		if column < 0 {
			return nil, fmt.Errorf("--per %s is not a column of the key, which has %s; name one of those, or add --key %[1]s", field, strings.Join(names, ", "))
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// CheckPer fails if --per names no column of the query's key.
func (j Job) CheckPer() error {
	if j.Output.Per == nil {
		return nil
	}
	_, err := Rows{Per: j.Output.Per, Names: j.Query.Names()}.PerColumns(j.Query.Shape().Columns)
	return err
}
