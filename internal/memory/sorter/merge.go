package sorter

import (
	"bytes"
	"context"
	"math"
	"math/bits"

	"unskew/internal/value/scan"
)

const (
	minRead = 8 << 10 // from a run at a time
	// maxExtra is shared among the buffers of a merge. More would push them out
	// of the processor's cache.
	maxExtra = 256 << 10
)

// need is the least buffer that reads the run well.
func (r Run) need() int { return int(min(r.size, int64(minRead+2*r.longest))) }

// Merge returns the records of all runs by key, ties in the order of runs. If
// the Space cannot read them all at once, it first merges them into fewer. The
// Space must be empty, and stay so until the Source has been read.
func (s *Space) Merge(ctx context.Context, runs []Run) (Source, error) {
	for s.fanIn(runs) < len(runs) {
		var fewer []Run
		for len(runs) > 1 {
			n := s.fanIn(runs)
			merged, err := s.Write(ctx, s.merge(ctx, runs[:n]))
			if err != nil {
				return nil, err
			}
			fewer, runs = append(fewer, merged), runs[n:]
		}
		runs = append(fewer, runs...)
	}
	return s.merge(ctx, runs), nil
}

// fanIn returns how many of the first runs one merge takes: two, or as many as fit.
func (s *Space) fanIn(runs []Run) int {
	room := len(s.arena)
	for i, run := range runs {
		room -= run.need()
		if room < 0 && i >= 2 {
			return i
		}
	}
	return len(runs)
}

// cursors shares the arena among runs. Only huge records need more.
func (s *Space) cursors(runs []Run) []cursor {
	spare := len(s.arena)
	for _, run := range runs {
		spare -= run.need()
	}
	extra := min(max(spare, 0), maxExtra) / len(runs)
	cursors, free := make([]cursor, len(runs)), s.arena
	for i, run := range runs {
		size := run.need() + extra
		if size > len(free) {
			cursors[i] = cursor{unread: run, buffer: make([]byte, size, size+scan.Slack)}
		} else {
			cursors[i], free = cursor{unread: run, buffer: free[:size]}, free[size:]
		}
	}
	return cursors
}

func (s *Space) merge(ctx context.Context, runs []Run) Source {
	if len(runs) == 0 {
		return None
	}
	return func(out Sink) error {
		t := tournament{cursors: s.cursors(runs), heads: make([]head, len(runs)), losers: make([]int, len(runs))}
		for i := range t.cursors {
			if err := t.cursors[i].next(ctx); err != nil {
				return err
			}
			t.heads[i] = t.cursors[i].head()
		}
		for winner := t.play(1); !t.cursors[winner].done; {
			c := &t.cursors[winner]
			if err := out(c.key, c.value); err != nil {
				return err
			}
			if err := c.next(ctx); err != nil {
				return err
			}
			if !c.repeats {
				t.heads[winner] = c.head()
				winner = t.replay(winner)
			}
		}
		return nil
	}
}

// A head is the first 16 bytes of a key as a number, which decides most matches.
type head struct{ high, low uint64 }

func (c *cursor) head() head {
	if c.done {
		return head{math.MaxUint64, math.MaxUint64}
	}
	size := uint(len(c.key))
	return head{
		high: bits.ReverseBytes64(scan.Word(c.key, 0)) &^ (math.MaxUint64 >> (8 * min(size, 8))),
		low:  bits.ReverseBytes64(scan.Word(c.key, 8)) &^ (math.MaxUint64 >> (8 * (min(max(size, 8), 16) - 8))),
	}
}

// A tournament is a tree of losers. Node n has children 2n and 2n+1, and
// cursor i is the leaf len(cursors)+i.
type tournament struct {
	cursors []cursor
	heads   []head
	losers  []int
}

// play fills the tree under a node and returns its winner.
func (t *tournament) play(node int) int {
	if node >= len(t.cursors) {
		return node - len(t.cursors)
	}
	winner, loser := t.play(2*node), t.play(2*node+1)
	if t.beats(loser, winner) {
		winner, loser = loser, winner
	}
	t.losers[node] = loser
	return winner
}

// replay returns the winner after the last one has moved on. Who wins a match
// is a coin toss to the branch predictor, so heads are compared by arithmetic.
func (t *tournament) replay(winner int) int {
	heads, losers := t.heads, t.losers
	for node := (len(losers) + winner) / 2; node > 0; node /= 2 {
		rival := losers[node]
		a, b := heads[rival], heads[winner]
		_, less := bits.Sub64(a.low, b.low, 0)
		_, less = bits.Sub64(a.high, b.high, less)
		if (a.high^b.high)|(a.low^b.low) == 0 && t.beats(rival, winner) {
			less = 1
		}
		swap := (rival ^ winner) & -int(less)
		losers[node], winner = rival^swap, winner^swap
	}
	return winner
}

func (t *tournament) beats(i, j int) bool {
	a, b := &t.cursors[i], &t.cursors[j]
	if a.done || b.done {
		return !a.done
	}
	order := bytes.Compare(a.key, b.key)
	return order < 0 || order == 0 && i < j
}
