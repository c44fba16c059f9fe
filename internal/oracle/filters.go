package oracle

import (
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"unskew/internal/job"
)

// A view is what a job sees of its records: those that pass its filters, with a
// first key that may be derived. It writes a time into each record's last column.
type view struct {
	rng     *rand.Rand
	style   style
	null    string
	zone    *time.Location
	pattern bool                 // times need --time-format
	times   map[string]time.Time // by their text
	key     field
	filters []func(row) bool
}

// A field is what a job calls something, and how to get it.
type field struct {
	name job.Field
	of   func(row) string
}

const timeColumn = 5

// newView adds some filters and derived fields to every second job, whose keys must have been set.
func newView(seed uint64, s style, j *Job) *view {
	v := &view{rng: rand.New(rand.NewPCG(seed, 5)), style: s, times: map[string]time.Time{}}
	v.key = v.column(0)
	if v.rng.IntN(2) == 0 {
		return v
	}
	if v.rng.IntN(3) == 0 {
		v.null, j.Source.Nulls, j.Flags = "None", []string{"None"}, append(j.Flags, "--null", "None")
	}
	if zone := pickOne(v.rng, "", "", "UTC", "America/New_York", "Asia/Kathmandu"); zone != "" {
		v.zone, _ = time.LoadLocation(zone)
		j.Source.Timezone, j.Flags = job.Zone(zone), append(j.Flags, "--timezone", zone)
	}
	if v.rng.IntN(4) == 0 {
		v.pattern, j.Source.TimeFormat, j.Flags = true, "%d.%m.%y-%I.%M%p%z", append(j.Flags, "--time-format", "%d.%m.%y-%I.%M%p%z")
	}
	v.key = pickOne(v.rng, v.key, v.text(0), v.text(0), v.time())
	j.Flags[slices.Index(j.Flags, "--key")+1], j.Query.Keys[0] = string(v.key.name), v.key.name
	for range v.rng.IntN(4) {
		filter := v.addFilter()
		j.Query.Where, j.Flags = append(j.Query.Where, filter), append(j.Flags, "--where", filter.String())
	}
	return v
}

