// Hadoop races unskew against Java jobs on one cluster, checks that both gave
// the same rows, and prints the results as Markdown. Build bin/ first:
//
//	scripts/with-cluster.sh go run ./bench/hadoop                          # everything
//	scripts/with-cluster.sh go run ./bench/hadoop -only tuned -scale 0.01  # a quick look
//
// The races are in races.go and the peers in FirstWords.java. It exits with 1
// when a job fails or rows differ; a missed target is only marked.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
)

var (
	only  = flag.String("only", "", "run the races whose name matches this `regexp`")
	scale = flag.Float64("scale", 1, "multiply the lines of each input by this; the targets are set for 1")
	runs  = flag.Int("runs", 1, "take the best of this many runs")
	bin   = flag.String("bin", "bin", "the `directory` of our commands")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(races, func(r race) bool { return !pattern.MatchString(r.name) })
	if len(chosen) == 0 || flag.NArg() > 0 || *runs < 1 || *scale < 0.0001 {
		return errors.New("give only flags: -only must match a race, -runs be at least 1 and -scale at least 0.0001")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	t, err := newTrack(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	if err := t.buildPeers(ctx); err != nil {
		return err
	}

	fmt.Printf("NodeManagers: %d, task slots: %d. Seconds from the command's start to its end, best of %d.\n\n", t.cluster.Nodes, t.cluster.Slots, *runs)
	fmt.Println("| Race | Lines | Ours | Time | Peer | Its time | Speed | Target | Rows |")
	fmt.Println("|---|--:|---|--:|---|--:|--:|---|---|")
	for _, r := range chosen {
		ours, peer, err := t.race(ctx, r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		fmt.Println(row(r, ours, peer))
	}
	return nil
}

func row(r race, ours, peer result) string {
	speed, target := peer.seconds/ours.seconds, ""
	if r.target > 0 {
		target = fmt.Sprintf("%g×", r.target)
	}
	if speed < r.target {
		target += " **missed**"
	}
	return fmt.Sprintf("| %s | %d | %s | %.2f | %s | %.2f | %.3g× | %s | %d equal |",
		r.name, r.input.lines(), r.ours.label, ours.seconds, r.peer.label, peer.seconds, speed, target, len(ours.rows))
}
