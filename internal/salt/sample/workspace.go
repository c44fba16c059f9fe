package sample

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/program"
	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/lines"
)

// A Workspace runs a user's programs in this process's care, with the files and
// the environment that they have in a task. Their counters count for nothing.
type Workspace struct {
	// Log, if it is set, takes each line of the programs' standard error, from several goroutines at once.
	Log func(line string)

	dir     string
	shipped []program.File
	config  conf.Config
	env     []string
	timeout time.Duration
	started atomic.Int64
}

// NewWorkspace copies the files of a job with that many reducers to a temporary directory, which Close removes.
func NewWorkspace(j job.Job, shipped []program.File, reducers int) (*Workspace, error) {
	dir, err := os.MkdirTemp("", "unskew-sample-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a directory for the job's files: %w; set TMPDIR to a directory with room", err)
	}
	w := &Workspace{dir: dir, shipped: shipped, config: conf.Defaults(), env: j.Programs.Env}
	for _, pair := range slices.Concat(j.Properties, j.Programs.Shuffle.Properties()) {
		name, value, _ := strings.Cut(pair, "=")
		w.config.Set(name, value)
	}
	w.config.Set("mapreduce.job.reduces", strconv.Itoa(reducers))
	milliseconds, _ := strconv.ParseInt(w.config.Trimmed(program.TimeoutProperty), 10, 32) // The job itself refuses any other text.
	w.timeout = time.Duration(milliseconds) * time.Millisecond
	if err := cmp.Or(os.Mkdir(w.cache(), 0o700), program.Localize(shipped, w.cache())); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) cache() string { return filepath.Join(w.dir, "files") }

// Close removes the directory.
func (w *Workspace) Close() { os.RemoveAll(w.dir) }

// A ProgramError is a user's program that has failed in a Workspace.
type ProgramError struct {
	Program  string
	ExitCode int
	Silence  time.Duration // if it was ended for making no progress for so long
	Stderr   string        // its last lines
}

func (e *ProgramError) Error() string {
	text := fmt.Sprintf("%s ended with exit code %d", e.Program, e.ExitCode)
	if e.Silence > 0 {
		text = fmt.Sprintf("%s timed out: it read, wrote and reported nothing for %v, which is %s", e.Program, e.Silence, program.TimeoutProperty)
	}
	if e.Stderr != "" {
		text += "\n  the end of its stderr:\n    " + strings.ReplaceAll(e.Stderr, "\n", "\n    ")
	}
	return text
}

// Run runs a command as a task of its own, and passes what it prints to each, cut into
// lines as Hadoop would. Feed writes its standard input. Own holds more properties of
// the task, which is a reduce task unless they say otherwise. Runs may overlap.
func (w *Workspace) Run(ctx context.Context, words []string, own map[string]string, feed func(io.Writer) error, each func(*lines.Block) error) error {
	task := w.newTask(own)
	defer os.RemoveAll(task.Dir)
	if err := program.MakeWorkDir(task.Dir, w.cache(), w.shipped); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stderr := &stderrTail{log: w.Log}
	var progress activity
	var child *exec.Cmd
	var stdin io.WriteCloser
	var stdout io.ReadCloser
	group, err := program.NewGroup()
	if err != nil {
		return err
	}
	defer group.Close()
	err = program.Launch(words, task.Dir, func(argv []string) error {
		child = exec.CommandContext(ctx, argv[0], argv[1:]...)
		child.Dir, child.Env, child.Stderr = task.Dir, task.Environ(), io.MultiWriter(stderr, &progress)
		child.SysProcAttr, child.WaitDelay = group.Member(), time.Second
		child.Cancel = group.Kill
		var inErr, outErr error
		stdin, inErr = child.StdinPipe()
		stdout, outErr = child.StdoutPipe()
		if err := cmp.Or(inErr, outErr); err != nil {
			return err
		}
		return child.Start()
	})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { stdout.Close() })()
	program.OnSilence(ctx, w.timeout, &progress.Int64, func() { stop(errSilent) })
	fed := make(chan struct{})
	go func() {
		defer close(fed)
		defer stdin.Close()
		// A program need not read all of its input.
		if err := feed(io.MultiWriter(stdin, &progress)); err != nil && !errors.Is(err, syscall.EPIPE) && !errors.Is(err, os.ErrClosed) {
			stop(err)
		}
	}()
	if err := lines.Each(io.TeeReader(stdout, &progress), lines.Options{}, each); err != nil {
		stop(err)
	}
	err = child.Wait()
	if errors.Is(context.Cause(ctx), errSilent) {
		return &ProgramError{Program: words[0], Silence: w.timeout, Stderr: stderr.end()}
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, _ := program.ExitCode(exit)
		return cmp.Or(context.Cause(ctx), error(&ProgramError{Program: words[0], ExitCode: code, Stderr: stderr.end()}))
	}
	select {
	case <-fed:
	case <-ctx.Done():
	}
	stderr.end()
	if errors.Is(err, exec.ErrWaitDelay) { // only something that it started still holds its stderr
		err = nil
	}
	return cmp.Or(context.Cause(ctx), err)
}

var errSilent = errors.New("a program has timed out")

// An activity counts the bytes that a program reads and writes.
type activity struct{ atomic.Int64 }

func (a *activity) Write(p []byte) (int, error) {
	a.Add(int64(len(p)))
	return len(p), nil
}

func (w *Workspace) newTask(given map[string]string) program.Task {
	const jobID = "0000000000000_0000"
	index, kind := w.started.Add(1)-1, "r"
	if given["mapreduce.task.ismap"] == "true" {
		kind = "m"
	}
	id := fmt.Sprintf("%s_%s_%06d", jobID, kind, index)
	dir := filepath.Join(w.dir, id)
	own := map[string]string{
		"mapreduce.job.id":          "job_" + jobID,
		"mapreduce.job.local.dir":   dir,
		"mapreduce.task.id":         "task_" + id,
		"mapreduce.task.attempt.id": "attempt_" + id + "_0",
		"mapreduce.task.ismap":      "false",
		"mapreduce.task.partition":  "0",
		"mapreduce.task.output.dir": program.URI(dir),
	}
	maps.Copy(own, given)
	return program.Task{Config: w.config, Own: own, Env: w.env, Dir: dir}
}

// A stderrTail keeps the last lines that are not reports to Hadoop.
type stderrTail struct {
	log     func(line string)
	partial []byte
	last    []string
}

func (t *stderrTail) Write(p []byte) (int, error) {
	const longestLine = 1 << 10
	for piece := range bytes.Lines(p) {
		t.partial = append(t.partial, piece[:min(len(piece), longestLine-len(t.partial))]...)
		if piece[len(piece)-1] == '\n' {
			t.endLine()
		}
	}
	return len(p), nil
}

func (t *stderrTail) endLine() {
	const keptLines = 20
	line := message.Escape(strings.TrimRight(string(t.partial), "\r\n"))
	t.partial = t.partial[:0]
	if line == "" || strings.HasPrefix(line, "reporter:") {
		return
	}
	if t.log != nil {
		t.log(line)
	}
	t.last = append(t.last[max(len(t.last)+1-keptLines, 0):], line)
}

// end returns the lines, once nothing more is written.
func (t *stderrTail) end() string {
	t.endLine()
	return strings.Join(t.last, "\n")
}
