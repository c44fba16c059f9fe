// Package record turns lines of text, TSV, CSV or JSON into partials.
//
// A Spec is what the user asked for. Sniff fits it to one file's first bytes,
// giving a Layout, and a Parser applies that to the file's blocks. Where a file
// could be read in two ways, the result is an error that names the flag which
// settles it, never a guess.
package record

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/partial"
)

// MaxSize is the length of the longest record.
const MaxSize = 64 << 20

// A Format is a way to part a line into fields.
type Format string

// The formats. With none, the file's name decides, and else its content.
const (
	Text  Format = "text"
	TSV   Format = "tsv"
	CSV   Format = "csv"
	JSONL Format = "jsonl"
)

// A Header says whether files start with a row of names.
type Header int

// With GuessHeader, only CSV files can have one.
const (
	GuessHeader Header = iota
	HasHeader
	NoHeader
)

// Spaces says whether the spaces around a table's fields belong to them.
type Spaces int

// With AskAboutSpaces they do, but CSV that looks typed with them is refused.
const (
	AskAboutSpaces Spaces = iota
	TrimSpaces
	KeepSpaces
)

// A Field is a number from 1, a column's name, or a JSON path.
type Field string

// number returns the field's number, if it is one.
func (f Field) number() (int, bool) {
	n, err := strconv.Atoi(string(f))
	return n, err == nil
}

// An Aggregate is one column of the result.
type Aggregate struct {
	Kind  partial.Kind
	Field Field // empty for a count
}

// ParseAggregate reads count, or a name and a field such as sum:3.
func ParseAggregate(text string) (Aggregate, error) {
	name, field, _ := strings.Cut(text, ":")
	if strings.EqualFold(text, "count") {
		return Aggregate{}, nil
	}
	for kind := partial.Sum; kind <= partial.Distinct; kind++ {
		if strings.EqualFold(name, kind.String()) && field != "" {
			return Aggregate{kind, Field(field)}, nil
		}
	}
	return Aggregate{}, fmt.Errorf("--agg %q is unknown; use count, sum:F, min:F, max:F, mean:F or distinct:F, where F is a field", text)
}

func (a Aggregate) String() string {
	if a.Field == "" {
		return "count"
	}
	return a.Kind.String() + ":" + string(a.Field)
}

// A Spec says what to read from each record.
type Spec struct {
	Format      Format
	Delimiter   byte // 0: the format's own, which for CSV is found from the file
	Backslashes bool // in CSV, a backslash escapes a quote
	Spaces      Spaces
	Header      Header
	Keys        []Field // none: every field is a key
	Aggregates  []Aggregate
	KeepBlank   bool
	DecimalMark byte     // if set, the other of '.' and ',' parts the thousands
	Nulls       []string // more marks for a missing value

	// Framed says that Hadoop's line reader has been through the input, so that
	// it has no byte order mark and no quoted line break can be trusted.
	Framed bool
}

// Validate reports a contradiction among the flags that made s.
func (s *Spec) Validate() error {
	switch {
	case !slices.Contains([]Format{"", Text, TSV, CSV, JSONL}, s.Format):
		return fmt.Errorf("--format %q is unknown; use text, tsv, csv or jsonl", s.Format)
	case s.Delimiter != 0 && (s.Format == Text || s.Format == JSONL):
		return fmt.Errorf("--format %s has no delimiter; use --format tsv or csv with --delimiter", s.Format)
	case s.Backslashes && s.Format != "" && s.Format != CSV:
		return fmt.Errorf("--format %s has no quotes to escape; use --format csv with --backslash-escapes", s.Format)
	case len(s.Aggregates) > partial.MaxAggregates:
		return fmt.Errorf("a job has at most %d aggregates", partial.MaxAggregates)
	case len(s.Keys) == 0 && len(s.fields()) > 0:
		return errors.New("--words can only count; drop --agg, or name the key with --key")
	}
	for _, field := range s.fields() {
		if n, ok := field.number(); ok && (n < 1 || n > MaxSize) || field == "" {
			return fmt.Errorf("there is no field %q: fields have a name or a number from 1", field)
		}
	}
	return nil
}

// Shape returns the shape of the partials that s gives.
func (s *Spec) Shape() partial.Shape {
	shape := partial.Shape{Columns: max(len(s.Keys), 1)}
	for _, aggregate := range s.Aggregates {
		shape.Kinds = append(shape.Kinds, aggregate.Kind)
	}
	return shape
}

// Names returns a different name for each column of the result.
func (s *Spec) Names() []string {
	var names []string
	add := func(name string) {
		unique := name
		for n := 2; slices.Contains(names, unique); n++ {
			unique = name + "_" + strconv.Itoa(n)
		}
		names = append(names, unique)
	}
	if len(s.Keys) == 0 {
		add("word")
	}
	for _, field := range s.Keys {
		if _, numbered := field.number(); !numbered {
			add(string(field))
		} else if len(s.Keys) == 1 {
			add("key")
		} else {
			add("key_" + string(field))
		}
	}
	for _, aggregate := range s.Aggregates {
		add(strings.Replace(aggregate.String(), ":", "_", 1))
	}
	return names
}

// fields returns the fields that s uses, each once.
func (s *Spec) fields() (fields []Field) {
	seen := map[Field]bool{}
	add := func(field Field) {
		if !seen[field] {
			fields, seen[field] = append(fields, field), true
		}
	}
	for _, field := range s.Keys {
		add(field)
	}
	for _, aggregate := range s.Aggregates {
		if aggregate.Field != "" {
			add(aggregate.Field)
		}
	}
	return fields
}

// Named returns the first field that is given by name, if any.
func (s *Spec) Named() (Field, bool) {
	for _, field := range s.fields() {
		if _, numbered := field.number(); !numbered {
			return field, true
		}
	}
	return "", false
}

// isText reports whether s takes a field as text: as a key or a distinct value.
func (s *Spec) isText(field Field) bool {
	return slices.Contains(s.Keys, field) || slices.Contains(s.Aggregates, Aggregate{partial.Distinct, field})
}

// isNumeric reports whether s takes numbers from a field.
func (s *Spec) isNumeric(field Field) bool {
	return slices.ContainsFunc(s.Aggregates, func(a Aggregate) bool { return a.Field == field && a.Kind != partial.Distinct })
}
