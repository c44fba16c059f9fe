package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Side is one of a join's two sources, and its place in Job.Sources.
type Side int

// The sides.
const (
	Left Side = iota
	Right
)

// Sides lists both.
var Sides = [2]Side{Left, Right}

// Other returns the side that s is joined to.
func (s Side) Other() Side { return 1 - s }

func (s Side) String() string { return [...]string{"left", "right"}[s] }

// A Join says how the records of two sources make rows. The job's Query applies
// to those, and has no aggregates if they are printed as they are.
type Join struct {
	On       []KeyColumn // none if the job is no join
	Type     JoinType
	Select   []Field
	Strategy Strategy // empty: the plan chooses

	// For the right side alone.
	RightFormat    Format
	RightDelimiter byte
	RightHeader    Header
}

// A KeyColumn is a field of each side, which must be equal.
type KeyColumn [2]Field

// A JoinType says which rows a join has, as in SQL.
type JoinType string

// The types. The empty one is Inner.
const (
	Inner     JoinType = "inner"
	LeftJoin  JoinType = "left"
	RightJoin JoinType = "right"
	Full      JoinType = "full"
	Semi      JoinType = "semi"
	Anti      JoinType = "anti"
)

// JoinTypes lists them all.
var JoinTypes = []JoinType{Inner, LeftJoin, RightJoin, Full, Semi, Anti}

// Pairs reports whether the join has a row for each pair of partners. If not, it has only left rows.
func (t JoinType) Pairs() bool { return t != Semi && t != Anti }

// KeepsLone reports whether the join has the rows of a side that find no partner.
func (t JoinType) KeepsLone(side Side) bool {
	if side == Left {
		return t == LeftJoin || t == Full || t == Anti
	}
	return t == RightJoin || t == Full
}

// A Strategy is a way for Streaming jobs to bring partners together.
type Strategy string

// The strategies.
const (
	ByBroadcast Strategy = "broadcast" // every mapper gets all of one side
	ByShuffle   Strategy = "shuffle"
)

// IsJoin reports whether j joins two sources.
func (j Job) IsJoin() bool { return len(j.Join.On) > 0 }

// Groups reports whether q makes a row for each key, and does not pass on the rows of a join.
func (q Query) Groups() bool { return len(q.Aggregates) > 0 }

// parseKeyColumn reads F or F=G. An equals sign inside a derived field's brackets parts nothing.
func parseKeyColumn(text string) (KeyColumn, error) {
	column := KeyColumn{Field(text), Field(text)}
	if at := indexAfterCall(text, "="); at >= 0 {
		column = KeyColumn{Field(strings.TrimSpace(text[:at])), Field(strings.TrimSpace(text[at+1:]))}
	}
	if column[Left] == "" || column[Right] == "" || column[Right][0] == '=' {
		return column, fmt.Errorf("%q is not a field, or two with = between them; write it like id or user=id", text)
	}
	return column, nil
}

func (k KeyColumn) String() string {
	if k[Left] == k[Right] {
		return string(k[Left])
	}
	return string(k[Left] + "=" + k[Right])
}

// parseJoin completes a join whose flags have been read: it parts the sides, and
// drops the query that goes without saying in other jobs.
func (j *Job) parseJoin(given Values) error {
	if len(given["key"]) == 0 && len(given["agg"]) == 0 {
		j.Query.Keys, j.Query.Aggregates = nil, nil
	}
	left, right := j.Sources[Left], j.Sources[Left]
	if inputs := left.Inputs; len(inputs) == len(Sides) {
		left.Inputs, right.Inputs = inputs[:1:1], inputs[1:]
	}
	right.Format = cmp.Or(j.Join.RightFormat, right.Format)
	right.Header = cmp.Or(j.Join.RightHeader, right.Header)
	if right.Format != left.Format && right.Format != CSV {
		right.Backslashes = false
	}
	if right.Format != left.Format && right.Format != CSV && right.Format != TSV {
		right.Delimiter = 0
	}
	right.Delimiter = cmp.Or(j.Join.RightDelimiter, right.Delimiter)
	j.Sources = []Source{left, right}
	if err := right.Validate(); err != nil {
		return fmt.Errorf("for the right side, %w", err)
	}
	if len(given["words"]) > 0 {
		return errors.New("--words does not apply to a join; name the key with --key")
	}
	return j.validateJoin()
}

func (j Job) validateJoin() error {
	join, groups := j.Join, j.Query.Groups()
	named := slices.Clone(join.Select)
	for _, column := range join.On {
		named = append(named, column[:]...)
	}
	for _, field := range named {
		if err := field.validate(); err != nil {
			return err
		}
	}
	switch {
	case join.Type != "" && !slices.Contains(JoinTypes, join.Type):
		return fmt.Errorf("--type %q is unknown; use inner, left, right, full, semi or anti", join.Type)
	case !slices.Contains([]Strategy{"", ByBroadcast, ByShuffle}, join.Strategy):
		return fmt.Errorf("--strategy %q is unknown; use broadcast or shuffle", join.Strategy)
	case groups && join.Select != nil:
		return errors.New("--select prints joined rows, and --key and --agg group them; give one or the other")
	case !groups && (j.Output.Top > 0 || j.Output.Partials):
		return errors.New("--top and --partials need --key or --agg; for the first few joined rows, pipe them into head")
	}
	return nil
}
