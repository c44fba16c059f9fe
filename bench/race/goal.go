package race

import (
	"fmt"
	"slices"
	"time"
)

// A Goal is what a race should show.
type Goal struct {
	text string
	met  func(result) bool
}

// Faster asks for so many times the speed of the fastest peer.
func Faster(times float64) Goal {
	return Goal{fmt.Sprintf("%g×", times), func(r result) bool { return r.speed() >= times }}
}

// FasterThan asks for so many times the speed of one peer.
func FasterThan(peer Side, times float64) Goal {
	return Goal{fmt.Sprintf("%g× %s", times, peer.Label), func(r result) bool {
		return slices.ContainsFunc(r.peers, func(s score) bool { return s.label == peer.Label && r.speedBeside(s) >= times })
	}}
}

// Within allows us so many times the fastest peer's time.
func Within(times float64) Goal {
	return Goal{fmt.Sprintf("%.3g× (%g times as long)", 1/times, times), Faster(1 / times).met}
}

// Under limits our time.
func Under(limit time.Duration) Goal {
	return Goal{seconds(limit), func(r result) bool { return r.ours.time < limit }}
}

// Fits limits our memory.
func Fits(mebibytes int64) Goal {
	return Goal{memory(mebibytes << 20), func(r result) bool { return r.ours.peak <= mebibytes<<20 }}
}
