package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/argv"
	"unskew/internal/inspect/analyze"
	"unskew/internal/inspect/report"
	"unskew/internal/run/engine"
	"unskew/internal/salt"
	"unskew/internal/storage/files"
)

func analyzeCommand() *cli.Command {
	return &cli.Command{
		Name:      "analyze",
		Usage:     "name the hot keys, predict each reducer's load, and say what to run",
		UsageText: "unskew analyze sales.csv --key country --reducers 20\nunskew analyze [FLAG]... INPUT...",
		Description: "Takes the inputs and reading flags of unskew run. It reads every record and its\n" +
			"figures are exact, unless --sample is given. With --mapper it looks at the keys\n" +
			"that your mapper writes; --reducer and --merge only go into the suggested command.",
		Flags: slices.Concat(command.ReadingFlags(), processFlags(), ownFlags(), []cli.Flag{
			&cli.IntFlag{Name: "reducers", Base: 10, Usage: "predict the loads of `R` reducers", DefaultText: "10"},
			&cli.StringFlag{Name: "sample", Usage: "read only about `SIZE`, such as 64m, from all over the input, and estimate"},
			&cli.BoolFlag{Name: "json", DisableDefaultText: true, Usage: "print the report as JSON"},
			&cli.StringFlag{Name: "html", TakesFile: true, Usage: "also write it as a web page, to the new `FILE`; with -, print only that"},
		}),
		Action: runAnalyze,
	}
}

func runAnalyze(c *cli.Context) (err error) {
	var opt analyze.Options
	if opt.Reducers, err = command.Count(c, "reducers", 1, salt.MaxReducers, command.DefaultReducers); err != nil {
		return err
	}
	if opt.Sample, err = command.Size(c, "sample", 0); err != nil {
		return err
	}
	reading, query, err := command.Reading(c)
	if err != nil {
		return err
	}
	result := &report.Report{Job: report.Job{Inputs: c.Args().Slice(), Flags: command.ReadingArgs(reading.Spec.Source, query)}}
	if len(result.Job.Inputs) == 0 {
		result.Job.Inputs = []string{files.Stdin}
	}
	if opt.Mapper, err = analyzedMapper(c, &result.Job); err != nil {
		return err
	}
	page := c.String("html")
	if page == "-" && c.Bool("json") {
		return command.Usagef("--json and --html - both print the report; give --html a file")
	}
	if _, err := files.Stat(page); page != "" && page != "-" && err == nil { // known before a long analysis
		return fmt.Errorf("%s exists; remove it, or give --html another name", page)
	}

	job, err := newJob(c, reading)
	if err != nil {
		return err
	}
	job.Query = query
	if opt.Mapper != nil && job.Log == nil {
		opt.Mapper.Log = io.Discard
	}
	result.Analysis, err = analyze.Run(c.Context, job, opt)
	if job.Progress.Stop(); err != nil {
		return err
	}
	if note := job.Reading.Survey.Note(); note != "" {
		job.Notef("%s", note)
	}
	if opt.Mapper != nil { // The local runner has read the files, as Hadoop would.
		if err := engine.CheckUnchanged(job.Inputs); err != nil {
			return err
		}
	}
	if opt.Mapper == nil || files.TotalSize(job.Inputs) == 0 { // A mapper's records are those that it writes.
		noteNoInput(job, result.Records)
	}
	if page == "-" {
		return result.HTML(job.Stdout)
	}
	if err := printReport(c, result, job.Stdout); err != nil || page == "" {
		return err
	}
	return files.WriteFile(page, result.HTML)
}

func printReport(c *cli.Context, result *report.Report, stdout io.Writer) error {
	switch {
	case c.Bool("json"):
		return result.JSON(stdout)
	case command.IsTerminal(os.Stdout):
		return result.Text(os.Stdout) // so that the chart sees its width
	}
	return result.Text(stdout)
}

// analyzedMapper returns the user's mapper, if any, and adds its job's flags to job.
func analyzedMapper(c *cli.Context, job *report.Job) (*analyze.Mapper, error) {
	switch own, reading := firstSet(c, ownFlags()), firstSet(c, command.ReadingFlags()); {
	case own == "":
		return nil, nil
	case len(argv.Split(c.String("mapper"))) == 0:
		return nil, command.Usagef("--files, --reducer and --merge need --mapper COMMAND; the number of reducers is --reducers")
	case reading != "":
		return nil, command.Usagef("--mapper reads the lines itself; drop %s", reading)
	}
	for _, file := range c.StringSlice("files") {
		job.Flags = append(job.Flags, "--files", file)
	}
	for _, flag := range []string{"mapper", "reducer", "merge"} {
		if c.IsSet(flag) {
			job.Flags = append(job.Flags, "--"+flag, c.String(flag))
		} else {
			job.Unknown = append(job.Unknown, "--"+flag)
		}
	}
	return &analyze.Mapper{Command: c.String("mapper"), Files: shippedFiles(c), Log: c.App.ErrWriter}, nil
}
