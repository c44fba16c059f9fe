package plan

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"unskew/internal/message"
	"unskew/internal/salt/check"
	"unskew/internal/storage/files"
)

const reportPrefix = "_report-"

// ReportPath returns where a reducer of a join, or of a user's own job, leaves its report. Hadoop
// moves it to the job's output with the part, so only an attempt that counts has one there.
func ReportPath(dir string, reducer int) string {
	return files.Join(dir, fmt.Sprintf("%s%05d", reportPrefix, reducer))
}

func eachReport(dir string, reducers int, read func(io.Reader) error) error {
	for reducer := range reducers {
		if err := readReport(ReportPath(dir, reducer), read); err != nil {
			return fmt.Errorf("cannot read the report of reducer %d: %w", reducer, err)
		}
	}
	return nil
}

func readReport(path string, read func(io.Reader) error) error {
	entry, err := files.Stat(path)
	if err != nil {
		return err
	}
	report, err := entry.Open(0)
	if err != nil {
		return err
	}
	defer report.Close()
	return read(bufio.NewReader(report))
}

// Loads returns each reducer's records, for a job that has run and has Reports. They
// are not in counters, since a job may have only 120, and the user's programs may need them.
func (j Job) Loads() (loads []int64, err error) {
	err = eachReport(j.Output, j.Reducers, func(r io.Reader) error {
		load, err := check.ReadLoad(r)
		loads = append(loads, load)
		return err
	})
	return loads, err
}

// Review fails if the keys that the first job has split make its parts, which are
// in dir, wrong. It removes the reducers' reports from there.
func (o OwnRun) Review(ctx context.Context, dir string, notef Notef) error {
	keys := check.Keys{}
	if o.Programs.Splits() {
		if err := eachReport(dir, o.Reducers, keys.Read); err != nil {
			return err
		}
	}
	if split := keys.Split(); len(split) > 0 {
		verdict, err := o.check(ctx, split)
		if err != nil {
			return err
		}
		notef("split %s; %s", describeSplit(split), verdict)
	} else if o.Programs.Splits() {
		notef("no key was split")
	}
	return removeReports(dir, o.Reducers)
}

func removeReports(dir string, reducers int) error {
	for reducer := range reducers {
		if err := files.RemoveAll(ReportPath(dir, reducer)); err != nil {
			return err
		}
	}
	return nil
}

func (o OwnRun) check(ctx context.Context, split []*check.Key) (verdict string, _ error) {
	checker, err := o.Own.Checker(o.Job, o.Reducers)
	if err != nil {
		return "", err
	}
	defer checker.Workspace.Close()
	if o.Programs.NoCheck {
		return "that was not checked", checker.Answered(split)
	}
	tested, err := checker.Keys(ctx, split)
	if tested < len(split) {
		return fmt.Sprintf("a test of the heaviest %d gave the same answer", tested), explainCheck(ctx, err)
	}
	return "a test gave the same answer", explainCheck(ctx, err)
}

func describeSplit(split []*check.Key) string {
	const mostNamed = 5
	var named []string
	for _, k := range split[:min(len(split), mostNamed)] {
		named = append(named, fmt.Sprintf("%s (%d records in %d shares)", message.Quote([]byte(k.Text)), k.Records(), k.Shares))
	}
	if len(split) > mostNamed {
		return strings.Join(named, ", ") + " and lighter keys"
	}
	return strings.Join(named, ", ")
}
