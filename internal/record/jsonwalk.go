package record

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/scan"
)

const (
	maxJSONDepth = 1000
	jsonEscapes  = `"\/bfnrt`
)

// A jsonPath is a step on the way to the wanted fields.
type jsonPath struct {
	name     string
	index    int // the name as a place in an array, from 1; else 0
	children []*jsonPath
	fields   []int // wanted here
	below    []int // wanted further in
}

// add leads from p to a field. A name may itself hold the rest of the path, dots
// and all.
func (p *jsonPath) add(path string, field int) {
	p.below = append(p.below, field)
	last := p.child(path)
	last.fields = append(last.fields, field)
	if name, rest, nested := strings.Cut(path, "."); nested {
		p.child(name).add(rest, field)
	}
}

func (p *jsonPath) child(name string) *jsonPath {
	at := slices.IndexFunc(p.children, func(child *jsonPath) bool { return child.name == name })
	if at < 0 {
		index, _ := strconv.Atoi(name)
		at, p.children = len(p.children), append(p.children, &jsonPath{name: name, index: index})
	}
	return p.children[at]
}

// A jsonWalker checks a line's syntax and notes where the wanted values lie,
// building nothing. Its steps return the position after what they read, or 0 if
// that is not valid. None passes the line's end, which fits no rule.
type jsonWalker struct {
	root      jsonPath
	found     []scan.Span // by field; End is 0 if it is absent
	escapes   bool        // a string in the line has a backslash
	tooDeep   bool
	otherCase []byte // a name in the line that differs from a wanted one in letter case alone

	data            []byte
	stops, controls scan.Mask // stops are the bytes at which a string needs a look
	name            []byte

	// Most lines differ from the one before only in their values. So a walk
	// leaves a trail, and the next line is first tried against that.
	trail   []jsonStep
	tail    scan.Span // what follows the last step
	usable  bool
	leaving bool // a trail is being left
}

func newJSONWalker(fields []Field) *jsonWalker {
	w := &jsonWalker{found: make([]scan.Span, len(fields))}
	for i, field := range fields {
		w.root.add(string(field), i)
	}
	return w
}

func (w *jsonWalker) start(data []byte) {
	w.data, w.stops, w.controls = data, w.stops.Match(data, '"', '\\'), w.controls.Below(data, ' ')
	w.usable = false
	for i := range w.stops {
		w.stops[i] |= w.controls[i]
	}
}

func (w *jsonWalker) walk(line scan.Span) bool {
	if w.reset(); w.usable && w.follow(line) {
		return true
	}
	w.reset()
	w.trail, w.tail, w.leaving, w.usable = w.trail[:0], line, true, true
	end := w.step(w.space(int(line.Start)), &w.root, 0)
	valid := end > 0 && w.space(end) == int(line.End)
	w.leaving, w.usable = false, w.usable && valid
	return valid
}

func (w *jsonWalker) reset() {
	for i := range w.found {
		w.found[i] = scan.Span{}
	}
	w.escapes, w.tooDeep, w.otherCase = false, false, nil
}

// fitsPaths reports whether a valid line is a value that the paths could lead into.
func (w *jsonWalker) fitsPaths(line scan.Span) bool {
	first := w.data[w.space(int(line.Start))]
	return first == '{' || first == 'n' || first == '[' && w.takesArrays()
}

func (w *jsonWalker) takesArrays() bool {
	return slices.ContainsFunc(w.root.children, func(child *jsonPath) bool { return child.index > 0 })
}

func (w *jsonWalker) space(at int) int {
	for w.data[at] <= ' ' && (w.data[at] == ' ' || w.data[at] == '\t') {
		at++
	}
	return at
}

// value reads the value to which path leads; path is nil if nothing in it is wanted.
func (w *jsonWalker) value(at int, path *jsonPath, depth int) (end int) {
	switch w.data[at] {
	case '"':
		end = w.text(at)
	case '{':
		end = w.object(at, path, depth+1)
	case '[':
		end = w.array(at, path, depth+1)
	case 't':
		end = w.literal(at, "true")
	case 'f':
		end = w.literal(at, "false")
	case 'n':
		end = w.literal(at, "null")
	case 'N': // Python writes these three for floats
		end = w.literal(at, "NaN")
	case 'I':
		end = w.literal(at, "Infinity")
	default:
		end = w.number(at)
	}
	if path != nil {
		w.note(path.fields, at, end)
	}
	return end
}

