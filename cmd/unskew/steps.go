package main

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/program"
	"unskew/internal/hadoop/task"
	"unskew/internal/inspect/demo"
	"unskew/internal/read/input"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/stage/wrap"
)

// stepCommands are the steps of plans. Users meet them only in a dry run.
func stepCommands() []*cli.Command {
	commands := []*cli.Command{
		{Name: plan.MapRanges, Usage: "saltmapper, for the byte ranges that standard input names", Flags: command.MapperFlags(), Action: mapRanges},
		{Name: plan.MapOwn, Usage: "run a mapper, and salt its keys", Flags: command.MapperFlags(), Before: needWords, Action: mapOwn},
		{Name: plan.ReduceOwn, Usage: "run a reducer on keys without their salts", Before: needWords, Action: reduceOwn},
		{Name: plan.Unescape, Usage: "run a command whose words are escaped as in a URL", SkipFlagParsing: true, Before: needWords, Action: unescape},
		{Name: plan.Decompress, Usage: "print the text of a file that Hadoop would not decompress", Before: needWords, Action: decompress},
		{Name: plan.KeepBOM, Usage: "keep the next job from dropping the start of a part's first key", Before: needWords, Action: keepBOM},
		{Name: plan.Collect, Usage: "print part files in the order of their keys, or copy them", Flags: dirFlags(), Action: collect},
		{Name: plan.Publish, Usage: "move a finished job's files into the output directory", Flags: dirFlags(), Before: needWords, Action: publish},
		{Name: plan.Identify, Usage: "print what tells files from any that replace them", Before: needWords, Action: identify},
		{Name: plan.CheckInputs, Usage: "fail if a file that standard input identifies has been replaced", Action: checkInputs},
		{Name: demo.SlowReducer, Usage: "sumreducer, at the simulated cost of the demo", Action: slowReducer},
	}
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

func mapRanges(c *cli.Context) error {
	mapper, err := command.Mapper(c)
	if err != nil {
		return err
	}
	splits, err := readRanges()
	if err != nil {
		return err
	}
	return command.RunMapper(c, mapper, splits)
}

func readRanges() ([]input.Split, error) {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return nil, err
	}
	return plan.DecodeRanges(text)
}

func identify(c *cli.Context) error {
	inputs, err := command.Inputs(c)
	if err != nil {
		return err
	}
	text, err := plan.EncodeFiles(inputs.Files)
	if err == nil {
		_, err = io.WriteString(command.Stdout(c.Context), text)
	}
	return err
}

func checkInputs(*cli.Context) error {
	splits, err := readRanges()
	for i := 0; i < len(splits) && err == nil; i++ {
		err = splits[i].File.CheckUnchanged()
	}
	return err
}

func publish(c *cli.Context) error {
	if !c.IsSet("output") {
		return command.Usagef("this step of unskew run needs -o DIR")
	}
	return engine.Publish(&engine.Job{Dir: c.String("output"), Overwrite: c.Bool("overwrite")}, c.Args().First())
}

func mapOwn(c *cli.Context) error {
	mapper, err := command.Mapper(c)
	if err != nil {
		return err
	} else if mapper.Salt == nil {
		return command.Usagef("to run a mapper with no salts, use unskew streaming")
	}
	spread, err := wrap.Map(c.Context, c.Args().Slice(), *mapper.Salt, mapper.Memory, os.Stdin, command.Stdout(c.Context))
	task.Count(task.SpreadRecords, spread)
	return err
}

func reduceOwn(c *cli.Context) error {
	records, err := wrap.Reduce(c.Context, c.Args().Slice(), os.Stdin, command.Stdout(c.Context))
	task.CountLoad(records)
	return err
}

func unescape(c *cli.Context) error {
	words, err := plan.Unescaped(c.Args().Slice())
	if err != nil {
		return err
	}
	return program.Exec(words)
}

func decompress(c *cli.Context) error {
	inputs, err := command.Inputs(c)
	if err != nil {
		return err
	}
	for i := 0; i < len(inputs.Files) && err == nil; i++ {
		err = engine.CopyText(c.Context, command.Stdout(c.Context), inputs.Files[i])
	}
	return err
}

func keepBOM(c *cli.Context) error {
	parts, err := command.Inputs(c)
	if err != nil {
		return err
	}
	return engine.KeepBOM(c.Context, parts.Files)
}

func collect(c *cli.Context) error {
	job, err := newJob(c, input.Reading{})
	if err != nil {
		return err
	}
	defer job.Progress.Stop()
	return engine.Collect(c.Context, job)
}
