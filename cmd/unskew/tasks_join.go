package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/hadoop/task"
	"unskew/internal/job"
	"unskew/internal/join"
	"unskew/internal/join/grid"
	"unskew/internal/join/row"
	"unskew/internal/join/shuffle"
	"unskew/internal/memory"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/run/plan"
	"unskew/internal/salt/check"
	"unskew/internal/storage/files"
)

const joinTaskFlags = plan.JoinFlags | job.RowFlags | job.MemoryFlag

func sampleJoin(c *cli.Context) error {
	asked, err := command.Job(c, plan.JoinSamplingFlags)
	if err != nil {
		return err
	}
	if !asked.IsJoin() || asked.Reducers == 0 {
		return command.Usagef("this step of unskew join needs --on and --reducers")
	}
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	run, err := plan.DecodeJoinRun(text)
	if err != nil {
		return err
	}
	return plan.JoinSampling{Job: asked, Run: run, Table: c.Args().First()}.Store(c.Context, notesOf(asked))
}

// A joinTask is a mapper or a reducer of a join.
type joinTask struct {
	join.Process
	run plan.JoinRun
	ctx context.Context
}

// asJoinTask returns the action of such a task.
func asJoinTask(work func(joinTask) (join.Report, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		t, err := newJoinTask(c)
		if err != nil {
			return err
		}
		_, stop := task.Watch(c.Command.Name)
		defer stop()
		report, err := work(t)
		if err != nil {
			return err
		}
		for name, figure := range report.Counters() {
			task.Count(name, *figure)
		}
		return nil
	}
}

func newJoinTask(c *cli.Context) (joinTask, error) {
	t := joinTask{ctx: c.Context}
	asked, err := command.Job(c, joinTaskFlags)
	if err != nil {
		return t, err
	}
	if !asked.IsJoin() || !task.Inside() {
		return t, command.Usagef("this step of unskew join runs in a task, and needs --on")
	}
	text, err := os.ReadFile(plan.JoinFile)
	if err != nil {
		return t, err
	}
	if t.run, err = plan.DecodeJoinRun(text); err != nil {
		return t, err
	}
	t.Build, t.Threads, t.Rows = t.run.Build, 1, output.Options{Partials: true}
	t.Memory = command.LimitMemory(cmp.Or(asked.Memory, memory.Task), command.TotalsHeap)
	t.Join, err = join.New(asked, t.run.Headers)
	return t, err
}

func mapJoin(t joinTask) (report join.Report, _ error) {
	tasks, err := readRanges()
	if err != nil {
		return report, err
	}
	if len(tasks) != 1 {
		return report, fmt.Errorf("a mapper of a join takes one line of ranges, not %d", len(tasks))
	}
	if t.run.Broadcast {
		return t.joinWhole(tasks[0])
	}
	return t.send(tasks[0])
}

func (t joinTask) read(ranges plan.Ranges, splits []input.Split, add func(*row.Rows) error) (record.Tally, error) {
	reading := input.Reading{Spec: t.Sides[ranges.Side].Spec, Threads: 1, FieldsFound: ranges.FieldsFound}
	return reading.Records(t.ctx, splits, t.Cutting(ranges.Side, 1, func(_ int, rows *row.Rows) error { return add(rows) }))
}

// joinWhole joins some ranges of one side to all of the other.
func (t joinTask) joinWhole(own plan.Ranges) (join.Report, error) {
	whole := t.run.Sides[t.Build]
	list, err := whole.Files()
	if err != nil {
		return join.Report{}, err
	}
	report, err := t.writePart(func(side job.Side, add func(*row.Rows) error) error {
		ranges, splits := own, own.Splits
		if side == t.Build {
			ranges, splits = whole, input.Whole(list)
		}
		tally, err := t.read(ranges, splits, add)
		if side != t.Build || task.Partition() == 0 { // what every mapper reads counts once
			task.CountRecords(tally)
		}
		return err
	})
	report.Rows[t.Build], report.Lone[t.Build], report.Missing[t.Build] = 0, 0, 0
	return report, err
}

// writePart joins what feed gives, into the task's part.
func (t joinTask) writePart(feed join.Feed) (report join.Report, err error) {
	err = writeTaskPart(func(w io.Writer) error {
		report, err = t.Run(t.ctx, feed, w, t.run.HasHeader || task.Partition() == 0)
		return err
	})
	return report, err
}

func (t joinTask) route() (shuffle.Route, error) {
	file, err := os.Open(plan.GridsFile)
	if err != nil {
		return shuffle.Route{}, err
	}
	defer file.Close()
	table, err := grid.Read(file)
	if reducers, _ := task.Reducers(); err == nil && reducers != table.Reducers {
		err = fmt.Errorf("the job has %d reducer(s), but its keys were placed on %d", reducers, table.Reducers)
	}
	return shuffle.Route{Table: table, Type: t.Type, Build: t.Build, Pieces: t.Pieces()}, cmp.Or(err, task.CheckShuffle())
}

// send writes the rows of some ranges to the reducers.
func (t joinTask) send(ranges plan.Ranges) (report join.Report, _ error) {
	route, err := t.route()
	if err != nil {
		return report, err
	}
	sender := route.NewSender(command.Stdout(t.ctx), ranges.Side, task.Partition(), t.Memory)
	tally, err := t.read(ranges, ranges.Splits, sender.Add)
	if err != nil {
		return report, err
	}
	if err := sender.Close(); err != nil {
		return report, err
	}
	task.CountRecords(tally)
	task.Count(task.SpreadRecords, sender.Spread)
	task.Count(task.Sent, int64(sender.Sum))
	report.Rows[ranges.Side], report.Lone[ranges.Side], report.Missing[ranges.Side] = tally.Records, sender.Missing, sender.Missing
	return report, nil
}

func reduceJoin(t joinTask) (report join.Report, _ error) {
	route, err := t.route()
	if err != nil {
		return report, err
	}
	receiver := route.NewReceiver(os.Stdin)
	t.Partnered = route.Partnered
	if report, err = t.writePart(receiver.Feed); err != nil {
		return report, err
	}
	if err := receiver.Close(task.Partition()); err != nil {
		return report, err
	}
	task.Count(task.Received, int64(receiver.Sum))
	load := report.Rows[job.Left] + report.Rows[job.Right]
	report.Rows = [2]int64{} // the mappers count those, without copies
	return report, files.WriteFile(plan.ReportPath(task.OutputDir(), task.Partition()), func(w io.Writer) error { return check.WriteReport(w, load, nil) })
}
