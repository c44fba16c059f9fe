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
	"os"
	"os/exec"
	"strings"
	"syscall"

	"unskew/internal/lines"
)

// LookPath finds a task's program as Streaming does: in the working directory,
// then on the PATH.
func LookPath(program string) (string, error) {
	if info, err := os.Stat(program); err == nil && !info.IsDir() && !strings.Contains(program, "/") {
		program = "./" + program
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("cannot run %q: it is neither in the task's directory nor on the PATH; check its name, or ship it with --files", program)
	}
	return path, nil
}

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
	path, err := LookPath(words[0])
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	child := exec.CommandContext(ctx, path, words[1:]...)
	child.Stdin, child.Stderr = stdin, os.Stderr
	stdout, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err = child.Start(); errors.Is(err, syscall.ENOEXEC) || errors.Is(err, syscall.ENOENT) {
		return fmt.Errorf("cannot start %s: %w; see that its first line is #! and an interpreter that exists, or name the interpreter in the command", words[0], errors.Unwrap(err))
	} else if err != nil {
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
		if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
			return &ExitError{words[0], 128 + int(status.Signal())}
		}
		return &ExitError{words[0], exit.ExitCode()}
	}
	return err
}
