package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"runtime"
	"strings"
	"time"
)

// A target is what a race should show.
type target struct {
	text string
	met  func(ours, peer score) bool
}

func speedup(ours, peer score) float64 { return peer.time.Seconds() / ours.time.Seconds() }

func faster(times float64) target {
	return target{fmt.Sprintf("%g×", times), func(ours, peer score) bool { return speedup(ours, peer) >= times }}
}

// within allows us so many times the peer's time.
func within(times float64) target {
	return target{fmt.Sprintf("%.3g× (%g times as long)", 1/times, times), faster(1 / times).met}
}

func under(limit time.Duration) target {
	return target{seconds(limit), func(ours, _ score) bool { return ours.time < limit }}
}

func leaner(times int64) target {
	return target{fmt.Sprintf("1/%d of its memory", times), func(ours, peer score) bool { return ours.peak*times <= peer.peak }}
}

func fits(mebibytes int64) target {
	return target{memory(mebibytes << 20), func(ours, _ score) bool { return ours.peak <= mebibytes<<20 }}
}

// report runs the races, and prints each one's row as soon as it is known.
func report(ctx context.Context, t *track, races []race) error {
	fmt.Printf("%d records, %d threads, best of %d, %s/%s. Memory is the peak resident size of a side's largest process.\n\n",
		*records, *threads, *runs, runtime.GOOS, runtime.GOARCH)
	fmt.Println("| Race | Time | Memory | Peer | Its time | Its memory | Speed | Target | Rows |")
	fmt.Println("|---|--:|--:|---|--:|--:|--:|---|---|")
	var failed, averaged int
	var logSum float64
	for _, r := range races {
		ours, peer, err := t.run(ctx, r)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			log.Printf("%s: %v", r.name, err)
			fmt.Printf("| %s | **failed** | | | | | | | |\n", r.name)
			failed++
			continue
		}
		fmt.Println(row(r, ours, peer))
		if r.averaged {
			logSum += math.Log(speedup(ours, peer))
			averaged++
		}
	}
	if averaged > 1 {
		fmt.Printf("\nGeometric mean of `unskew run` against DuckDB, over %d races: %.2f× (target 3×).\n", averaged, math.Exp(logSum/float64(averaged)))
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d races failed", failed, len(races))
	}
	return nil
}

func row(r race, ours, peer score) string {
	against, rows := " | | |", ""
	if r.peer.script != "" {
		against = fmt.Sprintf("%s | %s | %s | %.3g×", r.peer.label, seconds(peer.time), memory(peer.peak), speedup(ours, peer))
	}
	if r.rows != nil {
		rows = "equal"
	}
	var targets []string
	for _, t := range r.targets {
		if !t.met(ours, peer) {
			t.text += " **missed**"
		}
		targets = append(targets, t.text)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |", r.name, seconds(ours.time), memory(ours.peak), against, strings.Join(targets, ", "), rows)
}

func seconds(d time.Duration) string {
	if d < 999*time.Millisecond {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func memory(bytes int64) string { return fmt.Sprintf("%d MiB", bytes>>20) }
