package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/argv"
	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/salt"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:  "run",
		Usage: "run the whole job, and print each key with its results",
		UsageText: "unskew run sales.csv --key country --agg count --agg sum:amount\n" +
			"unskew run hdfs:///logs --engine hadoop --key 2 --agg distinct:5 -o hdfs:///visitors\n" +
			"unskew run books --mapper words.py --reducer sum.py --merge sum.py\n" +
			"unskew run [FLAG]... INPUT...",
		Description: "Inputs are files, directories, globs, - and hdfs:// paths, compressed or not.\n" +
			"Rows come in byte order of their keys. With no flags it counts first words.",
		Flags: slices.Concat(command.ReadingFlags(), resultFlags(), processFlags(), planFlags(), ownFlags(), []cli.Flag{
			&cli.StringFlag{Name: "engine", Usage: "run in this process (`NAME` is direct), as Streaming jobs here (local) or on a cluster (hadoop)", DefaultText: "direct; local with --mapper"},
		}),
		Action: runJob,
	}
}

func planFlags() []cli.Flag {
	const category = "The local and hadoop engines:"
	return []cli.Flag{
		&cli.BoolFlag{Category: category, Name: "dry-run", DisableDefaultText: true, Usage: "print the plan as shell commands, and run nothing"},
		&cli.IntFlag{Category: category, Name: "reducers", Base: 10, Usage: "start `R` reducers", DefaultText: "10 on local; on hadoop, what the input needs"},
		&cli.StringFlag{Category: category, Name: "split-size", Usage: "give each mapper about `SIZE` of input", DefaultText: "few, large splits"},
		&cli.BoolFlag{Category: category, Name: "no-combine", DisableDefaultText: true, Usage: "shuffle every record, with salts and a second job"},
		&cli.StringSliceFlag{Category: category, Name: "hot", KeepSpace: true, Usage: "salt `KEY` and no key that is not named; repeat for more"},
		&cli.IntFlag{Category: category, Name: "salts", Base: 10, Usage: "with --hot: deal each key round-robin over `N` salts", DefaultText: "aim them"},
		&cli.StringSliceFlag{Category: category, Name: "D", KeepSpace: true, Usage: "set a property of each job to `NAME=VALUE`; repeat for more"},
		&cli.StringFlag{Category: category, Name: "arch", Usage: "the cluster's nodes are `ARCH`: amd64 or arm64", DefaultText: "this machine's on Linux, else amd64"},
	}
}

func ownFlags() []cli.Flag {
	const category = "Your own Streaming job:"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "mapper", Usage: "the mapper's `COMMAND`, split into words as Streaming does, with no shell"},
		&cli.StringFlag{Category: category, Name: "reducer", Usage: "the `COMMAND` that reduces each share of a key"},
		&cli.StringFlag{Category: category, Name: "merge", Usage: "the `COMMAND` that reduces what the reducer prints; sumreducer adds up totals"},
		&cli.StringSliceFlag{Category: category, Name: "files", TakesFile: true, Usage: "put `A,B#NAME` in each task's directory; scripts that the commands name go by themselves"},
	}
}

// firstSet returns the first of flags that the user has set, or "".
func firstSet(c *cli.Context, flags ...[]cli.Flag) string {
	for _, flag := range slices.Concat(flags...) {
		if name := flag.Names()[0]; c.IsSet(name) && len(name) == 1 {
			return "-" + name
		} else if c.IsSet(name) {
			return "--" + name
		}
	}
	return ""
}

func runJob(c *cli.Context) error {
	name, err := engineName(c)
	if err != nil {
		return err
	}
	options, err := planOptions(c)
	if err != nil {
		return err
	}
	reading, query, err := command.Reading(c)
	if err != nil {
		return err
	}
	job, err := newJob(c, reading)
	if err != nil {
		return err
	}
	job.Query, job.Result.Names = query, query.Names()
	var tally record.Tally
	if name == "direct" {
		tally, err = engine.Direct(c.Context, job)
	} else {
		tally, err = drive(c, name, &engine.Driver{Job: job, Options: options})
	}
	job.Progress.Stop()
	if err != nil || c.Bool("dry-run") {
		return err
	}
	return conclude(c, job, tally)
}

func drive(c *cli.Context, name string, driver *engine.Driver) (_ record.Tally, err error) {
	if name == "local" {
		driver.Runner, err = engine.Local(driver.Reading.Threads)
	} else {
		driver.Runner, err = engine.Hadoop(c.Context, c.String("arch"))
	}
	switch {
	case err != nil:
		return record.Tally{}, err
	case c.Bool("dry-run"):
		return record.Tally{}, driver.DryRun(c.Context)
	}
	return driver.Run(c.Context)
}

