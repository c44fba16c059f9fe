package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"unskew/internal/hadoop/task"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
	"unskew/internal/storage/pipe"
)

// errReaderLeft ends a command quietly, as after | head.
var errReaderLeft = errors.New("standard output was closed")

// Stdout returns standard output as a writer that gives up when ctx ends, even
// if nothing is reading it.
func Stdout(ctx context.Context) io.Writer {
	pipe.Widen(os.Stdout)
	return stdout{ctx}
}

type stdout struct{ ctx context.Context }

func (s stdout) Write(p []byte) (int, error) {
	written := make(chan error, 1)
	go func() {
		_, err := os.Stdout.Write(p)
		written <- err
	}()
	select {
	case <-s.ctx.Done():
		return 0, context.Cause(s.ctx)
	case err := <-written:
		if errors.Is(err, syscall.EPIPE) {
			return 0, errReaderLeft
		} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return 0, fmt.Errorf("cannot write the output: %w; it is incomplete, so send it somewhere with room", pathErr.Err)
		}
		return len(p), nil
	}
}

// IsTerminal reports whether a person is at the other end of f.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Inputs lists the files that the arguments name, or standard input if there
// are none and it is not a terminal.
func Inputs(c *cli.Context) (*files.Listing, error) {
	if err := prepareStdin(c); err != nil {
		return nil, err
	}
	return files.NewListing(Names(c))
}

// Names returns the inputs that the arguments name.
func Names(c *cli.Context) []string {
	if !c.Args().Present() {
		return []string{files.Stdin}
	}
	return c.Args().Slice()
}

// List is Inputs for a command whose arguments have become a Spec's inputs. It leaves
// out the partitions that its filters rule out.
func List(c *cli.Context, spec *record.Spec) (*files.Listing, error) {
	if err := prepareStdin(c); err != nil {
		return nil, err
	}
	return input.List(spec)
}

func prepareStdin(c *cli.Context) error {
	if !c.Args().Present() && IsTerminal(os.Stdin) {
		return Usagef("no input; name a file, pipe data in, or give - to type it")
	}
	pipe.Widen(os.Stdin)
	return nil
}

// StagePartials is Inputs for a stage that reads partials. It also returns
// their sources, and refuses what their manifests say is not for that stage.
func StagePartials(c *cli.Context, desalts bool) ([]input.Split, manifest.Sources, error) {
	inputs, err := Inputs(c)
	if err != nil {
		return nil, nil, err
	}
	stored := inputs.Files
	// A mapper is told which file it is fed, and can look there if that is local. So
	// is a combiner, which is fed something else, but a combiner never desalts.
	origin := task.Origin().File
	if desalts && !c.Args().Present() && origin != "" && files.IsLocal(origin) {
		stored = []files.File{{Path: origin}}
	}
	sources, _, err := manifest.Find(stored)
	if err == nil && desalts {
		err = sources.CheckSalts(stored, true)
	}
	return input.Whole(inputs.Files), sources, err
}

// StageInputs is Inputs for a stage, which reads its files whole and in order.
func StageInputs(c *cli.Context) ([]input.Split, error) {
	inputs, err := Inputs(c)
	if err != nil {
		return nil, err
	}
	return input.Whole(inputs.Files), nil
}
