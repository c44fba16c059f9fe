package pattern

import (
	"fmt"
	"regexp/syntax"
	"unicode/utf8"

	"unskew/internal/value/scan"
)

// An automaton runs the program that package regexp compiles, as that package does:
// with a list of threads in order of preference. But it keeps each list as a state,
// with the state that each byte leads to, so that a byte costs one load.
//
// To find a group it notes the states that a text goes through, and follows the
// thread that has matched back through them.
//
// It gives up on a byte that is not ASCII, and on a text that needs too many states.
type automaton struct {
	program  *syntax.Prog
	group    int // the one to find, or noGroup
	anchored bool
	start    *state
	states   map[string]*state
	size     int      // of the states, in bytes
	trail    []*state // by place in a text, the state after it
}

const (
	noGroup      = -1
	endOfText    = utf8.RuneSelf // in place of a byte
	longestTrail = 16 << 10
	stateSize    = 8 * endOfText
)

type state struct {
	next [endOfText + 1]*state // nil until it is needed
	outlook
}

func newAutomaton(expression string, group int) *automaton {
	tree, _ := syntax.Parse(expression, syntax.Perl)
	whole := &syntax.Regexp{Op: syntax.OpCapture, Sub: []*syntax.Regexp{tree.Simplify()}} // group 0
	program, _ := syntax.Compile(whole)
	return &automaton{
		program: program, group: group, anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		start: &state{outlook: outlook{searching: true, before: -1}}, states: map[string]*state{},
	}
}

// matches is for an automaton with no group.
func (a *automaton) matches(text []byte) (matches, ok bool) {
	s := a.start
	for _, c := range text {
		if c >= endOfText {
			return false, false
		}
		next := s.next[c]
		if next == nil {
			if s.isOver() {
				return s.matched, true
			}
			if next = a.advance(s, c); next == nil {
				return false, false
			}
		}
		s = next
	}
	if !s.isOver() {
		s = a.advance(s, endOfText)
	}
	return s != nil && s.matched, s != nil
}

func (a *automaton) find(text []byte) (found scan.Span, ok bool) {
	if len(text) >= longestTrail {
		return found, false
	}
	if len(text) >= len(a.trail) {
		a.trail = make([]*state, 2*len(text)+1)
	}
	s, trail := a.start, a.trail[:len(text)+1]
	for at, c := range text {
		if c >= endOfText {
			return found, false
		}
		next := s.next[c]
		if next == nil {
			if s.isOver() {
				return groupIn(trail[:at]), true
			}
			if next = a.advance(s, c); next == nil {
				return found, false
			}
		}
		s, trail[at] = next, next
	}
	trail[len(text)] = a.advance(s, endOfText)
	if trail[len(text)] == nil {
		return found, false
	}
	return groupIn(trail), true
}

// groupIn follows the last match back, since only a preferred thread outlives a match.
func groupIn(trail []*state) (found scan.Span) {
	at := len(trail) - 1
	for at >= 0 && !trail[at].matched {
		at--
	}
	if at < 0 {
		return scan.Span{}
	}
	for step := trail[at].winner; ; step = trail[at].threads[step.parent].step {
		if step.closes && found.End == 0 {
			found.End = uint32(at)
		}
		if step.opens {
			return scan.Span{Start: uint32(at), End: found.End}
		}
		if step.parent < 0 {
			return scan.Span{}
		}
		at--
	}
}

// advance returns the state that a byte leads to, or nil if there is no room for it.
func (a *automaton) advance(from *state, c byte) *state {
	if from.next[c] != nil || a.size > mostKept || len(a.program.Inst) > mostInstructions {
		return from.next[c]
	}
	ahead := a.look(&from.outlook, c)
	name := fmt.Sprint(ahead)
	if a.states[name] == nil {
		a.states[name] = &state{outlook: ahead}
		a.size += stateSize + 2*len(name)
	}
	from.next[c] = a.states[name]
	return from.next[c]
}
