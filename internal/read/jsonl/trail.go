package jsonl

import (
	"slices"

	"unskew/internal/value/scan"
)

// A step is a value in an object that is no object itself, and the names and
// punctuation that lead up to it.
type step struct {
	lead  scan.Span
	path  *node
	depth int
}

// follow reads a line that keeps to the trail.
func (w *walker) follow(line scan.Span) bool {
	at := line.Start
	for i := range w.trail {
		step := &w.trail[i]
		start := at + uint32(step.lead.Len())
		if start >= line.End || !scan.TextOf(w.data).Equal(at, step.lead) {
			return false
		}
		at = uint32(w.value(int(start), step.path, step.depth))
		if at == 0 {
			return false
		}
	}
	return at+uint32(w.tail.Len()) == line.End && scan.TextOf(w.data).Equal(at, w.tail)
}

// step is value, and extends the trail.
func (w *walker) step(at int, path *node, depth int) (end int) {
	if !w.leaving {
		return w.value(at, path, depth)
	}
	if w.data[at] == '{' {
		w.usable = w.usable && (path == nil || path.fields == nil) // following would not note it
		return w.value(at, path, depth)
	}
	w.trail = append(w.trail, step{scan.Span{Start: w.tail.Start, End: uint32(at)}, path, depth})
	w.leaving = false
	end = w.value(at, path, depth)
	w.leaving, w.tail.Start = true, uint32(end)
	return end
}

// forget drops what was found inside path before: of two members with one name,
// the last counts. Following a trail would not do that.
func (w *walker) forget(path *node) {
	for _, field := range path.below {
		w.found[field] = scan.Span{}
		if w.leaving && slices.ContainsFunc(w.trail, func(step step) bool {
			return step.path != nil && (slices.Contains(step.path.fields, field) || slices.Contains(step.path.below, field))
		}) {
			w.usable = false
		}
	}
}
