package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/cli/progress"
	"unskew/internal/job"
	"unskew/internal/memory"
	"unskew/internal/run/engine"
	"unskew/internal/storage/files"
)

// The groups of flags that several commands take.
const (
	recordFlags  = job.ReadingFlags | job.QueryFlags
	resultFlags  = job.DirFlags | job.RowFlags | job.StatsFlag
	processFlags = job.ProcessFlags | job.MemoryFlag
)

// newRun lists a job's inputs, and checks its outputs. The caller stops its progress line.
func newRun(c *cli.Context, asked job.Job) (*engine.Run, error) {
	listing, err := command.Inputs(c)
	if err != nil {
		return nil, err
	}
	if err := checkTargets(asked.Output, c.String("html"), listing); err != nil {
		return nil, err
	}
	reading := command.Reading(asked.Sources[0], asked.Query)
	reading.Threads = cmp.Or(asked.Threads, runtime.GOMAXPROCS(0))
	run := &engine.Run{
		Job:    asked,
		Inputs: []engine.Input{{Files: listing.Files, Reading: reading}},
		Budget: command.LimitMemory(cmp.Or(asked.Memory, memory.Default()), command.TotalsHeap),
		Stdout: command.Stdout(c.Context),
	}
	if !asked.Quiet {
		run.Log, run.Progress = os.Stderr, progress.Start()
	}
	noteRepeats(run, listing.Repeats)
	return run, nil
}

// checkTargets refuses to write where the inputs are.
func checkTargets(output job.Output, page string, inputs *files.Listing) error {
	for flag, name := range map[string]string{"html": page, "stats": output.Stats} {
		if name == "" || name == "-" {
			continue
		}
		if err := inputs.CheckOutside(name); err != nil {
			return fmt.Errorf("the next run would read --%s %s as data, since %w; write it somewhere else", flag, name, err)
		}
	}
	if err := checkStats(output.Stats, output.Dir, inputs); err != nil || output.Dir == "" {
		return err
	}
	return inputs.CheckOutput(output.Dir)
}
