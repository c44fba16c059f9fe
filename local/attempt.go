package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"unskew/internal/hadoop/program"
	"unskew/internal/memory/sorter"
	"unskew/internal/storage/files"
	"unskew/local/internal/aggregate"
	"unskew/local/internal/record"
)

// An attempt is one try at a task. Nothing of it is kept unless it succeeds.
type attempt struct {
	*runner
	task  *task
	space *sorter.Space // nil in a map-only job

	id                 string
	workDir, outputDir string
	environ            []string

	ctx      context.Context
	cancel   context.CancelCauseFunc
	progress atomic.Int64 // grows with each transfer on a pipe
	report   report

	framework map[string]int64 // Hadoop's own counters
	runs      []partitionRun   // a map task's output
}

// A failure is the task's own fault, so that another attempt may succeed. Any
// other error, such as a full disk, ends the job at once.
type failure struct {
	error
	exitCode int
}

func asFailure(err error) error {
	if err == nil {
		return nil
	}
	return &failure{error: err}
}

// fail ends the attempt unless err is nil. The first cause stays.
func (a *attempt) fail(err error) {
	if err != nil {
		a.cancel(err)
	}
}

// run makes the attempt. If the fault is the task's, the error is a *TaskError.
func (a *attempt) run(ctx context.Context) error {
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	defer a.cancel(nil)
	defer os.RemoveAll(a.workDir)
	if err := program.MakeWorkDir(a.workDir, a.cacheDir(), a.shipped); err != nil {
		return err
	}
	a.environ = a.environment()

	if a.task.split != nil {
		a.fail(a.runMap())
	} else {
		a.fail(a.runReduce())
	}
	err := context.Cause(a.ctx)
	if err == nil {
		err = a.output.commitAttempt(a.outputDir)
	}
	if removeErr := files.RemoveAll(a.outputDir); removeErr != nil && err == nil {
		return removeErr
	}
	failed, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	taskErr := &TaskError{ID: a.id, ExitCode: failed.exitCode, Status: a.report.status, Stderr: a.report.stderr(), Err: failed.error}
	if a.task.split != nil {
		taskErr.Input = a.task.split.String()
	}
	return taskErr
}

// apply returns the output of a step.
func (a *attempt) apply(s *step, in record.Source) record.Source {
	return func(out record.Sink) error {
		if s.builtIn == nil {
			return a.pipe(s, in, out, true)
		}
		err := s.builtIn(in, out)
		if _, ok := errors.AsType[*aggregate.RecordError](err); ok {
			return asFailure(err)
		}
		return err
	}
}

// idle runs a reducer or combiner on an empty partition, where Hadoop heeds
// nothing but its exit code (PipeMapRed.waitOutputThreads).
func (a *attempt) idle(s *step) error {
	if s.builtIn != nil {
		return nil
	}
	return a.pipe(s, sorter.None, record.Discard, false)
}

// watch fails the attempt if it makes no progress, until stop is called.
func (a *attempt) watch(s *step) (stop func()) {
	ctx, stop := context.WithCancel(a.ctx)
	program.OnSilence(ctx, a.timeout, &a.progress, func() {
		a.fail(asFailure(fmt.Errorf("the %s timed out: it read, wrote and reported nothing for %v; "+
			"have it report its status, or raise mapreduce.task.timeout", s.role, a.timeout)))
	})
	return stop
}