func engineName(c *cli.Context) (string, error) {
	name := strings.ToLower(c.String("engine"))
	if name == "" && firstSet(c, ownFlags()) != "" {
		name = "local"
	}
	switch name = cmp.Or(name, "direct"); {
	case !slices.Contains([]string{"direct", "local", "hadoop"}, name):
		return "", command.Usagef("--engine %q is unknown; use direct, local or hadoop", name)
	case name == "direct" && firstSet(c, ownFlags(), planFlags()) != "":
		return "", command.Usagef("%s is for Streaming jobs, and the direct engine runs none; pass --engine local or --engine hadoop", firstSet(c, ownFlags(), planFlags()))
	case c.Bool("dry-run") && c.IsSet("stats"):
		return "", command.Usagef("--stats needs a run, and the commands of --dry-run gather no figures; give one")
	case c.IsSet("arch") && c.String("arch") != "amd64" && c.String("arch") != "arm64":
		return "", command.Usagef("--arch %q is unknown; use amd64 or arm64", c.String("arch"))
	}
	return name, nil
}

func planOptions(c *cli.Context) (opt plan.Options, err error) {
	opt = plan.Options{NoCombine: c.Bool("no-combine"), Hot: c.StringSlice("hot"), Properties: c.StringSlice("D"), Tasks: c.Int("threads")}
	if opt.Reducers, err = command.Count(c, "reducers", 1, salt.MaxReducers, 0); err != nil {
		return opt, err
	}
	if opt.Salts, err = command.Count(c, "salts", 1, math.MaxInt32, 0); err != nil {
		return opt, err
	}
	if opt.Salts > 0 && opt.Hot == nil {
		return opt, command.Usagef("--salts needs --hot KEY")
	}
	if opt.SplitSize, err = command.Size(c, "split-size", 0); err != nil {
		return opt, err
	}
	if c.IsSet("memory") {
		if opt.Memory, err = command.Memory(c, 0, command.TotalsHeap); err != nil {
			return opt, err
		}
	}
	for _, pair := range opt.Properties {
		if err := plan.CheckProperty(pair); err != nil {
			return opt, command.Usagef("%w", err)
		}
	}
	if firstSet(c, ownFlags()) != "" {
		opt.Own, err = ownJob(c)
	}
	return opt, err
}

const mergeChoices = `a split key is reduced in shares, and --merge must say how to put their results together:
  --merge sumreducer   if the reducer prints one total for each key, as a sum or a count does
  --merge REDUCER      if it can reduce its own output, as for a sum, a minimum or a maximum,
                       but not for a count of lines, a mean or a median
  --merge PROGRAM      otherwise: for a mean, have the reducer print sum and count, and divide here
  To run the job as it is, with no salts, use unskew streaming`

func ownJob(c *cli.Context) (*plan.Own, error) {
	given := func(flag string) bool { return len(argv.Split(c.String(flag))) > 0 }
	switch {
	case !given("mapper") || !given("reducer"):
		return nil, command.Usagef("your own job needs --mapper, --reducer and --merge; for lines that are keys and values already, give --mapper cat")
	case c.String("reducer") == "NONE":
		return nil, command.Usagef("a job with no reducer has no skew to cure; run it with unskew streaming")
	case c.String("reducer") == "aggregate" || c.String("merge") == "aggregate":
		return nil, command.Usagef("Hadoop's aggregate reducer combines in the map tasks, and needs no salts; run it with unskew streaming")
	case !given("merge"):
		return nil, command.Usagef(mergeChoices)
	case firstSet(c, command.ReadingFlags()) != "":
		return nil, command.Usagef("%s does not apply with --mapper, which reads the lines itself; drop it", firstSet(c, command.ReadingFlags()))
	case firstSet(c, rowFlags()) != "":
		return nil, command.Usagef("%s does not apply to what --merge prints; if that is counts or sums, pipe it into unskew merge --no-desalt", firstSet(c, rowFlags()))
	}
	return engine.NewOwn(c.String("mapper"), c.String("reducer"), c.String("merge"), shippedFiles(c))
}

// shippedFiles returns the entries of all the lists given to --files.
func shippedFiles(c *cli.Context) []string {
	return strings.FieldsFunc(strings.Join(c.StringSlice("files"), ","), func(r rune) bool { return r == ',' })
}
