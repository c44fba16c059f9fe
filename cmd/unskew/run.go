package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"unskew/internal/command"
	"unskew/internal/engine"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "run the whole job, and print each key with its results",
		UsageText: "unskew run sales.csv --key country --agg count --agg sum:amount\nunskew run [FLAG]... INPUT...",
		Description: "Inputs are files, directories, globs, - and hdfs:// paths, compressed or not.\n" +
			"Rows come in byte order of their keys. With no flags it counts first words.",
		Flags:  slices.Concat(command.ReadingFlags(), resultFlags(), processFlags()),
		Action: runJob,
	}
}

func runJob(c *cli.Context) error {
	reading, err := command.Reading(c)
	if err != nil {
		return err
	}
	job, err := newJob(c, reading)
	if err != nil {
		return err
	}
	job.Result.Names = reading.Spec.Names()
	tally, err := engine.Direct(c.Context, job)
	if job.Progress.Stop(); err == nil {
		reportDropped(tally)
	}
	return err
}
