package race

import (
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strings"
	"time"
)

// Report runs the races, and writes each one's row as soon as it is known.
// A new table starts wherever the peers change.
func (t *Track) Report(ctx context.Context, w io.Writer, races []Race) error {
	var (
		heading []string
		means   []Mean
		speeds  = map[Mean][]float64{}
		failed  int
	)
	for _, r := range races {
		got, err := t.run(ctx, r)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !slices.Equal(heading, headingOf(r)) {
			heading = headingOf(r)
			fmt.Fprintf(w, "\n%s|---|%s\n", row(heading), strings.Repeat("--:|", len(heading)-1))
		}
		if err != nil {
			log.Printf("%s: %v", r.Name, err)
			fmt.Fprint(w, row([]string{r.Name, "**failed**"}))
			failed++
			continue
		}
		fmt.Fprint(w, row(cellsOf(r, got)))
		if r.Mean != (Mean{}) {
			if speeds[r.Mean] == nil {
				means = append(means, r.Mean)
			}
			speeds[r.Mean] = append(speeds[r.Mean], got.speed())
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d races failed", failed, len(races))
	}
	for _, mean := range means {
		mean.report(w, speeds[mean])
	}
	return nil
}

func (m Mean) report(w io.Writer, speeds []float64) {
	if len(speeds) < 2 {
		return
	}
	got := geometricMean(speeds)
	fmt.Fprintf(w, "\nGeometric mean of %d %s races against the fastest peer: **%.2f×**. Target: %s. Floor: %s.\n", len(speeds), m.Name, got,
		marked(Faster(m.Target), got >= m.Target), marked(Faster(m.Floor), got >= m.Floor))
}

func headingOf(r Race) []string {
	heading := []string{"Race", "unskew"}
	for _, peer := range r.Peers {
		heading = append(heading, peer.Label)
	}
	return append(heading, "Speed", "Target", "Floor", "Memory", "Fastest peer's")
}

func cellsOf(r Race, got result) []string {
	cells := []string{r.Name, seconds(got.ours.time)}
	for _, peer := range got.peers {
		cells = append(cells, seconds(peer.time))
	}
	var speed, peerMemory string
	if len(got.peers) > 0 {
		speed, peerMemory = fmt.Sprintf("%.2f×", got.speed()), memory(got.fastestPeer().peak)
	}
	return append(cells, speed, verdicts(r.Targets, got), verdicts(r.Floors, got), memory(got.ours.peak), peerMemory)
}

func verdicts(goals []Goal, got result) string {
	var all []string
	for _, goal := range goals {
		all = append(all, marked(goal, goal.met(got)))
	}
	return strings.Join(all, ", ")
}

func marked(goal Goal, met bool) string {
	if met {
		return goal.text
	}
	return goal.text + " **missed**"
}

func geometricMean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

func row(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func seconds(d time.Duration) string {
	if d < 999*time.Millisecond {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// memory is empty where nothing was measured.
func memory(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}
