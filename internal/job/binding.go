package job

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An Arity says how many values a flag takes.
type Arity int

// The arities.
const (
	Nothing Arity = iota // it is a switch
	One
	Many // it can be repeated
)

// A binding ties a flag to its place in a job. The error of set follows the flag's name.
type binding struct {
	Takes Arity
	set   func(j *Job, texts []string) error
	get   func(j *Job) []string
}

// switchOf binds a flag that takes no value.
func switchOf(turnOn func(*Job), isOn func(*Job) bool) binding {
	return binding{
		Takes: Nothing,
		set: func(j *Job, _ []string) error {
			turnOn(j)
			return nil
		},
		get: func(j *Job) []string {
			if isOn(j) {
				return []string{""}
			}
			return nil
		},
	}
}

// sets binds a switch that gives a field one value.
func sets[T comparable](value T, field func(*Job) *T) binding {
	return switchOf(func(j *Job) { *field(j) = value }, func(j *Job) bool { return *field(j) == value })
}

// A notation reads and writes values of one type.
type notation[T any] struct {
	parse  func(string) (T, error)
	format func(T) string
}

// one binds a flag with one value, which is not given while its field is zero.
func one[T comparable](n notation[T], field func(*Job) *T) binding {
	return binding{
		Takes: One,
		set: func(j *Job, texts []string) (err error) {
			*field(j), err = n.parse(texts[0])
			return err
		},
		get: func(j *Job) []string {
			var zero T
			if *field(j) == zero {
				return nil
			}
			return []string{n.format(*field(j))}
		},
	}
}

// many binds a flag that can be repeated.
func many[T any](n notation[T], field func(*Job) *[]T) binding {
	return binding{
		Takes: Many,
		set: func(j *Job, texts []string) error {
			*field(j) = nil
			for _, text := range texts {
				value, err := n.parse(text)
				if err != nil {
					return err
				}
				*field(j) = append(*field(j), value)
			}
			return nil
		},
		get: func(j *Job) (texts []string) {
			for _, value := range *field(j) {
				texts = append(texts, n.format(value))
			}
			return texts
		},
	}
}

// textAs is the notation of any text, which clean may change.
func textAs[T ~string](clean func(string) string) notation[T] {
	return notation[T]{
		func(text string) (T, error) { return T(clean(text)), nil },
		func(value T) string { return string(value) },
	}
}

func unchanged(text string) string { return text }

// dirOf takes - for standard output.
func dirOf(text string) string {
	if text == "-" {
		return ""
	}
	return text
}

// between is the notation of whole numbers from least to most.
func between[T int | int64](least, most T) notation[T] {
	return notation[T]{
		func(text string) (T, error) {
			n, err := strconv.ParseInt(text, 10, 64)
			switch {
			case errors.Is(err, strconv.ErrSyntax):
				return 0, fmt.Errorf("%q is not a whole number", text)
			case n < int64(least):
				return 0, fmt.Errorf("must be at least %d", least)
			case n > int64(most) || err != nil:
				return 0, fmt.Errorf("is past the limit of %d", most)
			}
			return T(n), nil
		},
		func(n T) string { return strconv.FormatInt(int64(n), 10) },
	}
}

func parseDelimiter(text string) (byte, error) {
	if strings.EqualFold(text, "tab") {
		return '\t', nil
	}
	if unescaped, err := strconv.Unquote(`"` + text + `"`); err == nil && strings.HasPrefix(text, `\`) {
		text = unescaped
	}
	if len(text) != 1 || strings.ContainsAny(text, "\x00\r\n\"") {
		return 0, fmt.Errorf(`%q is not one byte other than a quote or a line break; write it like ';', '\t' or '\x01'`, text)
	}
	return text[0], nil
}

func parseDecimalMark(text string) (byte, error) {
	if text != "." && text != "," {
		return 0, fmt.Errorf("%q is neither . nor ,", text)
	}
	return text[0], nil
}

func formatByte(c byte) string {
	if c <= ' ' || c > '~' {
		return fmt.Sprintf(`\x%02x`, c)
	}
	return string(rune(c))
}
