package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/cli/progress"
	"unskew/internal/cli/streaming"
	"unskew/internal/job"
	"unskew/internal/memory"
	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/storage/files"
	"unskew/local"
)

// The groups of flags that several commands take.
const (
	recordFlags  = job.ReadingFlags | job.QueryFlags
	resultFlags  = job.DirFlags | job.RowFlags | job.StatsFlag
	processFlags = job.ProcessFlags | job.MemoryFlag
)

func streamingFlag() cli.Flag {
	return &cli.BoolFlag{
		Category: command.ProgramHeading, Name: command.StreamingFlag, DisableDefaultText: true,
		Usage: "all that follows is the job's command line for Hadoop Streaming, with its -input and -output",
	}
}

// askedJob returns the job that the command line asks for, and its flags. Hadoop's options count as ours.
func askedJob(c *cli.Context, groups job.Group) (job.Job, job.Values, error) {
	given, inputs := command.Given(c, groups), command.Names(c)
	if c.Bool(command.StreamingFlag) {
		var err error
		given, inputs, err = streaming.Translate(c.Args().Slice(), given)
		if _, isBadPath := errors.AsType[*local.InputOutputError](err); isBadPath {
			return job.Job{}, nil, err
		} else if err != nil {
			return job.Job{}, nil, command.Usagef("--streaming: %w", err)
		}
	}
	asked, err := job.Parse(given, inputs...)
	if err != nil {
		return asked, nil, command.Usagef("%w", err)
	}
	if err := plan.CheckProperties(asked); err != nil {
		return asked, nil, command.Usagef("%w", err)
	}
	return asked, given, nil
}

// newRun lists a job's inputs, and checks its outputs. The caller stops its progress line.
func newRun(c *cli.Context, asked job.Job) (*engine.Run, error) {
	listings := make([]*files.Listing, len(asked.Sources))
	for i, source := range asked.Sources {
		spec := &record.Spec{Source: source}
		if !asked.IsJoin() { // its filters have yet to find their sides
			spec.Where = asked.Query.Where
		}
		var err error
		if listings[i], err = command.List(c, spec); err != nil {
			return nil, err
		}
		if err := checkTargets(asked.Output, c.String("html"), listings[i]); err != nil {
			return nil, err
		}
	}
	if asked.Replicated() != nil { // A command line that is pasted names those files among the others.
		listings[0].Files = slices.DeleteFunc(slices.Clone(listings[0].Files), listings[job.ReplicatedSource].Holds)
	}
	run := &engine.Run{
		Job:    asked,
		Budget: command.LimitMemory(cmp.Or(asked.Memory, memory.Default()), command.TotalsHeap),
		Stdout: command.Stdout(c.Context),
	}
	if !asked.Quiet {
		run.Log, run.Progress = os.Stderr, progress.Start()
	}
	for i, listing := range listings {
		reading := command.Reading(asked.Sources[i], asked.Query)
		reading.Threads = cmp.Or(asked.Threads, runtime.GOMAXPROCS(0))
		run.Inputs = append(run.Inputs, engine.Input{Files: listing.Files, Reading: reading})
		run.Pruned = run.Pruned || listing.Pruned
		noteRepeats(run, listing.Repeats)
	}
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
