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

	"unskew/internal/command"
	"unskew/internal/engine"
	"unskew/internal/files"
	"unskew/internal/input"
	"unskew/internal/memory"
	"unskew/internal/output"
	"unskew/internal/progress"
	"unskew/internal/record"
)

func resultFlags() []cli.Flag {
	const category = "Results:"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write part files and _SUCCESS into the new directory `DIR`"},
		&cli.StringFlag{Category: category, Name: "output-format", Usage: "the `FORMAT`: tsv, or with column names csv or jsonl", DefaultText: "tsv"},
		&cli.IntFlag{Category: category, Name: "top", Base: 10, Usage: "only the `N` rows with the largest first result, largest first", DefaultText: "all"},
	}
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
	job = &engine.Job{Reading: reading, Dir: c.String("output"), Stdout: command.Stdout(c.Context)}
	if job.Reading.Threads, err = command.Count(c, "threads", 1, 1024, runtime.GOMAXPROCS(0)); err != nil {
		return nil, err
	}
	if job.Memory, err = command.Memory(c, memory.Default(), command.TotalsHeap); err != nil {
		return nil, err
	}
	if job.Result.Top, err = command.Count(c, "top", 1, math.MaxInt32, 0); err != nil {
		return nil, err
	}
	job.Result.Format = cmp.Or(output.Format(strings.ToLower(c.String("output-format"))), output.TSV)
	if !slices.Contains([]output.Format{output.TSV, output.CSV, output.JSONL}, job.Result.Format) {
		return nil, command.Usagef("--output-format %q is unknown; use tsv, csv or jsonl", job.Result.Format)
	}
	if job.Dir == "-" {
		job.Dir = ""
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
	if job.Dir == "" {
		return nil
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

func reportDropped(job *engine.Job, tally record.Tally) {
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
