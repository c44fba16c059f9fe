package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"unskew/internal/job"
	"unskew/internal/message"
)

// An Absence lists the fields that none of some JSON records has. In one record
// a field may be left out, but one that all records lack is misspelt.
type Absence struct {
	Fields  []job.Field
	At      uint32 // where the example starts in its block
	Example []byte // the first of the records
}

// NewAbsence lists the columns that are not present in any record of a block.
func NewAbsence(columns []job.Use, present []bool, at uint32, example []byte) *Absence {
	a := &Absence{At: at}
	for i, column := range columns {
		if !present[i] {
			a.Fields = append(a.Fields, column.Field)
		}
	}
	if a.Fields != nil {
		a.Example = bytes.Clone(example)
	}
	return a
}

// and returns the fields that are absent from the records of both. Nil stands for no records.
func (a *Absence) and(b *Absence) *Absence {
	if a == nil {
		return b
	}
	if b == nil || len(a.Fields) == 0 {
		return a
	}
	both := *a
	both.Fields = slices.DeleteFunc(slices.Clone(a.Fields), func(field job.Field) bool { return !slices.Contains(b.Fields, field) })
	return &both
}

// Any reports whether there are records, and a field is in none of them.
func (a *Absence) Any() bool { return a != nil && len(a.Fields) > 0 }

// Err returns an error if Any is true. Place says where the example is.
func (a *Absence) Err(place string) error {
	if !a.Any() {
		return nil
	}
	cause := fmt.Sprintf("%s: no record has the field %q", place, a.Fields[0])
	var object map[string]json.RawMessage
	if json.Unmarshal(a.Example, &object) != nil || len(object) == 0 {
		return fmt.Errorf("%s; one is %s, so check the path", cause, message.Quote(a.Example))
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(object))[:min(len(object), message.MostListed)] {
		names = append(names, message.Quote([]byte(name)))
	}
	return fmt.Errorf("%s; check the path against %s, whose fields are %s", cause, message.Quote(a.Example), strings.Join(names, ", "))
}
