package main

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/program"
	"unskew/internal/hadoop/task"
	"unskew/internal/run/plan"
	"unskew/internal/stage/wrap"
)

func mapRanges(c *cli.Context) error {
	tasks, err := readRanges()
	if err != nil {
		return err
	}
	for _, ranges := range tasks {
		mapper, err := command.Mapper(c, ranges.Flags)
		if err != nil {
			return err
		}
		mapper.Reading.FieldsFound = ranges.FieldsFound
		if err := command.RunMapper(c, mapper, ranges.Splits); err != nil {
			return err
		}
	}
	return nil
}

func readRanges() ([]plan.Ranges, error) {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return nil, err
	}
	return plan.DecodeRanges(text)
}

func mapOwn(c *cli.Context) error {
	mapper, err := command.Mapper(c, nil)
	if err != nil {
		return err
	} else if mapper.Salt == nil {
		return command.Usagef("to run a mapper with no salts, use unskew streaming")
	}
	if err := plan.RestoreInputName(); err != nil { // Whatever needs the path that the task reads comes before this.
		return err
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
