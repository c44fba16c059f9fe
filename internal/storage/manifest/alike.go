package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"unskew/internal/job"
	"unskew/internal/value/aggregate"
)

// combine returns the query of two sources' partials once they are merged, or
// why they must not be. Filters that choose a time may differ, since adding one
// day to another is what a merge is for.
func combine(query Query, first, next *Source) (Query, error) {
	var flags string
	switch {
	case !slices.EqualFunc(first.Keys, next.Keys, sameField) || !slices.EqualFunc(first.Aggregates, next.Aggregates, sameAggregate):
		flags = "--key and --agg have"
	case !slices.Equal(lastingFilters(first.Where), lastingFilters(next.Where)):
		flags = "--where, apart from tests of a date, has"
	case !slices.EqualFunc(first.On, next.On, strings.EqualFold) || first.Type != next.Type:
		flags = "--on and --type have"
	case first.Timezone != next.Timezone:
		flags = "--timezone has"
	default:
		query.Where = slices.DeleteFunc(slices.Clone(query.Where), func(text string) bool {
			return choosesTime(filterOf(text)) && !slices.Contains(next.Where, text)
		})
		return query, nil
	}
	return Query{}, fmt.Errorf("%s was made with %s, but %s with %s; merge only what the same %s made", first.Name, first.flags(), next.Name, next.flags(), flags)
}

// folded returns a field as a header's names are matched. In a pattern, letter case counts.
func folded(field job.Field) job.Field {
	return field.WithBase(job.Field(strings.ToLower(string(field.Base()))))
}

func sameField(a, b string) bool { return folded(job.Field(a)) == folded(job.Field(b)) }

func sameAggregate(a, b string) bool {
	kindA, fieldA := cutAggregate(a)
	kindB, fieldB := cutAggregate(b)
	return strings.EqualFold(kindA, kindB) && sameField(fieldA, fieldB)
}

// cutAggregate gives avg as mean, and median as p50. A kind that only a later release knows keeps its name.
func cutAggregate(text string) (kind, field string) {
	kind, field, hasField := strings.Cut(text, ":")
	if known := aggregate.ForJob(kind, hasField); known != nil {
		kind = known.Canonical()
	}
	return kind, field
}

// filterOf reads a stored filter. One that only a later release knows is all field.
func filterOf(text string) job.Filter {
	filter, err := job.ParseFilter(text)
	if err != nil {
		return job.Filter{Field: job.Field(text)}
	}
	return filter
}

// lastingFilters returns those that choose no time, in a form that can be compared.
func lastingFilters(where []string) (lasting []string) {
	for _, text := range where {
		if filter := filterOf(text); !choosesTime(filter) {
			filter.Field = folded(filter.Field)
			lasting = append(lasting, filter.String())
		}
	}
	slices.Sort(lasting)
	return slices.Compact(lasting)
}

// choosesTime reports whether a filter is like day(time) >= 2026-10-10, dt = 20261010 or month = 10.
func choosesTime(f job.Filter) bool {
	if f.Operator != job.Equal && !f.Operator.Orders() {
		return false
	}
	call, _ := f.Field.Call()
	isDate := regexp.MustCompile(`^(19|20)\d\d(-[01]\d\b|[01]\d[0-3]\d$)`).MatchString(f.Value)
	return isDate || call.Function.TakesTime() || job.Function(folded(f.Field)).TakesTime()
}
