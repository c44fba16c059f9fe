package job

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/value/aggregate"
	"unskew/internal/value/partial"
)

// A Query says which rows to make of the records.
type Query struct {
	Keys       []Field // none: every field is a key
	Aggregates []Aggregate
	Where      []Filter // a record must pass them all
}

// A Field is a number from 1, a column's name, a JSON path, or a Call on one.
type Field string

// mostFields is as many as the longest record could have.
const mostFields = 64 << 20

// Number returns the field's number, if it is one.
func (f Field) Number() (int, bool) {
	n, err := strconv.Atoi(string(f))
	return n, err == nil
}

// An Aggregate is one column of the result.
type Aggregate struct {
	Kind  *aggregate.Kind
	Field Field // empty if the kind takes whole records
}

// ParseAggregate reads count, or a name and a field such as sum:3.
func ParseAggregate(text string) (Aggregate, error) {
	name, field, hasField := strings.Cut(text, ":")
	kind := aggregate.ForJob(name, hasField)
	if kind == nil || hasField && field == "" {
		return Aggregate{}, fmt.Errorf("%q is unknown; use %s, where F is a field", text, aggregate.Choices())
	}
	return Aggregate{kind, Field(field)}, nil
}

func (a Aggregate) String() string {
	if a.Field == "" {
		return a.Kind.Name
	}
	return a.Kind.Name + ":" + string(a.Field)
}

// Uses returns the fields that q needs, each once. It has none if every field is a key.
func (q Query) Uses() (uses []Use) {
	places := Places{}
	for _, field := range q.Keys {
		places.Add(&uses, Use{Field: field, AsText: true})
	}
	for _, a := range q.Aggregates {
		switch a.Kind.Takes {
		case aggregate.Numbers, aggregate.Set:
			places.Add(&uses, Use{Field: a.Field, AsNumber: true})
		case aggregate.Values, aggregate.Presence:
			places.Add(&uses, Use{Field: a.Field, AsText: true})
		}
	}
	return uses
}

// Validate reports a contradiction among the flags that made q.
func (q Query) Validate() error {
	uses := q.Uses()
	switch {
	case len(q.Aggregates) > partial.MaxAggregates:
		return fmt.Errorf("a job has at most %d aggregates", partial.MaxAggregates)
	case len(q.Keys) == 0 && len(uses) > 0:
		return errors.New("--words can only count; drop --agg, or name the key with --key")
	}
	for _, filter := range q.Where {
		uses = append(uses, Use{Field: filter.Field})
	}
	for _, use := range uses {
		if err := use.Field.validate(); err != nil {
			return err
		}
	}
	return nil
}

// Shape returns the shape of the partials that q gives. Percentiles of one field share its numbers.
func (q Query) Shape() partial.Shape {
	shape := partial.Shape{Columns: max(len(q.Keys), 1)}
	for i, a := range q.Aggregates {
		kind := a.Kind.Stored()
		lender := slices.IndexFunc(q.Aggregates[:i], func(b Aggregate) bool { return b.Kind.Takes == aggregate.Set && b.Field == a.Field })
		if kind.Takes == aggregate.Set && lender >= 0 {
			kind = kind.Borrowing(lender + 1)
		}
		shape.Kinds = append(shape.Kinds, kind)
	}
	return shape
}

// Combines reports whether a combiner leaves one small partial for each key. If
// not, a hot key's values are as heavy as its records, and only salts spread them.
func (q Query) Combines() bool { return !q.Shape().HasMembers() && !q.Shape().HasSets() }

// Names returns a different name for each column of the result.
func (q Query) Names() []string {
	var names []string
	taken := map[string]bool{}
	add := func(name string) {
		unique := name
		for n := 2; taken[unique]; n++ {
			unique = name + "_" + strconv.Itoa(n)
		}
		names, taken[unique] = append(names, unique), true
	}
	if len(q.Keys) == 0 {
		add("word")
	}
	for _, field := range q.Keys {
		if _, numbered := field.Number(); !numbered {
			add(string(field))
		} else if len(q.Keys) == 1 {
			add("key")
		} else {
			add("key_" + string(field))
		}
	}
	for _, a := range q.Aggregates {
		add(strings.Replace(a.String(), ":", "_", 1))
	}
	return names
}
