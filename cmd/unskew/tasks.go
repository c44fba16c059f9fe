package main

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/program"
	"unskew/internal/hadoop/task"
	"unskew/internal/run/plan"
	"unskew/internal/storage/files"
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

// writeTaskPart has write make the part of this task, which Hadoop keeps if the attempt succeeds.
// That is faster than standard output, where the task's JVM handles each line.
func writeTaskPart(write func(io.Writer) error) error {
	if err := files.MkdirAll(task.OutputDir()); err != nil {
		return err
	}
	return files.WriteFile(files.Join(task.OutputDir(), fmt.Sprintf("part-%05d", task.Partition())), write)
}

func unescape(c *cli.Context) error {
	words, err := plan.Unescaped(c.Args().Slice())
	if err != nil {
		return err
	}
	return program.Exec(words)
}
