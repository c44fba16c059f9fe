package files

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// ErrBadPattern reports a malformed glob.
var ErrBadPattern = errors.New("not a valid pattern")

// A namePattern is one component of a glob.
type namePattern struct {
	wildcard *regexp.Regexp // nil if only the literal matches
	literal  string
}

// compileName follows Hadoop's GlobPattern.
func compileName(glob string) (namePattern, error) {
	var expr, literal strings.Builder
	wild, inSet, groups := false, false, 0
	for i := 0; i < len(glob); i++ {
		token := regexp.QuoteMeta(glob[i : i+1])
		switch c := glob[i]; {
		case c == '\\':
			i++
			if i == len(glob) {
				return namePattern{}, fmt.Errorf(`%w: it ends in \; write \\ to match one`, ErrBadPattern)
			}
			token = strings.ReplaceAll(regexp.QuoteMeta(glob[i:i+1]), "-", `\-`)
		case inSet:
			if c == ']' {
				token, inSet = "]", false
			}
		case c == '[':
			token, inSet, wild = "[", true, true
			if i+1 < len(glob) && (glob[i+1] == '!' || glob[i+1] == '^') {
				token = "[^"
				i++
			}
		case c == '*':
			token, wild = ".*", true
		case c == '?':
			token, wild = ".", true
		case c == '{':
			token, wild = "(?:", true
			groups++
		case c == ',' && groups > 0:
			token = "|"
		case c == '}' && groups > 0:
			token = ")"
			groups--
		}
		expr.WriteString(token)
		literal.WriteByte(glob[i])
	}
	if !wild {
		return namePattern{literal: literal.String()}, nil
	}
	wildcard, err := regexp.Compile("(?s)^" + expr.String() + "$")
	if err != nil || inSet {
		return namePattern{}, fmt.Errorf(`%w: %q has an unclosed or malformed [ ] or { }; put \ before a bracket to match it`, ErrBadPattern, glob)
	}
	return namePattern{wildcard: wildcard}, nil
}

// expandSlashGroups spells out the {a,b} groups that hold a slash, as Hadoop's
// GlobExpander does, so that every pattern can be cut into components.
func expandSlashGroups(pattern string) []string {
	var cuts []int // the outermost group's brace and commas
	depth := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
			if depth == 1 {
				cuts = []int{i}
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 0:
			depth--
			if depth > 0 || !strings.Contains(pattern[cuts[0]:i], "/") {
				continue
			}
			var patterns []string
			for j, end := range append(cuts[1:], i) {
				choice := pattern[cuts[j]+1 : end]
				patterns = append(patterns, expandSlashGroups(pattern[:cuts[0]]+choice+pattern[i+1:])...)
			}
			return patterns
		}
	}
	return []string{pattern}
}

// Pattern returns the glob that matches only name.
var Pattern = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `{`, `\{`, `}`, `\}`).Replace
