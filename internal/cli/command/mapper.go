package command

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"unskew/internal/hadoop/task"
	"unskew/internal/job"
	"unskew/internal/memory"
	"unskew/internal/message"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/salt"
	"unskew/internal/salt/bands"
	"unskew/internal/salt/checksum"
	"unskew/internal/stage"
)

const mapperGroups = job.ReadingFlags | job.QueryFlags | job.SaltFlags | job.MemoryFlag

// MapperFlags returns the flags that Mapper reads.
func MapperFlags() []cli.Flag {
	return slices.Concat(
		Flags(job.ReadingFlags|job.QueryFlags),
		Reworded(job.SaltFlags, map[string]Wording{"no-combine": {Usage: "write one line for each record"}}),
		[]cli.Flag{
			&cli.IntFlag{Name: "reducers", Base: 10, Usage: "balance `R` reducers", DefaultText: "the job's number, else 10"},
			&cli.BoolFlag{Name: "no-salt", DisableDefaultText: true, Usage: "leave keys as they are, for a plan with no desaltmapper"},
			&cli.BoolFlag{Name: "salt-by-value", DisableDefaultText: true, Usage: "with distinct: salt every key by its values, for sumreducer --count-distinct"},
			StageMemoryFlag(),
			&cli.StringFlag{Name: "layout", Hidden: true, Usage: "the layout of standard input as `JSON`, as unskew run has found it"},
			&cli.StringFlag{Name: "bands", Hidden: true, Usage: "send keys and numbers where the table in `FILE` says, as unskew run has made it"},
			&cli.BoolFlag{Name: "for-partials", Hidden: true, Usage: "with --bands: the reducers keep the numbers, and search none"},
			&cli.BoolFlag{Name: "fields-found", Hidden: true, Usage: "unskew run has seen each field in some JSON record"},
		})
}

// Mapper returns the mapper that the flags and the task's settings describe.
// Source holds more flags, which came with its input.
func Mapper(c *cli.Context, source job.Values) (stage.Mapper, error) {
	given := Given(c, mapperGroups)
	maps.Copy(given, source)
	asked, err := parse(c, given)
	if err != nil {
		return stage.Mapper{}, err
	}
	m := stage.Mapper{
		Reading:   Reading(asked.Sources[0], asked.Query),
		Query:     asked.Query,
		NoCombine: asked.NoCombine,
		Memory:    LimitMemory(cmp.Or(asked.Memory, memory.Task), MapperHeap),
	}
	m.Reading.FieldsFound = c.Bool("fields-found")
	if c.IsSet("layout") {
		if err := json.Unmarshal([]byte(c.String("layout")), &m.Reading.Layout); err != nil {
			return m, Usagef("--layout is not as unskew run writes it: %w", err)
		}
	}
	if c.IsSet("bands") {
		m.Bands, m.NoCombine = &stage.Banding{Partials: c.Bool("for-partials")}, false
		m.Bands.Table, err = bands.ReadFile(c.String("bands"))
		return m, err
	}
	m.Salt, err = saltOptions(c, asked)
	return m, err
}

// Reading returns how to read a source's records for a query.
func Reading(source job.Source, query job.Query) input.Reading {
	return input.Reading{Spec: record.SpecOf(source, query), Survey: new(input.Survey)}
}

// saltOptions returns nil for a mapper that leaves keys as they are.
func saltOptions(c *cli.Context, asked job.Job) (*salt.Options, error) {
	ofTask, known := task.Reducers()
	if !known {
		ofTask = job.DefaultReducers
	}
	reducers, err := Count(c, "reducers", 0, salt.MaxReducers, min(ofTask, salt.MaxReducers))
	if err != nil {
		return nil, err
	}
	options := &salt.Options{Reducers: reducers, Salts: asked.Salts, All: c.Bool("salt-by-value")}
	options.Hot = salt.FlatKeys(asked.Hot, asked.Query.Shape().Columns)
	switch {
	case c.Bool("no-salt") && (options.Hot != nil || options.All):
		return nil, Usagef("--no-salt excludes --hot and --salt-by-value; give one")
	case options.All && (options.Hot != nil || !asked.Query.Shape().HasMembers()):
		return nil, Usagef("--salt-by-value needs --agg distinct:F, and excludes --hot")
	case c.Bool("no-salt"):
		return nil, nil
	}
	if err := task.CheckShuffle(); err != nil {
		return nil, fmt.Errorf("%w, or pass --no-salt", err)
	}
	return options, nil
}

// RunMapper maps splits to standard output, and reports to the task if there is one.
func RunMapper(c *cli.Context, m stage.Mapper, splits []input.Split) error {
	var stop func()
	m.Reading.Progress, stop = task.Watch("saltmapper")
	defer stop()
	summed := &checksum.Writer{To: Stdout(c.Context)}
	stdout := summed.To
	if task.CountsSums() {
		stdout = summed
	}
	report, err := m.Run(c.Context, splits, stdout)
	if err != nil {
		return err
	}
	if task.CountsSums() {
		task.Count(task.Sent, int64(summed.Sum))
	}
	task.CountRecords(report.Tally)
	task.Count(task.SpreadRecords, report.Spread)
	if note := m.Reading.Survey.Note(); note != "" {
		message.Printf(os.Stderr, c.App.Name, "%s", note)
	}
	if !task.Inside() && IsTerminal(os.Stderr) {
		notice := fmt.Sprintf("counted %d records, dropped %d blank and %d bad", report.Records, report.Blank, report.Bad)
		if report.Filtered > 0 {
			notice += fmt.Sprintf(", and filtered out %d", report.Filtered)
		}
		if report.Changed {
			notice += "; keys are salted, so finish with | desaltmapper | sort | sumreducer --final"
		}
		fmt.Fprintf(os.Stderr, "%s: %s\n", c.App.Name, notice)
	}
	return nil
}
