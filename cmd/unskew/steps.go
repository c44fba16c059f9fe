package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/task"
	"unskew/internal/inspect/demo"
	"unskew/internal/job"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/run/transfer"
	"unskew/internal/storage/files"
)

// stepCommands are the steps of plans, and the commands of their tasks (tasks.go). Users meet them only in a dry run.
func stepCommands() []*cli.Command {
	commands := []*cli.Command{
		{Name: plan.MapRanges, Usage: "saltmapper, for the byte ranges that standard input names", Flags: command.MapperFlags(), Action: mapRanges},
		{Name: plan.MapOwn, Usage: "run a mapper, and choose a reducer for each of its records", Flags: mapOwnFlags(), Before: needWords, Action: mapOwn},
		{Name: plan.ReduceOwn, Usage: "run a reducer on keys without their salts", Flags: reduceOwnFlags(), Before: needWords, Action: reduceOwn},
		{Name: plan.SampleOwn, Usage: "try a job on a sample, and store the table of its keys", Flags: command.Flags(plan.OwnRunFlags), Before: needWords, Action: withOwnRun(plan.OwnRun.Sample)},
		{Name: plan.ReviewOwn, Usage: "fail if splitting a job's keys has changed the answer", Flags: command.Flags(plan.OwnRunFlags), Before: needWords, Action: withOwnRun(plan.OwnRun.Review)},
		{Name: plan.SampleJoin, Usage: "sample the sides of a join, and store the table of its keys", Flags: command.Flags(plan.JoinSamplingFlags), Before: needWords, Action: sampleJoin},
		{Name: plan.MapJoin, Usage: "join the byte ranges that standard input names to a whole side, or send them to reducers", Flags: command.Flags(joinTaskFlags), Action: asJoinTask(mapJoin)},
		{Name: plan.ReduceJoin, Usage: "join the rows that a reducer is sent", Flags: command.Flags(joinTaskFlags), Action: asJoinTask(reduceJoin)},
		{Name: plan.Concat, Usage: "print the parts of a join, or copy them", Flags: command.Flags(deliveryFlags), Before: needWords, Action: delivering(concat)},
		{Name: plan.Unescape, Usage: "run a command whose words are escaped as in a URL", SkipFlagParsing: true, Before: needWords, Action: unescape},
		{Name: plan.Decompress, Usage: "print the text of a file that Hadoop would not decompress", Before: needWords, Action: decompress},
		{Name: plan.KeepBOM, Usage: "keep the next job from dropping the start of a part's first key", Before: needWords, Action: keepBOM},
		{Name: plan.PartsSize, Usage: "print the size of a job's parts", Before: needWords, Action: partsSize},
		{Name: plan.Collect, Usage: "print part files in the order of their keys, or copy them", Flags: command.Flags(deliveryFlags), Before: needWords, Action: delivering(collect)},
		{Name: plan.Publish, Usage: "move a finished job's files into the output directory", Flags: command.Flags(deliveryFlags), Before: needWords, Action: delivering(publish)},
		{Name: plan.CheckOutput, Usage: "fail if the output directory cannot be made", Flags: command.Flags(deliveryFlags), Action: delivering(checkOutput)},
		{Name: plan.CheckCounters, Usage: "pass on a job's report, and fail if it lost records or skipped too many", Before: needWords, Action: checkCounters},
		{Name: plan.CheckInputs, Usage: "fail if a file that standard input identifies has been replaced", Action: checkInputs},
		{Name: demo.SlowReducer, Usage: "sumreducer, at the simulated cost of the demo", Action: slowReducer},
	}
	commands = append(commands, bandCommands()...)
	for _, c := range commands {
		c.Hidden = true
	}
	return commands
}

func needWords(c *cli.Context) error {
	if !c.Args().Present() {
		return command.Usagef("this step of unskew run needs arguments")
	}
	return nil
}

func checkInputs(*cli.Context) error {
	listed, err := readFiles()
	return cmp.Or(err, files.CheckUnchanged(listed))
}

// readFiles returns those that the ranges on standard input name.
func readFiles() (listed []files.File, _ error) {
	tasks, err := readRanges()
	for _, ranges := range tasks {
		for _, split := range ranges.Splits {
			listed = append(listed, split.File)
		}
	}
	return listed, err
}

// checkCounters reads the counters as Hadoop's client and unskew streaming print them.
func checkCounters(c *cli.Context) error {
	allowed, err := strconv.ParseInt(c.Args().First(), 10, 64)
	if err != nil {
		return command.Usagef("this step of unskew run needs the number of --skip-bad")
	}
	report, err := io.ReadAll(io.TeeReader(os.Stdin, os.Stderr))
	if err != nil {
		return err
	}
	if strings.Contains(string(report), "Streaming Command Failed!") { // Its counters are those of some tasks only.
		return errors.New("the job has failed")
	}
	_, counters, found := strings.Cut(string(report), "Counters: ")
	if !found {
		return errors.New("the job printed no counters, so it cannot be checked for lost and skipped records; if it succeeded, have Hadoop's client log at INFO")
	}
	totals := map[string]int64{}
	for _, name := range []string{task.BadRecords, task.Sent, task.Received} {
		if _, rest, found := strings.Cut(counters, "\t"+name+"="); found {
			var total int64
			if _, err := fmt.Sscan(rest, &total); err != nil {
				return err
			}
			totals[name] = total
		}
	}
	return plan.CheckTotals(totals, allowed)
}

// withOwnRun returns the action of a step that runs a user's own programs, with a path for its argument.
func withOwnRun(step func(plan.OwnRun, context.Context, string, plan.Notef) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		asked, err := command.Job(c, plan.OwnRunFlags)
		if err != nil {
			return err
		}
		run, err := plan.ReadOwnRun(asked, os.Stdin)
		if err != nil {
			return err
		}
		return step(run, c.Context, c.Args().First(), notesOf(asked))
	}
}

func notesOf(asked job.Job) plan.Notef {
	var notes engine.Run
	if !asked.Quiet {
		notes.Log = os.Stderr
	}
	return notes.Notef
}

func partsSize(c *cli.Context) error {
	size, err := transfer.PartsSize(c.Args().First())
	if err == nil {
		_, err = fmt.Fprintln(command.Stdout(c.Context), size)
	}
	return err
}

func decompress(c *cli.Context) error {
	inputs, err := command.Inputs(c)
	if err != nil {
		return err
	}
	for i := 0; i < len(inputs.Files) && err == nil; i++ {
		err = transfer.CopyText(c.Context, command.Stdout(c.Context), inputs.Files[i])
	}
	return err
}

func keepBOM(c *cli.Context) error { return transfer.KeepBOM(c.Context, c.Args().First()) }

const deliveryFlags = job.DirFlags | job.PropertyFlags

// delivering returns the action of a step that needs the job's output.
func delivering(step func(*cli.Context, *engine.Run) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		asked, err := command.Job(c, deliveryFlags)
		if err != nil {
			return err
		}
		run := &engine.Run{Job: asked, Stdout: command.Stdout(c.Context)}
		defer run.Release()
		return step(c, run)
	}
}

func checkOutput(_ *cli.Context, run *engine.Run) error { return run.Claim() }

func collect(c *cli.Context, run *engine.Run) error { return run.Collect(c.Context, c.Args().First()) }

func concat(c *cli.Context, run *engine.Run) error { return run.Concat(c.Context, c.Args().First()) }

func publish(c *cli.Context, run *engine.Run) error {
	if run.Output.Dir == "" {
		return command.Usagef("this step of unskew run needs -o DIR")
	}
	return run.Publish(c.Context, c.Args().First())
}
