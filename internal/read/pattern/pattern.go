// Package pattern runs a regular expression on many values.
//
// Package regexp takes hundreds of nanoseconds for a value. So plain text is
// looked for without it, and its programs are run on ASCII by an automaton. Since
// the values of a log repeat, the answers that took long are kept. Every way gives
// the answer of package regexp.
package pattern

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"unskew/internal/value/scan"
)

// Matcher returns the test of a valid expression, for one thread.
func Matcher(expression string) func(text []byte) bool {
	if test := plainTest(expression); test != nil {
		return test
	}
	return either(newAutomaton(expression, noGroup).matches, regexp.MustCompile(expression).Match)
}

// Finder returns a search for a valid expression, for one thread. It finds the
// first group or, if there is none, all that is matched. No match is empty.
func Finder(expression string) func(text []byte) scan.Span {
	compiled := regexp.MustCompile(expression)
	group := min(compiled.NumSubexp(), 1)
	return either(newAutomaton(expression, group).find, func(text []byte) scan.Span {
		at := compiled.FindSubmatchIndex(text)
		if at == nil || at[2*group] < 0 {
			return scan.Span{}
		}
		return scan.Span{Start: uint32(at[2*group]), End: uint32(at[2*group+1])}
	})
}

// longText is the size from which a kept answer comes sooner than an automaton's.
const longText = 48

// either answers in the quick way, or where that gives up, in the sure one.
func either[T any](quick func(text []byte) (T, bool), sure func(text []byte) T) func(text []byte) T {
	sure = remembering(sure)
	answer := func(text []byte) T {
		if result, ok := quick(text); ok {
			return result
		}
		return sure(text)
	}
	recall := remembering(answer)
	return func(text []byte) T {
		if len(text) >= longText {
			return recall(text)
		}
		return answer(text)
	}
}

// plainTest returns nil unless an expression is plain text, with or without ^ and $.
func plainTest(expression string) func(text []byte) bool {
	tree, _ := syntax.Parse(expression, syntax.Perl)
	parts := []*syntax.Regexp{tree}
	if tree.Op == syntax.OpConcat {
		parts = tree.Sub
	}
	atStart, atEnd := parts[0].Op == syntax.OpBeginText, parts[len(parts)-1].Op == syntax.OpEndText
	if atStart {
		parts = parts[1:]
	}
	if atEnd {
		parts = parts[:len(parts)-1]
	}
	if len(parts) != 1 || parts[0].Op != syntax.OpLiteral || parts[0].Flags&syntax.FoldCase != 0 {
		return nil
	}
	literal := []byte(string(parts[0].Rune))
	if slices.Contains(bytes.Runes(literal), utf8.RuneError) { // it matches any byte that is not UTF-8
		return nil
	}
	test := bytes.Contains
	switch {
	case atStart && atEnd:
		test = bytes.Equal
	case atStart:
		test = bytes.HasPrefix
	case atEnd:
		test = bytes.HasSuffix
	}
	return func(text []byte) bool { return test(text, literal) }
}

const (
	mostKept  = 2 << 20 // bytes of values and answers, or of states
	entrySize = 48      // what the map takes for each
	// Keeping an answer costs about as much as finding it, so once few were of use,
	// none is kept for this many times as many values.
	pause = 32
)

// remembering returns answer with a memory for the values that it has been given.
func remembering[T any](answer func(text []byte) T) func(text []byte) T {
	known := map[string]T{}
	var size, hits, paused int
	return func(text []byte) T {
		if paused > 0 || len(text) > mostKept {
			paused--
			return answer(text)
		}
		result, isKnown := known[string(text)]
		if isKnown {
			hits++
			return result
		}
		result = answer(text)
		known[string(text)] = result
		size += len(text) + entrySize
		if size > mostKept {
			if hits < len(known)/2 {
				paused = pause * len(known)
			}
			clear(known)
			size, hits = 0, 0
		}
		return result
	}
}
