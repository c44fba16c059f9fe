// Package program finds and starts a task's program as Hadoop Streaming does.
package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Launch finds the program of a command, and has start run the words with that
// program's path in front. The task's directory is workDir, or "." for this
// process's own. If the program is a script with no #! line, start is called
// again for the shell, to which Java gives such a script.
func Launch(words []string, workDir string, start func(argv []string) error) error {
	path, err := find(words[0], workDir)
	if err != nil {
		return err
	}
	argv := append([]string{path}, words[1:]...)
	err = start(argv)
	if errors.Is(err, syscall.ENOEXEC) {
		err = start(append([]string{"/bin/sh"}, argv...))
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist) && isFile(path):
		return fmt.Errorf("the interpreter of %s is missing; check its #! line, also for a Windows line end", words[0])
	case errors.Is(err, syscall.E2BIG):
		return fmt.Errorf("%w; put long values in a file, or set stream.jobconf.truncate.limit", err)
	}
	return fmt.Errorf("cannot run %q: %w", words[0], err)
}

// Exec replaces this process, which runs in a task, with a command.
func Exec(words []string) error {
	return Launch(words, ".", func(argv []string) error { return syscall.Exec(argv[0], argv, os.Environ()) })
}

// find looks in a task's directory and then on this process's PATH. The first
// file wins, executable or not (PathFinder).
func find(name, workDir string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	workDir, err := filepath.Abs(workDir)
	if err != nil {
		return "", err
	}
	for _, dir := range append([]string{workDir}, filepath.SplitList(os.Getenv("PATH"))...) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(workDir, dir)
		}
		if path := filepath.Join(dir, name); isFile(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot run %q: it is neither in the task's working directory nor on the PATH; "+
		"ship it with -files (in unskew run, --files) and call it by its base name, or give its absolute path", name)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// signalBase is what Java and the shell add to the number of a fatal signal.
const signalBase = 128

// ExitCode returns the code that Streaming reports for a program, and the signal that ended it, or 0.
func ExitCode(exit *exec.ExitError) (int, syscall.Signal) {
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalBase + int(status.Signal()), status.Signal()
	}
	return exit.ExitCode(), 0
}
