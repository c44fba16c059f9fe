package main

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/property"
	"unskew/internal/hadoop/shuffle"
	"unskew/internal/hadoop/task"
	"unskew/internal/job"
	"unskew/internal/run/plan"
	"unskew/internal/salt/check"
	"unskew/internal/salt/table"
	"unskew/internal/stage/wrap"
	"unskew/internal/storage/files"
)

func mapOwnFlags() []cli.Flag {
	return slices.Concat(command.MapperFlags(), command.Flags(job.PropertyFlags), []cli.Flag{
		&cli.StringFlag{Name: "combiner"}, &cli.StringFlag{Name: plan.RouteFlag},
		&cli.BoolFlag{Name: plan.SplitsFlag}, &cli.BoolFlag{Name: plan.ResultsFlag},
	})
}

func reduceOwnFlags() []cli.Flag {
	return append(command.Flags(job.PropertyFlags), &cli.BoolFlag{Name: plan.ReportFlag})
}

// takeShuffle returns the rules of the properties in -D, which Hadoop must not act on.
// It puts them in the environment, where the user's programs would find them in a job
// of their own, and takes out the request for checksums, which is for this process alone.
func takeShuffle(c *cli.Context) (*shuffle.Rules, error) {
	given := command.Given(c, job.PropertyFlags)
	given["mapper"] = c.Args().Slice()
	asked, err := job.Parse(given)
	if err != nil {
		return nil, command.Usagef("%w", err)
	}
	err = os.Unsetenv(property.Variable(task.SumsProperty))
	for _, pair := range asked.Programs.Shuffle.Properties() {
		name, value, _ := strings.Cut(pair, "=")
		err = cmp.Or(err, os.Setenv(property.Variable(name), value))
	}
	if err != nil {
		return nil, err
	}
	return shuffle.New(asked.Programs.Shuffle)
}

func mapOwn(c *cli.Context) error {
	salted, err := command.Mapper(c, nil)
	if err != nil {
		return err
	} else if salted.Salt == nil {
		return command.Usagef("to run a mapper with no salts, use unskew streaming")
	}
	mapper := wrap.Mapper{
		Words: c.Args().Slice(), Combiner: argv.Split(c.String("combiner")), Reducers: max(salted.Salt.Reducers, 1), Memory: salted.Memory,
		Salt: *salted.Salt, Splits: c.Bool(plan.SplitsFlag), Task: task.Partition(),
	}
	countsSums := task.CountsSums()
	if mapper.Rules, err = takeShuffle(c); err != nil {
		return err
	}
	if c.Bool(plan.ResultsFlag) {
		mapper.Rules = mapper.Rules.ForResults()
	}
	if mapper.Table, err = tableFor(plan.Route(c.String(plan.RouteFlag)), mapper.Reducers); err != nil {
		return err
	}
	if mapper.Replicated, err = plan.IsReplicated(task.Origin().File); err != nil {
		return err
	}
	if err := plan.RestoreInputName(); err != nil { // Whatever needs the path that the task reads comes before this.
		return err
	}
	report, err := mapper.Run(c.Context, os.Stdin, command.Stdout(c.Context))
	if countsSums {
		task.Count(task.SpreadRecords, report.Spread)
		task.Count(task.Sent, int64(report.Sum))
	}
	return err
}

func tableFor(route plan.Route, reducers int) (*table.Table, error) {
	switch route {
	case plan.ByHash:
		even, _ := table.Place(nil, reducers)
		return even, nil
	case plan.ByTable:
		file, err := os.Open(plan.TableFile)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return table.Read(file)
	}
	return nil, nil
}

func reduceOwn(c *cli.Context) error {
	countsSums := task.CountsSums()
	rules, err := takeShuffle(c)
	if err != nil {
		return err
	}
	reducers, _ := task.Reducers()
	report, err := wrap.Reducer{Words: c.Args().Slice(), Rules: rules, Reducers: max(reducers, 1)}.Run(c.Context, os.Stdin, command.Stdout(c.Context))
	if err != nil {
		return err
	}
	if countsSums {
		task.Count(task.Received, int64(report.Sum))
	}
	if !c.Bool(plan.ReportFlag) {
		return nil
	}
	if err := files.MkdirAll(task.OutputDir()); err != nil {
		return err
	}
	return files.WriteFile(plan.ReportPath(task.OutputDir(), task.Partition()), func(w io.Writer) error {
		return check.WriteReport(w, report.Records, report.Shares)
	})
}
