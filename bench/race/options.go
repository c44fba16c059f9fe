package race

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"syscall"
)

// Options are the flags that every benchmark has.
type Options struct {
	Only     string
	Runs     int
	OursOnly bool
	List     bool
	Bin      string
}

// Main parses the flags and calls run, whose context ends on an interrupt.
// The given Only and Runs are the defaults.
func Main(o Options, run func(context.Context, Options) error) {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.StringVar(&o.Only, "only", o.Only, "run the races whose group/name matches this `regexp`; a dot matches all")
	flag.IntVar(&o.Runs, "runs", o.Runs, "take the best of this many runs")
	flag.BoolVar(&o.OursOnly, "ours", false, "leave out the peers, and so the check of rows")
	flag.BoolVar(&o.List, "list", false, "print the races' commands, and run nothing")
	flag.StringVar(&o.Bin, "bin", "bin", "the `directory` of our commands")
	flag.Parse()
	if flag.NArg() > 0 || o.Runs < 1 {
		log.Fatal("give only flags, with -runs at least 1")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	err := run(ctx, o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// Choose returns the races that the options ask for.
func (o Options) Choose(all []Race) ([]Race, error) {
	pattern, err := regexp.Compile(o.Only)
	if err != nil {
		return nil, fmt.Errorf("-only: %w", err)
	}
	var chosen []Race
	for _, r := range all {
		if o.OursOnly {
			r = Race{Name: r.Name, Inputs: r.Inputs, Ours: r.Ours}
		}
		if pattern.MatchString(r.Name) {
			chosen = append(chosen, r)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no race matches -only; -list -only . prints them all")
	}
	return chosen, nil
}
