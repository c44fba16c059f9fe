// Bench races unskew against its peers on generated data, checks that all wrote
// the same rows, and prints the results as Markdown. Build bin/ first, and run
// it from the root of the checkout:
//
//	go run ./bench                          # the races in the main geometric mean
//	go run ./bench -only .                  # everything
//	go run ./bench -only zipf -ours -list   # our commands in some races
//
// The races against DuckDB, Polars and ClickHouse are in jobs.go, joins.go and logs.go,
// the others in races.go, and their inputs in data.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"unskew/bench/race"
	"unskew/internal/inspect/gen"
)

const (
	peersFile        = "bench/peers.py"
	requirementsFile = "bench/requirements.txt"
)

var (
	records     = flag.Int("records", gen.DefaultRecords, "records in each input; the targets are set for the default")
	threads     = flag.Int("threads", runtime.GOMAXPROCS(0), "threads for every side")
	cacheDir    = flag.String("data", "", "the `directory` that keeps inputs and peers (default unskew/bench in the user's cache)")
	prepareOnly = flag.Bool("prepare", false, "make the races' inputs and install their peers, and run nothing")
	drained     = flag.String("drain", "", "only decompress this `file`, as the peer of the codec group does")
)

func main() {
	race.Main(race.Options{Only: "^(groupby|skew)/", Runs: 3}, run)
}

func run(ctx context.Context, o race.Options) error {
	if *drained != "" {
		return drain(*drained)
	}
	if *threads < 1 || *records < 1000 {
		return errors.New("-threads must be at least 1, and -records at least 1000")
	}
	chosen, err := o.Choose(races())
	if err != nil {
		return err
	}
	root, err := cacheRoot()
	if err != nil {
		return err
	}
	venv := filepath.Join(root, "peers")
	shell, err := newShell(o.Bin, filepath.Join(root, strconv.Itoa(*records)), venv)
	if err != nil {
		return err
	}
	if o.List {
		shell.List(chosen)
		return nil
	}
	if err := os.MkdirAll(shell.Dir, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(root, "scratch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	c := cache{race.Cache{Shell: shell, Scratch: scratch}}
	if slices.ContainsFunc(chosen, needsPython) {
		if err := c.Install(ctx, venv, requirementsFile); err != nil {
			return fmt.Errorf("installing the peers: %w", err)
		}
	}
	for _, input := range race.Inputs(chosen) {
		if err := c.prepare(ctx, input); err != nil {
			return fmt.Errorf("making %s: %w", input, err)
		}
	}
	if *prepareOnly {
		return nil
	}
	// Without sync, the disk would still be writing new inputs during the races.
	if _, err := shell.Run(ctx, "sync"); err != nil {
		return err
	}
	fmt.Printf("%d records, %d threads, best of %d, %s/%s.\n", *records, *threads, o.Runs, runtime.GOOS, runtime.GOARCH)
	track := race.Track{Shell: shell, Scratch: scratch, Runs: o.Runs}
	return track.Report(ctx, os.Stdout, chosen)
}

func cacheRoot() (string, error) {
	if *cacheDir != "" {
		return filepath.Abs(*cacheDir)
	}
	return race.CacheDir()
}

func newShell(bin, inputs, venv string) (*race.Shell, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	peers, err := filepath.Abs(peersFile)
	if err != nil {
		return nil, err
	}
	return race.NewShell(bin, inputs, map[string]string{
		"BENCH":      self,
		"PYTHON":     filepath.Join(venv, "bin", "python"),
		"PEERS":      peers,
		"RECORDS":    strconv.Itoa(*records),
		"THREADS":    strconv.Itoa(*threads),
		"GOMAXPROCS": strconv.Itoa(*threads),
	})
}

func needsPython(r race.Race) bool {
	isMadeByPeer := func(input string) bool { return strings.Contains(history(input), "$PYTHON") }
	return slices.ContainsFunc(r.Inputs, isMadeByPeer) || slices.ContainsFunc(r.Peers, func(s race.Side) bool { return s.SelfTimed })
}
