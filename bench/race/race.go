// Package race times our commands beside their peers, on one machine or on a
// cluster, checks that all wrote the same rows, and reports in Markdown.
//
// A failed command or a different row is an error. A missed target is only marked.
package race

import (
	"cmp"
	"slices"
	"time"
)

// A Race is our command and its peers, on the same inputs.
type Race struct {
	Name      string // group/case
	Inputs    []string
	Ours      Side
	Peers     []Side // none in a race against the clock
	Keys      int    // how many leading columns are text and not numbers; the first always is
	Unchecked bool   // the sides do different work, so their rows are not compared
	Verbatim  bool   // the rows have the same bytes on all sides, so a digest compares them with no sort
	Targets   []Goal
	Floors    []Goal // what must hold even where a target is missed
	Mean      Mean   // the one that it counts in, if any
}

// A Mean is a geometric mean of some races' speeds, with what it should reach and what it must.
type Mean struct {
	Name          string
	Target, Floor float64
}

// Aiming returns the race with a target and a floor for its speed.
func (r Race) Aiming(target, floor float64) Race {
	r.Targets, r.Floors = []Goal{Faster(target)}, []Goal{Faster(floor)}
	return r
}

// Inputs returns the inputs of some races, each once.
func Inputs(races []Race) []string {
	var all []string
	for _, r := range races {
		all = append(all, r.Inputs...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// A Side is a shell script that writes rows with tabs, in any order, to the new path $OUT.
type Side struct {
	Label     string
	Script    string
	Rows      string // an untimed script that prints the rows, if $OUT is not a file of them
	Floats    []int  // the columns, from 0, that it computes in floating point
	SelfTimed bool   // it prints the seconds that its work took, which leaves out its start
	OnYARN    bool   // the work is done by a cluster, whose memory is not measured
}

// Named returns the side with another label.
func (s Side) Named(label string) Side {
	s.Label = label
	return s
}

// ReadBy returns the side with a script that prints its rows.
func (s Side) ReadBy(script string) Side {
	s.Rows = script
	return s
}

// A score is a side's best time and its highest peak of memory.
type score struct {
	label string
	time  time.Duration
	peak  int64 // resident bytes of its largest process
}

// A result holds the scores of one race.
type result struct {
	ours  score
	peers []score
}

func (r result) fastestPeer() score {
	return slices.MinFunc(r.peers, func(a, b score) int { return cmp.Compare(a.time, b.time) })
}

// speed is how many times as fast as the fastest peer we were.
func (r result) speed() float64 { return r.speedBeside(r.fastestPeer()) }

func (r result) speedBeside(peer score) float64 { return peer.time.Seconds() / r.ours.time.Seconds() }
