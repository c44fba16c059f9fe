// Package manifest reads and writes the hidden file in which an output directory
// says what its parts hold.
//
// The lines cannot say it: a finished maximum looks like a count, and a key like
// order_17 looks salted. Users store these files: docs/formats.md describes
// them, and every later release must read them.
package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"unskew/internal/job"
	"unskew/internal/storage/files"
	"unskew/internal/value/aggregate"
	"unskew/internal/value/partial"
)

// The version goes up only for a change that an earlier reader must not ignore, and
// a manifest has the lowest that says all it holds.
const (
	firstVersion = 1
	version      = 2 // has Where, Timezone, On, Type and Joined
)

// What parts can hold.
const (
	Results  = "results"
	Partials = "partials"
	Joined   = "joined rows"
)

// A Manifest describes the parts of one directory.
type Manifest struct {
	Version int         `json:"version"`
	Holds   string      `json:"holds"`
	Format  job.Format  `json:"format"`
	Top     int         `json:"top,omitempty"`
	Per     []job.Field `json:"per,omitempty"`
	Salted  bool        `json:"salted"`
	Query
}

// A Query says which rows a job makes. A merge of plain files knows only its shape.
type Query struct {
	Columns    int          `json:"key_columns,omitempty"`
	Kinds      []string     `json:"kinds,omitempty"`      // of the aggregates, as partials spell them
	Keys       []string     `json:"keys,omitempty"`       // the values of --key; none for --words
	Aggregates []string     `json:"aggregates,omitempty"` // the values of --agg
	Where      []string     `json:"where,omitempty"`      // the values of --where
	Timezone   job.Zone     `json:"timezone,omitempty"`   // of --timezone, if a key or an aggregate goes by it
	On         []string     `json:"on,omitempty"`         // the values of --on, for the groups of a join
	Type       job.JoinType `json:"type,omitempty"`       // of that join
	Names      []string     `json:"names,omitempty"`      // of the columns
}

// QueryOf returns the query of a job that reads records.
func QueryOf(j job.Job) Query {
	asked := j.Query
	query := Query{Names: asked.Names()}
	query.SetShape(asked.Shape())
	for _, field := range asked.Keys {
		query.Keys = append(query.Keys, string(field))
	}
	for _, aggregate := range asked.Aggregates {
		query.Aggregates = append(query.Aggregates, aggregate.String())
	}
	for _, filter := range asked.Where {
		query.Where = append(query.Where, filter.String())
	}
	for _, column := range j.Join.On {
		query.On, query.Type = append(query.On, column.String()), cmp.Or(j.Join.Type, job.Inner)
	}
	if slices.ContainsFunc(asked.Uses(), func(use job.Use) bool { return use.Field.TakesTime() }) {
		query.Timezone = j.Sources[0].Timezone
	}
	return query
}

// SetShape sets Columns and Kinds.
func (q *Query) SetShape(shape partial.Shape) {
	q.Columns, q.Kinds = shape.Columns, nil
	for _, kind := range shape.Kinds {
		q.Kinds = append(q.Kinds, kind.Asked().Name)
	}
}

// flags returns the flags that ask for q.
func (q Query) flags() string {
	var asked job.Query
	for _, key := range q.Keys {
		asked.Keys = append(asked.Keys, job.Field(key))
	}
	for _, text := range q.Aggregates {
		name, field, _ := strings.Cut(text, ":") // of a kind that only a later release may know
		asked.Aggregates = append(asked.Aggregates, job.Aggregate{Kind: &aggregate.Kind{Name: name}, Field: job.Field(field)})
	}
	flags := asked.String()
	for _, filter := range q.Where {
		flags += " --where " + shellescape.Quote(filter)
	}
	for _, column := range q.On {
		flags += " --on " + shellescape.Quote(column)
	}
	if q.Type != "" {
		flags += " --type " + string(q.Type)
	}
	if q.Timezone != "" {
		flags += " --timezone " + string(q.Timezone)
	}
	return flags
}

// New describes the rows of a query when they are written as opt says.
func New(query Query, opt job.Rows) Manifest {
	m := Manifest{Version: firstVersion, Holds: Results, Format: opt.Format, Top: opt.Top, Per: opt.Per, Query: query}
	if len(query.Where) > 0 || query.Timezone != "" || query.Type != "" {
		m.Version = version
	}
	if opt.Partials {
		m.Holds = Partials
	}
	return m
}

// OfJoin describes joined rows that are printed, under those names.
func OfJoin(names []string, format job.Format) Manifest {
	return Manifest{Version: version, Holds: Joined, Format: format, Query: Query{Names: names}}
}

// Text returns the content of m's file, which is one line.
func (m Manifest) Text() string {
	text, _ := json.Marshal(m) // Strings and numbers cannot fail.
	return string(text) + "\n"
}

// read returns the manifest of a directory, or nil if it has none.
func read(dir string) (*Manifest, error) {
	const mostBytes = 16 << 20
	name := files.Join(dir, files.ManifestName)
	entry, err := files.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r, err := entry.Open(0)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var m Manifest
	err = json.NewDecoder(io.LimitReader(r, mostBytes)).Decode(&m)
	switch {
	case m.Version > version:
		return nil, fmt.Errorf("%s has version %d, from a later release of unskew; use that release", name, m.Version)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w; restore it, or run its job again", name, err)
	case m.Version < firstVersion || !slices.Contains([]string{Results, Partials, Joined}, m.Holds):
		return nil, fmt.Errorf("%s is damaged: it does not say what the parts hold; restore it, or run its job again", name)
	}
	return &m, nil
}

// whyFinal says why results cannot be added to others, or "" if they can: a
// result of one count or sum is written just as its partial is.
func (m *Manifest) whyFinal() string {
	switch {
	case m.Holds == Partials:
		return ""
	case m.Holds == Joined:
		return "the rows of a join"
	case m.Top > 0:
		return fmt.Sprintf("only the top %d results", m.Top)
	case m.Format != job.TSV:
		return fmt.Sprintf("finished results in %s", m.Format)
	case len(m.Kinds) > 1 || len(m.Kinds) == 1 && m.Kinds[0] != aggregate.Sum.Name:
		return "finished results of " + strings.Join(m.Kinds, ", ")
	case m.Columns > 1:
		return "finished results for keys of several columns"
	}
	return ""
}
