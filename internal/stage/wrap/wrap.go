// Package wrap runs a user's own mapper, combiner and reducer as children, and
// takes each record between them to the reducer that unskew has chosen. None of
// them sees a salt, and values pass through untouched.
//
// The job's own key fields, partitioner and comparator are applied here, and Hadoop
// shuffles with its defaults. A reducer gets each of its keys once, in the job's
// order, with no second sort.
package wrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"unskew/internal/hadoop/program"
	"unskew/internal/read/lines"
)

// An ExitError is a user's program that failed.
type ExitError struct {
	program string
	code    int
}

func (e *ExitError) Error() string { return fmt.Sprintf("%s exited with code %d", e.program, e.code) }

// ExitCode is the program's own, or 128 plus the signal that ended it.
func (e *ExitError) ExitCode() int { return e.code }

// run starts a program with the task's standard error, and passes its output
// to each, cut into lines as Hadoop would.
func run(ctx context.Context, words []string, stdin *os.File, each func(*lines.Block) error) error {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	var child *exec.Cmd
	var stdout io.ReadCloser
	err := program.Launch(words, ".", func(argv []string) (err error) {
		child = exec.CommandContext(ctx, argv[0], argv[1:]...)
		child.Stdin, child.Stderr = stdin, os.Stderr
		if stdout, err = child.StdoutPipe(); err != nil {
			return err
		}
		return child.Start()
	})
	if err != nil {
		return err
	}
	stdin.Close() // so that its writer learns when the child stops reading
	defer context.AfterFunc(ctx, func() { stdout.Close() })()
	if err := lines.Each(stdout, lines.Options{}, each); err != nil {
		kill()
		_ = child.Wait() // it was killed
		return err
	}
	err = child.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, _ := program.ExitCode(exit)
		return &ExitError{words[0], code}
	}
	return err
}

// runFed is run for a program whose input feed writes. The program need not read it all.
func runFed(ctx context.Context, words []string, feed func(io.Writer) error, each func(*lines.Block) error) error {
	childStdin, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childStdin.Close()
	fed := make(chan error, 1)
	go func() {
		defer stdin.Close()
		fed <- feed(stdin)
	}()
	if err := run(ctx, words, childStdin, each); err != nil {
		return err
	}
	select {
	case err = <-fed:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if isClosedPipe(err) {
		return nil
	}
	return err
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
