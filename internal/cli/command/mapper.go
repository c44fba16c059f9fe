package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"

	"github.com/urfave/cli/v2"

	"unskew/internal/hadoop/task"
	"unskew/internal/memory"
	"unskew/internal/message"
	"unskew/internal/read/input"
	"unskew/internal/salt"
	"unskew/internal/stage"
	"unskew/internal/value/key"
)

// DefaultReducers is how many reducers to balance when nothing says.
const DefaultReducers = 10

// MapperFlags returns the flags that Mapper reads.
func MapperFlags() []cli.Flag {
	return append(ReadingFlags(),
		&cli.IntFlag{Name: "reducers", Base: 10, Usage: "balance `R` reducers", DefaultText: "the job's number, else 10"},
		&cli.StringSliceFlag{Name: "hot", KeepSpace: true, Usage: "salt `KEY` and no key that is not named; repeat for more; a tab parts its columns"},
		&cli.IntFlag{Name: "salts", Base: 10, Usage: "with --hot: deal each key round-robin over `N` salts", DefaultText: "aim them"},
		&cli.BoolFlag{Name: "no-combine", DisableDefaultText: true, Usage: "write one line for each record"},
		&cli.BoolFlag{Name: "no-salt", DisableDefaultText: true, Usage: "leave keys as they are, for a plan with no desaltmapper"},
		&cli.BoolFlag{Name: "salt-by-value", DisableDefaultText: true, Usage: "with distinct: salt every key by its values, for sumreducer --count-distinct"},
		MemoryFlag("96m"),
		&cli.StringFlag{Name: "layout", Hidden: true, Usage: "the layout of standard input as `JSON`, as unskew run has found it"},
		&cli.BoolFlag{Name: "fields-found", Hidden: true, Usage: "unskew run has seen each field in some JSON record"},
	)
}

// Mapper returns the mapper that the flags and the task's settings describe.
func Mapper(c *cli.Context) (m stage.Mapper, err error) {
	if m.Reading, m.Query, err = Reading(c); err != nil {
		return m, err
	}
	if m.Memory, err = Memory(c, memory.Task, MapperHeap); err != nil {
		return m, err
	}
	if c.IsSet("layout") {
		if err := json.Unmarshal([]byte(c.String("layout")), &m.Reading.Layout); err != nil {
			return m, Usagef("--layout is not as unskew run writes it: %w", err)
		}
	}
	m.Reading.FieldsFound = c.Bool("fields-found")
	m.NoCombine = c.Bool("no-combine")
	reducers, known := task.Reducers()
	if !known {
		reducers = DefaultReducers
	}
	options := salt.Options{All: c.Bool("salt-by-value")}
	if options.Reducers, err = Count(c, "reducers", 0, salt.MaxReducers, min(reducers, salt.MaxReducers)); err != nil {
		return m, err
	}
	if options.Salts, err = Count(c, "salts", 1, math.MaxInt32, 0); err != nil {
		return m, err
	}
	for _, hot := range c.StringSlice("hot") {
		var flat []byte
		for _, column := range bytes.SplitN([]byte(hot), []byte("\t"), m.Query.Shape().Columns) {
			flat = append(key.Flatten(flat, column), key.Separator)
		}
		options.Hot = append(options.Hot, flat[:len(flat)-1])
	}
	switch {
	case options.Salts > 0 && options.Hot == nil:
		return m, Usagef("--salts needs --hot KEY; without both, hot keys are found and salts are aimed")
	case c.Bool("no-salt") && (options.Hot != nil || options.All):
		return m, Usagef("--no-salt excludes --hot and --salt-by-value; give one")
	case options.All && (options.Hot != nil || m.Query.Combines()):
		return m, Usagef("--salt-by-value needs --agg distinct:F, and excludes --hot")
	case c.Bool("no-salt"):
		return m, nil
	}
	if err := task.CheckShuffle(); err != nil {
		return m, fmt.Errorf("%w, or pass --no-salt", err)
	}
	m.Salt = &options
	return m, nil
}

// RunMapper maps splits to standard output, and reports to the task if there is one.
func RunMapper(c *cli.Context, m stage.Mapper, splits []input.Split) error {
	var stop func()
	m.Reading.Progress, stop = task.Watch("saltmapper")
	defer stop()
	report, err := m.Run(c.Context, splits, Stdout(c.Context))
	if err != nil {
		return err
	}
	task.CountRecords(report.Tally)
	task.Count(task.SpreadRecords, report.Spread)
	if note := m.Reading.Survey.Note(); note != "" {
		message.Printf(os.Stderr, c.App.Name, "%s", note)
	}
	if !task.Inside() && IsTerminal(os.Stderr) {
		notice := fmt.Sprintf("counted %d records, dropped %d blank and %d bad", report.Records, report.Blank, report.Bad)
		if report.Changed {
			notice += "; keys are salted, so finish with | desaltmapper | sort | sumreducer --final"
		}
		fmt.Fprintf(os.Stderr, "%s: %s\n", c.App.Name, notice)
	}
	return nil
}
