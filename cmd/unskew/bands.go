package main

import (
	"cmp"
	"io"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/task"
	"unskew/internal/job"
	"unskew/internal/memory"
	"unskew/internal/run/plan"
	"unskew/internal/salt/checksum"
	"unskew/internal/stage"
)

// bandCommands are the steps and the reducer of a job with percentiles.
func bandCommands() []*cli.Command {
	return []*cli.Command{
		{Name: plan.CutBands, Usage: "cut the numbers of hot keys into bands, from a sample of the files that standard input names", Flags: command.Flags(plan.BandFlags), Action: cutBands},
		{Name: plan.SearchBands, Usage: "add the percentiles of hot keys to a job's parts", Flags: command.Flags(plan.BandFlags), Action: searchBands},
		{Name: plan.ReduceBands, Usage: "find the percentiles of whole keys, and store the bands of hot ones", Action: reduceBands,
			Flags: []cli.Flag{command.StageMemoryFlag(), &cli.BoolFlag{Name: plan.ForPartialsFlag}}},
	}
}

// bandRun returns the job of a step that takes that many paths, of which its table's is the first.
func bandRun(c *cli.Context, paths int) (plan.BandRun, error) {
	asked, err := command.Job(c, plan.BandFlags)
	if err == nil && (c.NArg() != paths || asked.Reducers == 0 || !asked.Query.Shape().HasSets()) {
		err = command.Usagef("this step of unskew run needs a percentile, --reducers and %d path(s)", paths)
	}
	return plan.BandRun{Job: asked, Table: c.Args().First()}, err
}

func cutBands(c *cli.Context) error {
	run, err := bandRun(c, 1)
	if err != nil {
		return err
	}
	inputs, err := readFiles()
	if err != nil {
		return err
	}
	return run.Cut(c.Context, command.Reading(run.Sources[0], run.Query), inputs)
}

func searchBands(c *cli.Context) error {
	run, err := bandRun(c, 2)
	if err != nil {
		return err
	}
	return run.Search(c.Context, c.Args().Get(1))
}

func reduceBands(c *cli.Context) error {
	asked, err := command.Job(c, job.MemoryFlag)
	if err != nil {
		return err
	}
	if !task.Inside() {
		return command.Usagef("this step of unskew run is for a reduce task")
	}
	splits, err := command.StageInputs(c)
	if err != nil {
		return err
	}
	reducer := stage.Reducer{Memory: command.LimitMemory(cmp.Or(asked.Memory, memory.Task), command.TotalsHeap)}
	var stop func()
	reducer.Reading.Progress, stop = task.Watch(plan.ReduceBands)
	defer stop()
	if task.CountsSums() {
		reducer.Received = new(checksum.Sum)
	}
	reduce := func(file *stage.BandFile, w io.Writer) error {
		reducer.Bands = file
		report, err := reducer.Run(c.Context, splits, w)
		task.CountLoad(report.Lines)
		if reducer.Received != nil {
			task.Count(task.Received, int64(*reducer.Received))
		}
		return err
	}
	if c.Bool(plan.ForPartialsFlag) {
		return reduce(&stage.BandFile{To: io.Discard, Partials: true}, command.Stdout(c.Context))
	}
	return writeTaskPart(func(w io.Writer) error {
		return plan.KeepBands(task.OutputDir(), task.Partition(), func(file *stage.BandFile) error { return reduce(file, w) })
	})
}
