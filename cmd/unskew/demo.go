package main

import (
	"cmp"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/inspect/demo"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/salt"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "rerun the classic experiment: one reducer, ten, ten with salts, unskew",
		UsageText:   "unskew demo\nunskew demo --records 10000000",
		Description: "Runs each as Streaming jobs on this machine, and shows its reducers' loads and its time.",
		Flags:       []cli.Flag{&cli.IntFlag{Name: "records", Base: 10, Usage: "count `N` lines", DefaultText: "1000000"}},
		Action:      runDemo,
	}
}

func runDemo(c *cli.Context) error {
	records, err := command.Count(c, "records", salt.MinLines, 100_000_000, 1_000_000)
	if err != nil {
		return err
	} else if c.Args().Present() {
		return command.Usagef("the demo makes its own input; for yours, use unskew analyze")
	}
	self, err := plan.Self()
	programs := filepath.Dir(self)
	for _, name := range []string{plan.Saltmapper, plan.Desaltmapper} {
		err = cmp.Or(err, engine.CheckStage(filepath.Join(programs, name)))
	}
	if err != nil {
		return err
	}
	return demo.Run(c.Context, int64(records), programs, c.App.Writer)
}

func slowReducer(c *cli.Context) error {
	splits, err := command.StageInputs(c)
	if err != nil {
		return err
	}
	return demo.Reduce(c.Context, splits, command.Stdout(c.Context))
}
