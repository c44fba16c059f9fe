package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/cli/progress"
	"unskew/internal/memory"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/storage/files"
)

const resultCategory = "Results:"

func dirFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: resultCategory, Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write part files and _SUCCESS into the new directory `DIR`"},
		&cli.BoolFlag{Category: resultCategory, Name: "overwrite", DisableDefaultText: true, Usage: "replace an earlier output in DIR, once the new one is whole"},
	}
}

// rowFlags say how to write totals.
func rowFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: resultCategory, Name: "output-format", Usage: "the `FORMAT`: tsv, or with column names csv or jsonl", DefaultText: "tsv"},
		&cli.BoolFlag{Category: resultCategory, Name: "no-apostrophes", DisableDefaultText: true, Usage: "in CSV for a program, put no apostrophe before a key that a spreadsheet would run"},
		&cli.IntFlag{Category: resultCategory, Name: "top", Base: 10, Usage: "only the `N` rows with the largest first result, largest first", DefaultText: "all"},
		&cli.BoolFlag{Category: resultCategory, Name: "partials", DisableDefaultText: true, Usage: "write partials in place of results, for unskew merge to add to another day's"},
	}
}

func resultFlags() []cli.Flag {
	stats := &cli.StringFlag{Category: resultCategory, Name: "stats", TakesFile: true, Usage: "write the run's figures to `FILE`, as JSON"}
	return slices.Concat(dirFlags(), rowFlags(), []cli.Flag{stats})
}

func resultOptions(c *cli.Context) (opt output.Options, err error) {
	opt = output.Options{NoApostrophes: c.Bool("no-apostrophes"), Partials: c.Bool("partials")}
	opt.Format = cmp.Or(output.Format(strings.ToLower(c.String("output-format"))), output.TSV)
	opt.Top, err = command.Count(c, "top", 1, math.MaxInt32, 0)
	switch {
	case err != nil:
	case !slices.Contains([]output.Format{output.TSV, output.CSV, output.JSONL}, opt.Format):
		err = command.Usagef("--output-format %q is unknown; use tsv, csv or jsonl", opt.Format)
	case opt.NoApostrophes && opt.Format != output.CSV:
		err = command.Usagef("--no-apostrophes needs --output-format csv")
	case opt.Partials && (opt.Top > 0 || opt.Format != output.TSV):
		err = command.Usagef("--partials keeps all keys, in a format of its own; give --top and --output-format to the last unskew merge")
	}
	return opt, err
}

func processFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "threads", Base: 10, Usage: "work on `N` threads", DefaultText: "all cores"},
		command.MemoryFlag("half of the machine's or container's"),
		&cli.BoolFlag{Name: "quiet", DisableDefaultText: true, Usage: "show no notes and no progress, only errors"},
	}
}

// newJob makes a job from the arguments, resultFlags and processFlags. The
// caller stops its progress line.
func newJob(c *cli.Context, reading input.Reading) (job *engine.Job, err error) {
	job = &engine.Job{Reading: reading, Dir: c.String("output"), Overwrite: c.Bool("overwrite"), Stdout: command.Stdout(c.Context)}
	if job.Reading.Threads, err = command.Count(c, "threads", 1, 1024, runtime.GOMAXPROCS(0)); err != nil {
		return nil, err
	}
	if job.Memory, err = command.Memory(c, memory.Default(), command.TotalsHeap); err != nil {
		return nil, err
	}
	if job.Result, err = resultOptions(c); err != nil {
		return nil, err
	}
	if job.Dir == "-" {
		job.Dir = ""
	}
	if job.Overwrite && job.Dir == "" {
		return nil, command.Usagef("--overwrite needs -o DIR")
	}
	listing, err := command.Inputs(c)
	if err != nil {
		return nil, err
	}
	job.Inputs = listing.Files
	if err := checkTargets(c, job, listing); err != nil {
		return nil, err
	}
	if !c.Bool("quiet") {
		job.Log, job.Progress = os.Stderr, progress.Start()
	}
	noteRepeats(job, listing.Repeats)
	return job, nil
}

// checkTargets refuses to write where the inputs are.
func checkTargets(c *cli.Context, job *engine.Job, inputs *files.Listing) error {
	for _, flag := range []string{"html", "stats"} {
		name := c.String(flag)
		if name == "" || name == "-" {
			continue
		}
		if err := inputs.CheckOutside(name); err != nil {
			return fmt.Errorf("the next run would read --%s %s as data, since %w; write it somewhere else", flag, name, err)
		}
	}
	if err := checkStats(c.String("stats"), job, inputs); err != nil || job.Dir == "" {
		return err
	}
	return inputs.CheckOutput(job.Dir)
}

func noteRepeats(job *engine.Job, repeats []files.Repeat) {
	if len(repeats) == 0 {
		return
	}
	more := ""
	if len(repeats) > 1 {
		more = fmt.Sprintf(", as are the files of %d more such name(s)", len(repeats)-1)
	}
	job.Notef("%s is the same file as %s, and is read once%s", repeats[0].Path, repeats[0].SameAs, more)
}

// conclude tells what a job that has succeeded has read.
func conclude(c *cli.Context, job *engine.Job, tally record.Tally) error {
	noteDropped(job, tally)
	noteNoInput(job, tally.Records+tally.Bad)
	if !c.IsSet("stats") {
		return nil
	}
	if err := writeStats(c.String("stats"), job.Stats(tally), job.Stdout); err != nil {
		return fmt.Errorf("the rows are whole, but --stats could not be written: %w", err)
	}
	return nil
}

func noteNoInput(job *engine.Job, records int64) {
	switch {
	case len(job.Inputs) == 0:
		job.Notef("there was no input: the directories hold no files, or only hidden ones")
	case records == 0:
		job.Notef("there was no input: no records were found")
	}
}

func noteDropped(job *engine.Job, tally record.Tally) {
	if note := job.Reading.Survey.Note(); note != "" {
		job.Notef("%s", note)
	}
	if tally.Blank > 0 {
		job.Notef("dropped %d blank line(s); --keep-blank counts them under the empty key", tally.Blank)
	}
	if tally.Bad > 0 {
		job.Notef("skipped %d bad record(s)", tally.Bad)
	}
}
