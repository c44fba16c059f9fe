package job

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Function makes a field of another.
type Function string

// The functions.
const (
	Year   Function = "year"
	Month  Function = "month"
	Day    Function = "day"
	Hour   Function = "hour"
	Minute Function = "minute"
	Lower  Function = "lower"
	Trim   Function = "trim"
	Match  Function = "match"
)

// TakesTime reports whether f cuts a time short.
func (f Function) TakesTime() bool {
	return slices.Contains([]Function{Year, Month, Day, Hour, Minute}, f)
}

// A Call is a derived field in parts, such as match(path,^/[a-z]+).
type Call struct {
	Function Function
	Of       Field
	Pattern  string // of Match
}

// Field returns c as it is written.
func (c Call) Field() Field {
	if c.Function == Match {
		return Field(fmt.Sprintf("%s(%s,%s)", c.Function, c.Of, c.Pattern))
	}
	return Field(fmt.Sprintf("%s(%s)", c.Function, c.Of))
}

// Call returns f's outermost function, if f is written as a derived field.
func (f Field) Call() (Call, bool) {
	function, rest := cutFunction(string(f))
	inside, closed := strings.CutSuffix(rest, ")")
	if function == "" || !closed {
		return Call{}, false
	}
	call := Call{Function: function}
	if function == Match {
		comma := indexAfterCall(inside, ",")
		if comma < 0 {
			return Call{}, false
		}
		inside, call.Pattern = inside[:comma], inside[comma+1:]
	}
	call.Of = Field(strings.TrimSpace(inside))
	return call, true
}

// Derivation returns the field that a file holds for f, and the calls that make f
// of it, innermost first. A column that has a derived field's name wins, and
// isColumn tells of those.
func (f Field) Derivation(isColumn func(Field) bool) (stored Field, calls []Call) {
	call, derived := f.Call()
	if !derived || isColumn(f) {
		return f, nil
	}
	stored, calls = call.Of.Derivation(isColumn)
	return stored, append(calls, call)
}

// Calls returns all of f's functions, innermost first.
func (f Field) Calls() []Call {
	_, calls := f.Derivation(func(Field) bool { return false })
	return calls
}

// Base returns the field inside all of f's functions.
func (f Field) Base() Field {
	if calls := f.Calls(); calls != nil {
		return calls[0].Of
	}
	return f
}

// TakesTime reports whether one of f's functions reads a time.
func (f Field) TakesTime() bool {
	return slices.ContainsFunc(f.Calls(), func(call Call) bool { return call.Function.TakesTime() })
}

// WithBase returns f with another field inside its functions.
func (f Field) WithBase(base Field) Field {
	for _, call := range f.Calls() {
		call.Of = base
		base = call.Field()
	}
	return base
}

// validate reports a field that no file could have.
func (f Field) validate() error {
	base := f.Base()
	n, numbered := base.Number()
	if base == "" || numbered && (n < 1 || n > mostFields) {
		return fmt.Errorf("there is no field %q: fields have a name or a number from 1", f)
	}
	for _, call := range f.Calls() {
		if strings.HasPrefix(call.Pattern, " ") {
			return fmt.Errorf("the pattern in %s starts with a space; drop it, or write it as [ ] if it is to be matched", f)
		}
		if _, err := regexp.Compile(call.Pattern); err != nil {
			return fmt.Errorf("%s: %w", f, err)
		}
	}
	return nil
}

// cutFunction takes a function's name and its opening parenthesis off text.
func cutFunction(text string) (_ Function, rest string) {
	name, rest, opens := strings.Cut(text, "(")
	function := Function(strings.ToLower(name))
	if opens && (function.TakesTime() || function == Lower || function == Trim || function == Match) {
		return function, rest
	}
	return "", text
}

// indexAfterCall is strings.IndexAny, but passes over a call at the start of text.
func indexAfterCall(text, chars string) int {
	skipped := 0
	if function, rest := cutFunction(strings.TrimLeft(text, " ")); function != "" {
		skipped = len(text) - len(rest) + closingParenthesis(rest) + 1
	}
	if at := strings.IndexAny(text[skipped:], chars); at >= 0 {
		return skipped + at
	}
	return -1
}

// patternToken finds a parenthesis, or a part of a regular expression in which one is plain text.
const patternToken = `(?s)\\Q.*?\\E|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]|[()]`

// closingParenthesis returns where text closes a parenthesis that was opened before it, or -1.
func closingParenthesis(text string) int {
	depth := 1
	for _, token := range regexp.MustCompile(patternToken).FindAllStringIndex(text, -1) {
		switch text[token[0]] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return token[0]
		}
	}
	return -1
}
