// Package aggregate describes each kind of result that a job can ask for.
//
// The state of an aggregate is a few numbers, its cells, or else the values
// themselves. Reading, merging, spilling and the lines of partials all follow
// from a Kind, so a new one that has cells needs only an entry here.
package aggregate

import (
	"cmp"
	"slices"
	"strings"

	"unskew/internal/value/decimal"
)

// A Kind is one aggregate, such as a mean.
type Kind struct {
	Name  string // in --agg, and in a line of partials
	Takes Input
	Cells []Cell

	// Result makes the result from the cells. Without it, the only cell is the result.
	Result func(cells []decimal.Number) decimal.Number
	// StoredAs, if set, is the kind whose partials this one's are.
	StoredAs *Kind
	// CountedAs, for a kind that takes Values, takes its place once they have been counted.
	CountedAs *Kind

	// These are for a kind that takes a Set.
	Rank    decimal.Fraction // from the least number to the greatest
	Borrows int              // the aggregate whose set it shares, counted from 1; 0 if it has its own
	FoundAs *Kind            // takes its place once the percentile has been found

	asked *Kind // the one whose place this kind has taken
}

// An Input is what an aggregate takes from each record.
type Input int

// The inputs.
const (
	Nothing Input = iota // no job can ask for this kind
	Records              // it has no field
	Numbers
	Presence // whether the field's text is missing
	Values   // the field's text, of which each different one is kept
	Set      // the field's numbers, all of which are kept
)

// A Cell is one number of an aggregate's state.
type Cell struct {
	Op decimal.Op
	// Counts says that the cell counts the records that have a value, and does
	// not merge the values.
	Counts bool
	// Squares says that it merges the squares of the values.
	Squares bool
}

var (
	sum   = Cell{Op: decimal.Sum}
	count = Cell{Op: decimal.Sum, Counts: true}
)

// The kinds.
var (
	Count   = &Kind{Name: "count", Takes: Records, Cells: []Cell{count}, StoredAs: Sum}
	CountOf = &Kind{Name: "count", Takes: Presence, Cells: []Cell{count}, StoredAs: Sum}
	Sum     = &Kind{Name: "sum", Takes: Numbers, Cells: []Cell{sum}}
	Min     = &Kind{Name: "min", Takes: Numbers, Cells: []Cell{{Op: decimal.Min}}}
	Max     = &Kind{Name: "max", Takes: Numbers, Cells: []Cell{{Op: decimal.Max}}}
	Mean    = &Kind{Name: "mean", Takes: Numbers, Cells: []Cell{sum, count},
		Result: func(cells []decimal.Number) decimal.Number { return decimal.Mean(cells[0], cells[1]) }}
	Avg    = &Kind{Name: "avg", Takes: Numbers, Cells: Mean.Cells, StoredAs: Mean}
	StdDev = &Kind{Name: "stddev", Takes: Numbers, Cells: []Cell{sum, {Op: decimal.Sum, Squares: true}, count},
		Result: func(cells []decimal.Number) decimal.Number { return decimal.StdDev(cells[0], cells[1], cells[2]) }}
	Median   = &Kind{Name: "median", Takes: Set, StoredAs: percentile("p50", 0)}
	Distinct = &Kind{Name: "distinct", Takes: Values, CountedAs: Counted}
	// Counted is a Distinct whose values, found nowhere else, have been counted.
	Counted = &Kind{Name: "counted", Cells: []Cell{count}}
)

var kinds = []*Kind{Count, CountOf, Sum, Min, Max, Mean, Avg, StdDev, Median, Distinct, Counted}

func init() { Counted.asked = Distinct }

func (k *Kind) String() string { return k.Name }

// Stored returns the kind that stands for k in partials.
func (k *Kind) Stored() *Kind {
	if k.StoredAs != nil {
		return k.StoredAs
	}
	return k
}

// Canonical returns the name that k has in common with its other spellings.
func (k *Kind) Canonical() string {
	if k.Stored().Takes == k.Takes {
		return k.Stored().Name
	}
	return k.Name
}

// Asked returns the kind that a job asked for to get partials of kind k.
func (k *Kind) Asked() *Kind { return cmp.Or(k.asked, k) }

// ForJob returns the kind that --agg names, in any letter case, or nil.
func ForJob(name string, hasField bool) *Kind {
	name = strings.ToLower(name)
	listed := find(func(k *Kind) bool { return k.Takes != Nothing && k.Name == name && hasField == (k.Takes != Records) })
	if listed != nil || !hasField {
		return listed
	}
	return percentile(name, 0)
}

// ForPartial returns the kind that a line of partials names, or nil.
func ForPartial(name string) *Kind {
	if listed := find(func(k *Kind) bool { return k.StoredAs == nil && k.Name == name }); listed != nil {
		return listed
	}
	name, isFound := strings.CutPrefix(name, foundPrefix)
	kind := percentile(name, 0)
	if kind != nil && isFound {
		return kind.FoundAs
	}
	return kind
}

func find(matches func(*Kind) bool) *Kind {
	if at := slices.IndexFunc(kinds, matches); at >= 0 {
		return kinds[at]
	}
	return nil
}

// Choices lists what --agg takes, as in "count, sum:F or min:F".
func Choices() string {
	var choices []string
	for _, k := range kinds {
		switch k.Takes {
		case Nothing:
		case Records:
			choices = append(choices, k.Name)
		default:
			choices = append(choices, k.Name+":F")
		}
	}
	return strings.Join(choices, ", ") + " or a percentile from p0:F to p100:F"
}
