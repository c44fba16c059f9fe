package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/read/input"
	"unskew/internal/run/engine"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "turn the partials that a job has written into results",
		UsageText: "unskew merge monday tuesday --output-format csv\nunskew merge hdfs:///tmp/job1 --desalt --top 10\nunskew merge [FLAG]... INPUT...",
		Description: "Reads the output of unskew run --partials, saltmapper or sumreducer, in any order, and prints\n" +
			"rows as unskew run does. It can take the place of a small job 2.",
		Flags: slices.Concat(resultFlags(), processFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "desalt", DisableDefaultText: true, Usage: "take one salt off each key first; needed unless saltmapper had --no-salt or desaltmapper has run"},
			&cli.BoolFlag{Name: "no-desalt", DisableDefaultText: true, Usage: "the keys have no salts, even those that end like order_17"},
			&cli.StringSliceFlag{Name: "name", KeepSpace: true, Usage: "call the next column `NAME` in CSV and JSON; repeat for each", DefaultText: "the names stored with the partials, else key_1, result_1"},
		}),
		Action: runMerge,
	}
}

func runMerge(c *cli.Context) error {
	salts := engine.SaltsUnknown
	switch {
	case c.Bool("desalt") && c.Bool("no-desalt"):
		return command.Usagef("--desalt and --no-desalt exclude each other; give one")
	case c.Bool("desalt"):
		salts = engine.Salted
	case c.Bool("no-desalt"):
		salts = engine.Unsalted
	}
	job, err := newJob(c, input.Reading{})
	if err != nil {
		return err
	}
	job.Result.Names = c.StringSlice("name")
	tally, err := engine.Merge(c.Context, job, salts)
	job.Progress.Stop()
	if err != nil {
		return err
	}
	return conclude(c, job, tally)
}
