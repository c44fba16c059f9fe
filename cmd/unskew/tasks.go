package main

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/program"
	"unskew/internal/run/plan"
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

func unescape(c *cli.Context) error {
	words, err := plan.Unescaped(c.Args().Slice())
	if err != nil {
		return err
	}
	return program.Exec(words)
}
