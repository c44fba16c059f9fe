// Package engine runs a whole job. Every engine gives the same rows.
//
// Direct does the work in this process. A Driver carries out a plan of
// Streaming jobs, under the local runner or on a cluster.
package engine

import (
	"cmp"
	"io"

	"unskew/internal/files"
	"unskew/internal/input"
	"unskew/internal/message"
	"unskew/internal/output"
	"unskew/internal/progress"
)

// A Job is what the user asked for.
type Job struct {
	Inputs  []files.File
	Reading input.Reading // its Threads are those of this process
	Memory  int64         // of this process
	Result  output.Options

	Dir      string    // for part files and _SUCCESS; it must not exist
	Stdout   io.Writer // takes the rows if there is no Dir
	Log      io.Writer // takes the notes, if it is set
	Progress *progress.Line

	out *files.Output // Dir, while deliver runs
}

// Notef tells the user something that is neither a row nor an error. It may be
// called from several goroutines at once.
func (j *Job) Notef(format string, args ...any) {
	if j.Log != nil {
		message.Printf(j.Progress.Above(j.Log), "unskew", format, args...)
	}
}

// deliver claims Dir, and has work fill it. Nothing is left of Dir if that fails.
func (j *Job) deliver(work func() error) (err error) {
	if j.Dir == "" {
		return work()
	}
	if j.out, err = files.NewOutput(j.Dir); err != nil {
		return err
	}
	defer j.out.Abort()
	if err := work(); err != nil {
		return err
	}
	return j.out.Commit()
}

// firstPart takes all the rows when this process writes them.
const firstPart = "part-00000"

// writePart has write make a part file, or else write to Stdout.
func (j *Job) writePart(name string, write func(io.Writer) error) error {
	if j.Dir == "" {
		return write(j.Progress.Before(j.Stdout))
	}
	part, err := j.out.Create(name)
	if err != nil {
		return err
	}
	return cmp.Or(write(part), part.Close())
}
