// Package record names the ways in which keys and values flow through a task.
package record

import "unskew/internal/memory/sorter"

// Records flow as the sorter takes and gives them.
type (
	Sink   = sorter.Sink
	Source = sorter.Source
)

// A Stage is a mapper, a combiner or a reducer. It may call in and out from
// different goroutines, and is done with both when it returns.
type Stage func(in Source, out Sink) error

// Identity is the Stage that changes nothing.
func Identity(in Source, out Sink) error { return in(out) }

// Discard is the Sink that keeps nothing.
func Discard(_, _ []byte) error { return nil }

// A Tally counts the records that pass.
type Tally struct {
	N int64
	_ [56]byte // Tallies of different goroutines must not share a cache line.
}

// Sink returns out, counted.
func (t *Tally) Sink(out Sink) Sink {
	return func(key, value []byte) error {
		t.N++
		return out(key, value)
	}
}

// Source returns in, counted.
func (t *Tally) Source(in Source) Source {
	return func(out Sink) error { return in(t.Sink(out)) }
}
