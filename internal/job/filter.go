package job

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"unskew/internal/value/decimal"
)

// A Filter keeps the records for which it holds.
type Filter struct {
	Field    Field
	Operator Operator
	Value    string
}

// An Operator is a filter's test.
type Operator string

// The operators. Those of order compare numbers if the value is one, and else bytes.
const (
	Equal      Operator = "="
	NotEqual   Operator = "!="
	Less       Operator = "<"
	AtMost     Operator = "<="
	More       Operator = ">"
	AtLeast    Operator = ">="
	Matches    Operator = "~"
	NotMatches Operator = "!~"
)

// operatorChars are those that operators end in.
const operatorChars = "=<>~"

// Orders reports whether o is a test of order.
func (o Operator) Orders() bool { return slices.Contains([]Operator{Less, AtMost, More, AtLeast}, o) }

// TakesPattern reports whether o's value is a regular expression.
func (o Operator) TakesPattern() bool { return o == Matches || o == NotMatches }

// ParseFilter reads a field, an operator and a value, such as status >= 500.
func ParseFilter(text string) (Filter, error) {
	f, err := parseFilter(text)
	if err != nil {
		return Filter{}, fmt.Errorf("%q %w", text, err)
	}
	return f, nil
}

func parseFilter(text string) (Filter, error) {
	const choices = "use =, !=, <, <=, >, >=, ~ or !~"
	start := indexAfterCall(text, operatorChars)
	if start < 0 {
		return Filter{}, fmt.Errorf("has no operator; write it like 'status = 500', and %s", choices)
	}
	field, value := strings.TrimSuffix(text[:start], "!"), strings.TrimLeft(text[start:], operatorChars)
	f := Filter{Field(strings.TrimSpace(field)), Operator(text[len(field) : len(text)-len(value)]), strings.TrimSpace(value)}
	if f.Operator == "==" {
		f.Operator = Equal
	}
	if f.Operator != Equal && f.Operator != NotEqual && !f.Operator.Orders() && !f.Operator.TakesPattern() {
		return f, fmt.Errorf("has the unknown operator %s; %s, with a space before a value that starts like one", f.Operator, choices)
	}
	inside, quoted := unquote(f.Value)
	switch {
	case f.Operator.TakesPattern():
		return f, checkPattern(f.Value)
	case joinsTests(f.Value) && (!quoted || strings.Contains(inside, f.Value[:1])): // as in 'x' or a = 'y'
		return f, fmt.Errorf("%s, or put a value that holds such words in quotes", severalTests)
	case quoted:
		f.Value = inside
	case f.Operator.Orders() && f.Value == "":
		return f, fmt.Errorf("has no value after %s", f.Operator)
	}
	return f, nil
}

const severalTests = "looks like several tests; repeat --where for and, use a pattern such as '^(a|b)$' for or"

// joinsTests reports whether a value goes on with another test, as in SQL or awk.
func joinsTests(value string) bool {
	return regexp.MustCompile(`(?i)(\s(and|or)\s|&&|\|\|)[^=<>~]+[=<>~]`).MatchString(value)
}

func checkPattern(pattern string) error {
	if _, quoted := unquote(pattern); quoted {
		return fmt.Errorf(`has its pattern in quotes; drop them, or write \%c for one that is to be matched`, pattern[0])
	}
	if joinsTests(pattern) {
		return fmt.Errorf("%s, or write a space that is to be matched as [ ]", severalTests)
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return fmt.Errorf("has a wrong pattern: %w", err)
	}
	return nil
}

// validateLimits refuses a test of order whose value is meant as a number but is
// none, or is a date with its year last, since it would then compare bytes.
func (j Job) validateLimits() error {
	const (
		grouped  = `^[-+]?\d+([,' ]\d{2,3}|\.\d{3})*,\d+(\.\d+)?$`
		withUnit = `(?i)^([$€£][\d.,]+|[-+]?[\d.]+ ?([kmgt]i?b?|[mµun]?s|%))$`
		yearLast = `^\d\d?[-/.]\d\d?[-/.]\d{4}( |$)`
	)
	for _, f := range j.Query.Where {
		_, err := decimal.Parse([]byte(f.Value))
		switch {
		case !f.Operator.Orders():
		case errors.Is(err, decimal.ErrRange):
			return fmt.Errorf("--where %q: the value %w", f, err)
		case regexp.MustCompile(yearLast).MatchString(f.Value):
			return fmt.Errorf("--where %q would compare bytes, which are not in the order of time; test day(%s) against a value such as 2026-10-10, with --time-format if need be", f, f.Field.Base())
		case j.Sources[0].DecimalMark == 0 && regexp.MustCompile(grouped).MatchString(f.Value), regexp.MustCompile(withUnit).MatchString(f.Value):
			return fmt.Errorf("--where %q would compare bytes, since %s is not a number; write it plainly, such as 1234.5", f, f.Value)
		}
	}
	return nil
}

// unquote takes off the single or double quotes around a value.
func unquote(value string) (inside string, quoted bool) {
	last := len(value) - 1
	if last < 1 || value[0] != value[last] || value[0] != '"' && value[0] != '\'' {
		return value, false
	}
	return value[1:last], true
}

// String returns f as ParseFilter reads it.
func (f Filter) String() string {
	value := f.Value
	_, looksQuoted := unquote(value)
	if !f.Operator.TakesPattern() && (value == "" || value != strings.TrimSpace(value) || looksQuoted || joinsTests(value)) {
		quote := `"`
		if strings.Contains(value, quote) {
			quote = "'"
		}
		value = quote + value + quote
	}
	return fmt.Sprintf("%s %s %s", f.Field, f.Operator, value)
}