func pickOne[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (v *view) column(column int) field {
	return field{v.style.field(column), func(r row) string { return r[column] }}
}

// filled returns "" for a missing value.
func (v *view) filled(text string) string {
	if text == `\N` || text == v.null {
		return ""
	}
	return text
}

// call puts a function around a field. Its name has a %s for that field.
func (v *view) call(name string, inner field, function func(string) string) field {
	return field{job.Field(fmt.Sprintf(name, inner.name)), func(r row) string {
		if text := v.filled(inner.of(r)); text != "" {
			return function(text)
		}
		return ""
	}}
}

// text returns a column inside one or two functions of text.
func (v *view) text(column int) field {
	f := v.column(column)
	for range 1 + v.rng.IntN(2) {
		pattern := regexp.MustCompile(pickOne(v.rng, `\d`, `^(.{1,2})`, `(_)|[a(=,]+`, `[^"']*$`))
		f = pickOne(v.rng, v.call("trim(%s)", f, strings.TrimSpace),
			v.call("lower(%s)", f, func(text string) string {
				return regexp.MustCompile(`\pL+`).ReplaceAllStringFunc(text, strings.ToLower)
			}),
			v.call("match(%s,"+pattern.String()+")", f, func(text string) string {
				return append(pattern.FindStringSubmatch(text), "", "")[min(pattern.NumSubexp(), 1)]
			}))
	}
	return f
}

func (v *view) time() field {
	unit := pickOne(v.rng, [2]string{"month", "2006-01"}, [2]string{"day", time.DateOnly}, [2]string{"hour", "2006-01-02T15"}, [2]string{"minute", "2006-01-02T15:04"})
	f := v.call(unit[0]+"(%s)", v.column(timeColumn), func(text string) string { return v.times[text].Format(unit[1]) })
	if v.rng.IntN(5) == 0 {
		return v.call("year(%s)", f, func(text string) string { return text[:4] })
	}
	return f
}

func (v *view) addFilter() job.Filter {
	f, value := pickOne(v.rng, v.column(0), v.column(4), v.text(4)), pickOne(v.rng, "", "a", " ", "NULL", "5_1", `5"`, "a b", "=1+1")
	operator := pickOne(v.rng, job.NotEqual, job.NotEqual, job.Equal, job.Less, job.AtMost, job.More, job.AtLeast)
	switch kind := v.rng.IntN(4); {
	case kind == 0:
		operator, value = pickOne(v.rng, job.Matches, job.NotMatches), pickOne(v.rng, "1", "^a", "^$", "_1$", `[0-4"']$`, "(?i)null|é")
	case kind == 1:
		f, value = v.column(2+v.rng.IntN(2)), pickOne(v.rng, "0", "-12.5", "1.50", "1e3", "0.00000000000000000001", "9223372036854775807")
	case kind == 2 && operator.Orders():
		f = v.time()
		value = "2025-12"
		if strings.HasPrefix(string(f.name), "year") {
			value = "2026"
		}
	case operator.Orders():
		value = cmp.Or(value, "5_")
	}
	holds := testOf(operator, value)
	v.filters = append(v.filters, func(r row) bool { return holds(v.filled(f.of(r))) })
	return job.Filter{Field: f.name, Operator: operator, Value: value}
}

// testOf returns a filter's test of a text, which is empty if it is missing.
func testOf(operator job.Operator, value string) func(text string) bool {
	if operator.TakesPattern() {
		pattern := regexp.MustCompile(value)
		return func(text string) bool { return pattern.MatchString(text) == (operator == job.Matches) }
	}
	limit, isNumber := new(big.Rat).SetString(value)
	return func(text string) bool {
		if !operator.Orders() {
			return (text == value) == (operator == job.Equal)
		}
		order, present := strings.Compare(text, value), text != ""
		if isNumber && !strings.Contains(value, "_") {
			var number *big.Rat
			if number, present = new(big.Rat).SetString(text); present {
				order = number.Cmp(limit)
			}
		}
		return present && strings.Contains(string(operator), []string{"<", "=", ">"}[order+1])
	}
}

// dress gives a record its time, and now and then the job's own mark of a missing value.
func (v *view) dress(r row) row {
	r[timeColumn] = v.drawTime()
	if v.null != "" && v.rng.IntN(5) == 0 {
		r[pickOne(v.rng, 0, 2, 3, 4, timeColumn)] = v.null
	}
	return r
}

// drawTime returns the text of a time near a new year and a change of the clocks.
func (v *view) drawTime() string {
	const first, span = 1761800000, 80 * 24 * 3600
	zone := time.FixedZone("", pickOne(v.rng, 0, 3600, -8*3600, 19800))
	at := time.Unix(first+v.rng.Int64N(span), v.rng.Int64N(1e9)).In(zone)
	notation := pickOne(v.rng, time.RFC3339, time.RFC3339Nano, "2006-01-02 15:04:05.000 -0700", "02/Jan/2006:15:04:05 -0700", "20060102T150405Z0700",
		"2006-01-02T15:04:05", "seconds", "milliseconds", `\N`)
	if v.pattern {
		notation = "02.01.06-03.04PM-0700"
	}
	text := at.Format(notation)
	switch notation {
	case "seconds":
		text, at = strconv.FormatInt(at.Unix(), 10), at.UTC()
	case "milliseconds":
		text, at = strconv.FormatInt(at.UnixMilli(), 10), at.UTC()
	}
	if !v.style.canHold(text) {
		return v.drawTime()
	}
	if hasOffset := notation != "2006-01-02T15:04:05"; hasOffset && v.zone != nil {
		at = at.In(v.zone)
	}
	v.times[text] = at
	return text
}

// apply returns the records that pass, with their key, and with no mark of the job's own in a value.
func (v *view) apply(records []row) (seen []row) {
	for _, r := range records {
		if slices.ContainsFunc(v.filters, func(passes func(row) bool) bool { return !passes(r) }) {
			continue
		}
		r[0] = v.key.of(r)
		for column := 2; column < len(r); column++ {
			r[column] = v.filled(r[column])
		}
		seen = append(seen, r)
	}
	return seen
}
