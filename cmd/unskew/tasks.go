package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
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

// readRanges returns those of this task, which are on standard input unless the job has shipped them all.
func readRanges() ([]plan.Ranges, error) {
	text, err := os.ReadFile(plan.RangesFile)
	shipped := !errors.Is(err, fs.ErrNotExist)
	if !shipped {
		text, err = io.ReadAll(os.Stdin)
	}
	if err != nil {
		return nil, err
	}
	all, err := plan.DecodeRanges(text)
	if err != nil || !shipped {
		return all, err
	}
	split := task.Origin()
	own, err := plan.OwnRanges(all, split.File, split.Start, task.SplitLength())
	return []plan.Ranges{own}, err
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
