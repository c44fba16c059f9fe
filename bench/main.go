// Bench races unskew against its peers on generated data, checks that both
// wrote the same rows, and prints the results as Markdown. Build bin/ first,
// and run it from the root of the checkout:
//
//	go run ./bench                     # everything
//	go run ./bench -only '^run/'       # one group
//	go run ./bench -only zipf -list    # the commands of some races
//
// The races are in races.go and their inputs in data.go. It exits with 1 when
// a command fails or rows differ; a missed target is only marked.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"unskew/internal/codec"
	"unskew/internal/gen"
)

var (
	records = flag.Int64("records", gen.DefaultRecords, "lines in each input; the targets are set for the default")
	only    = flag.String("only", "", "run the races whose group/name matches this `regexp`")
	runs    = flag.Int("runs", 3, "take the best of this many runs")
	threads = flag.Int("threads", runtime.GOMAXPROCS(0), "threads for both sides")
	bin     = flag.String("bin", "bin", "the `directory` of our commands")
	cache   = flag.String("data", "", "the `directory` that keeps the inputs (default unskew/bench in the user's cache)")
	list    = flag.Bool("list", false, "print the races' commands, and run nothing")
	drained = flag.String("drain", "", "only decompress this `file`, as the peer of the codec group does")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *drained != "" {
		return drain(*drained)
	}
	if flag.NArg() > 0 || *runs < 1 || *threads < 1 || *records < 1000 {
		return errors.New("give only flags, with -runs and -threads at least 1 and -records at least 1000")
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(races(), func(r race) bool { return !pattern.MatchString(r.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no race matches %q; see -list", *only)
	}
	if *list {
		for _, r := range chosen {
			fmt.Printf("%s\n\t%s\n\t%s\n", r.name, r.ours.script, r.peer.script)
		}
		return nil
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	defer stop()
	t, err := newTrack(chosen)
	if err != nil {
		return err
	}
	defer os.RemoveAll(t.scratch)
	return report(ctx, t, chosen)
}

// newTrack finds the programs and makes the directories that the races need.
func newTrack(races []race) (*track, error) {
	commands, err := filepath.Abs(*bin)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(filepath.Join(commands, "unskew")); err != nil {
		return nil, fmt.Errorf("%s holds no unskew; run make first", commands)
	}
	duckdb, err := findDuckDB()
	if err != nil && slices.ContainsFunc(races, func(r race) bool { return strings.Contains(r.peer.script, "$DUCKDB") }) {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if *cache == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		*cache = filepath.Join(home, "unskew", "bench")
	}
	data, err := filepath.Abs(filepath.Join(*cache, fmt.Sprint(*records)))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(data, 0o777); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(data, "scratch-")
	return &track{data: data, scratch: scratch, env: append(os.Environ(),
		"PATH="+commands+":"+os.Getenv("PATH"), "LC_ALL=C", "DUCKDB="+duckdb, "BENCH="+self,
		fmt.Sprint("RECORDS=", *records), fmt.Sprint("THREADS=", *threads), fmt.Sprint("GOMAXPROCS=", *threads),
	)}, err
}

func drain(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	r, err := codec.NewReader(name, f)
	if err != nil {
		return err
	}
	defer r.Close()
	// Hiding Discard's ReadFrom keeps it from reading in small pieces.
	_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, r, make([]byte, 128<<10))
	return err
}
