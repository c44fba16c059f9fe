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

// A timeGuard finds a field that is a time, but is written so unlike the time in
// a test of order that their bytes are in another order than they are.
type timeGuard struct {
	value string
	isISO bool
	clock clock.Clock
}

// newTimeGuard returns nil unless a value starts with a date.
func newTimeGuard(value string, source job.Source) *timeGuard {
	isISO := regexp.MustCompile(`^\d{4}-\d\d(-|$)`).MatchString(value)
	if !isISO && !regexp.MustCompile(`^\d\d/[A-Z][a-z]{2}/\d{4}`).MatchString(value) {
		return nil
	}
	source.Timezone = ""
	return &timeGuard{value: value, isISO: isISO, clock: clock.New(source)}
}

func (g *timeGuard) misleads(data []byte, field scan.Span) bool {
	const dash, between = len("2026"), len("2026-10-10")
	text := field.In(data)
	if g.isISO && len(text) > dash && text[dash] == '-' && (min(len(text), len(g.value)) <= between || text[between] == g.value[between]) {
		return false
	}
	_, err := g.clock.Read(data, field)
	return err == nil
}

func (g *timeGuard) explain(f job.Filter, text []byte) *message.Fault {
	return &message.Fault{Cause: fmt.Sprintf("--where %q would compare the bytes of %s, which are not in the order of time", f, message.Quote(text)),
		Cure: fmt.Sprintf("test day(%s) or minute(%[1]s) against a value such as %s or %s", f.Field, clock.Example[:clock.Size(job.Day)], clock.Example)}
}
