// Package wrap runs a user's own mapper and reducer as children, and salts the
// keys between them. Neither sees a salt, and values pass through untouched.
//
// Between the two, a key is flat and its salt follows key.Separator. Every
// share of a key therefore sorts right after the key, and the reducer gets each
// of its keys once, in byte order, with no second sort.
package wrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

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