func (w *jsonWalker) note(fields []int, start, end int) {
	for _, field := range fields {
		w.found[field] = scan.Span{Start: uint32(start), End: uint32(end)}
	}
}

func (w *jsonWalker) object(at int, path *jsonPath, depth int) int {
	data := w.data
	if w.tooDeep = depth > maxJSONDepth; w.tooDeep {
		return 0
	}
	if at = w.space(at + 1); data[at] == '}' {
		return at + 1
	}
	for data[at] == '"' {
		end := w.text(at)
		if end == 0 {
			return 0
		}
		var child *jsonPath
		if path != nil {
			child = w.member(path, data[at+1:end-1])
		}
		if at = w.space(end); data[at] != ':' {
			return 0
		}
		if at = w.step(w.space(at+1), child, depth); at == 0 {
			return 0
		}
		if at = w.space(at); data[at] == '}' {
			return at + 1
		} else if data[at] != ',' {
			return 0
		}
		at = w.space(at + 1)
	}
	return 0
}

func (w *jsonWalker) member(path *jsonPath, name []byte) *jsonPath {
	if w.escapes && bytes.IndexByte(name, '\\') >= 0 {
		w.name = unescapeJSON(w.name[:0], name)
		name = w.name
	}
	for _, child := range path.children {
		if child.name == string(name) {
			w.forget(child)
			return child
		}
	}
	for _, child := range path.children {
		if len(child.name) == len(name) && strings.EqualFold(child.name, string(name)) {
			w.otherCase, w.usable = bytes.Clone(name), false // following a trail would not note it
		}
	}
	return nil
}

func (w *jsonWalker) array(at int, path *jsonPath, depth int) int {
	if w.tooDeep = depth > maxJSONDepth; w.tooDeep {
		return 0
	}
	if at = w.space(at + 1); w.data[at] == ']' {
		return at + 1
	}
	for index := 1; ; index++ {
		var child *jsonPath
		if path != nil {
			if i := slices.IndexFunc(path.children, func(p *jsonPath) bool { return p.index == index }); i >= 0 {
				child = path.children[i]
			}
		}
		if at = w.value(at, child, depth); at == 0 {
			return 0
		}
		if at = w.space(at); w.data[at] == ']' {
			return at + 1
		} else if w.data[at] != ',' {
			return 0
		}
		at = w.space(at + 1)
	}
}

// text reads a string, jumping from stop to stop.
func (w *jsonWalker) text(at int) int {
	for at++; ; {
		window := w.stops.Window(uint32(at))
		if window == 0 {
			at += 64
			continue
		}
		at += bits.TrailingZeros64(window)
		if w.data[at] == '"' {
			return at + 1
		}
		if at = w.escape(at); at == 0 {
			return 0
		}
	}
}

func (w *jsonWalker) escape(at int) int {
	if w.escapes = true; w.data[at] != '\\' {
		return 0
	}
	if strings.IndexByte(jsonEscapes, w.data[at+1]) >= 0 {
		return at + 2
	}
	if w.data[at+1] != 'u' {
		return 0
	}
	for i := at + 2; i < at+6; i++ {
		if c := w.data[i]; c-'0' > 9 && c|0x20-'a' > 5 {
			return 0
		}
	}
	return at + 6
}

func (w *jsonWalker) literal(at int, word string) int {
	if !bytes.HasPrefix(w.data[at:], []byte(word)) {
		return 0
	}
	return at + len(word)
}

func (w *jsonWalker) number(at int) int {
	data := w.data
	if data[at] == '-' {
		at++
		if data[at] == 'I' {
			return w.literal(at, "Infinity")
		}
	}
	if data[at] == '0' {
		at++
	} else if at = w.digits(at); at == 0 {
		return 0
	}
	if data[at] == '.' {
		if at = w.digits(at + 1); at == 0 {
			return 0
		}
	}
	if data[at]|0x20 != 'e' {
		return at
	}
	if at++; data[at] == '+' || data[at] == '-' {
		at++
	}
	return w.digits(at)
}

// digits reads one or more, eight at a time.
func (w *jsonWalker) digits(at int) int {
	if w.data[at]-'0' > 9 {
		return 0
	}
	for ; ; at += 8 {
		if others := scan.NonDigits(scan.Word(w.data, uint32(at))); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
}
