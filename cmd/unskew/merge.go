package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"unskew/internal/engine"
	"unskew/internal/input"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "turn the partials that a job has written into results",
		UsageText: "unskew merge hdfs:///tmp/job1 --desalt --top 10\nunskew merge [FLAG]... INPUT...",
		Description: "Reads the output of saltmapper or sumreducer, in any order, and prints rows as unskew run\n" +
			"does. It takes the place of job 2 when job 1's parts fit through one machine.",
		Flags: slices.Concat(resultFlags(), processFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "desalt", DisableDefaultText: true, Usage: "take one salt off each key first; needed unless saltmapper had --no-salt or desaltmapper has run"},
			&cli.StringSliceFlag{Name: "name", KeepSpace: true, Usage: "call the next column `NAME` in CSV and JSON; repeat for each", DefaultText: "key_1, result_1"},
		}),
		Action: func(c *cli.Context) error {
			job, err := newJob(c, input.Reading{})
			if err != nil {
				return err
			}
			defer job.Progress.Stop()
			job.Result.Names = c.StringSlice("name")
			return engine.Merge(c.Context, job, c.Bool("desalt"))
		},
	}
}
