package filter

import (
	"fmt"
	"regexp"
	"strings"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/clock"
	"unskew/internal/read/record"
	"unskew/internal/value/scan"
)

// misreadsTime explains a filter such as hour(time) = 13, whose value is not
// written as the function that made its field prints times. It is nil for any other.
func misreadsTime(f job.Filter, function job.Function) *message.Fault {
	if !function.TakesTime() || f.Operator.TakesPattern() || f.Value == "" {
		return nil
	}
	printed := clock.Example[:clock.Size(function)]
	fits := shapeOf(f.Value) == shapeOf(printed)
	if f.Operator.Orders() && function == job.Year {
		fits = record.IsNumber([]byte(f.Value))
	} else if f.Operator.Orders() {
		fits = len(f.Value) >= clock.Size(job.Month) && strings.HasPrefix(shapeOf(clock.Example+":36"), shapeOf(f.Value))
	}
	if fits {
		return nil
	}
	return &message.Fault{Cause: fmt.Sprintf("--where %q: %s(F) gives values like %s", f, function, printed),
		Cure: "write the value in that way, or test a part of it with a pattern, as in 'hour(F) ~ T13$'"}
}

func shapeOf(text string) string { return regexp.MustCompile(`\d`).ReplaceAllString(text, "0") }

// A timeGuard finds a field that is a time, but whose bytes a test of order must not
// compare: it is written unlike the test's value, or is not by the clocks of --timezone.
type timeGuard struct {
	value        string
	isISO        bool
	shown, moved clock.Clock // without and with the zone
	needsZone    bool        // one is asked for, and the value does not say its own
}

// newTimeGuard returns nil unless a value starts with a date.
func newTimeGuard(value string, source job.Source) *timeGuard {
	isISO := regexp.MustCompile(`^\d{4}-\d\d(-|$)`).MatchString(value)
	if !isISO && !regexp.MustCompile(`^\d\d/[A-Z][a-z]{2}/\d{4}`).MatchString(value) {
		return nil
	}
	hasOffset := regexp.MustCompile(`:.*[-+ZzUG]`).MatchString(value)
	g := &timeGuard{value: value, isISO: isISO, moved: clock.New(source), needsZone: source.Timezone != "" && !hasOffset}
	source.Timezone = ""
	g.shown = clock.New(source)
	return g
}

// check returns the fault of such a field, and nil for any other.
func (g *timeGuard) check(f *job.Filter, data []byte, field scan.Span) *message.Fault {
	const dash, between = len("2026"), len("2026-10-10")
	text := field.In(data)
	isAlike := g.isISO && len(text) > dash && text[dash] == '-' && (min(len(text), len(g.value)) <= between || text[between] == g.value[between])
	if isAlike && !g.needsZone {
		return nil
	}
	shown, err := g.shown.Read(data, field)
	if err != nil {
		return nil
	}
	why := "are not in the order of time"
	if isAlike {
		if moved, _ := g.moved.Read(data, field); moved == shown {
			return nil
		}
		why = "--timezone does not change"
	}
	return &message.Fault{Cause: fmt.Sprintf("--where %q would compare the bytes of %s, which %s", f, message.Quote(text), why),
		Cure: fmt.Sprintf("test day(%s) or minute(%[1]s) against a value such as %s or %s", f.Field, clock.Example[:clock.Size(job.Day)], clock.Example)}
}
