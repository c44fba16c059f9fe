package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"unskew/internal/hadoop/program"
	"unskew/internal/storage/pipe"
	"unskew/local/internal/record"
)

// maxUnread is how much input a process may leave unread. Hadoop overlooks a
// broken pipe in the last flush of a buffer this large, and no other.
const maxUnread = 128 << 10

// pipe runs a command as a stage. Whatever goes wrong first becomes the cause
// of the attempt's end, which kills the process and frees all who wait on it.
func (a *attempt) pipe(s *step, in record.Source, out record.Sink, heeded bool) error {
	child, err := a.start(s)
	if err != nil {
		return err
	}
	defer child.close()
	defer context.AfterFunc(a.ctx, child.abandon)()
	defer a.watch(s)()

	var streams, stdout sync.WaitGroup
	streams.Go(func() {
		a.fail(s.stdin.write(watchedPipe{child.stdin.write, &a.progress}, in))
		child.stdin.write.Close()
	})
	streams.Go(func() { a.fail(a.readStderr(watchedPipe{child.stderr.read, &a.progress}, heeded)) })
	stdout.Go(func() {
		err := s.stdout.read(watchedPipe{child.stdout.read, &a.progress}, out)
		if errors.Is(err, errTooLong) {
			err = asFailure(fmt.Errorf("in the %s's output, %w", s.role, err))
		}
		a.fail(err)
	})

	if err := child.cmd.Wait(); err != nil && a.exitCodeCounts {
		a.fail(exitFailure(s, err))
	}
	stdout.Wait()
	child.kill() // what it left running
	if unread, _ := io.CopyN(io.Discard, child.stdin.read, maxUnread+1); unread > maxUnread {
		a.fail(asFailure(fmt.Errorf("the %s ended before it had read its input, which fails on Hadoop; "+
			"make it read to the end", s.role)))
	}
	streams.Wait()
	return context.Cause(a.ctx)
}

func exitFailure(s *step, err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	code, signal := program.ExitCode(exit)
	err = fmt.Errorf("the %s %s ended with exit code %d", s.role, s.argv[0], code)
	if signal != 0 {
		err = fmt.Errorf("%w (signal: %v)", err, signal)
	}
	return &failure{err, code}
}

// A child is a running command, in a process group of its own.
type child struct {
	cmd   *exec.Cmd
	group *program.Group
	// The reading end of stdin stays open here too: writing never breaks the
	// pipe, and what the process left unread can be counted.
	stdin, stdout, stderr pipeEnds
}

type pipeEnds struct{ read, write *os.File }

func (a *attempt) start(s *step) (*child, error) {
	group, err := program.NewGroup()
	if err != nil {
		return nil, err
	}
	c := &child{group: group}
	for _, ends := range []*pipeEnds{&c.stdin, &c.stdout, &c.stderr} {
		if ends.read, ends.write, err = os.Pipe(); err != nil {
			c.close()
			return nil, err
		}
	}
	pipe.Widen(c.stdin.write)
	pipe.Widen(c.stdout.read)

	err = program.Launch(s.argv, a.workDir, func(argv []string) error { return c.start(a, argv) })
	if err != nil {
		c.close()
		return nil, asFailure(fmt.Errorf("cannot start the %s: %w", s.role, err))
	}
	c.stdout.write.Close()
	c.stderr.write.Close()
	return c, nil
}

func (c *child) start(a *attempt, argv []string) error {
	c.cmd = &exec.Cmd{
		Path: argv[0], Args: argv, Dir: a.workDir, Env: a.environ,
		Stdin: c.stdin.read, Stdout: c.stdout.write, Stderr: c.stderr.write,
		SysProcAttr: c.group.Member(),
	}
	return c.cmd.Start()
}

func (c *child) kill() {
	_ = c.group.Kill() // The group may be gone already.
}

// abandon kills the child and stops waiting on its pipes, which a process that
// has left the group could hold for ever. Its last words get a moment.
func (c *child) abandon() {
	c.kill()
	c.stdin.write.Close()
	c.stdout.read.Close()
	_ = c.stderr.read.SetReadDeadline(time.Now().Add(2 * time.Second))
}

func (c *child) close() {
	c.group.Close()
	for _, ends := range []pipeEnds{c.stdin, c.stdout, c.stderr} {
		ends.read.Close()
		ends.write.Close()
	}
}

// A watchedPipe notes each transfer as progress.
type watchedPipe struct {
	file     *os.File
	progress *atomic.Int64
}

func (p watchedPipe) Read(b []byte) (int, error) {
	defer p.progress.Add(1)
	return p.file.Read(b)
}

func (p watchedPipe) Write(b []byte) (int, error) {
	defer p.progress.Add(1)
	return p.file.Write(b)
}
