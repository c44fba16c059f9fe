// Package engine runs a whole job. Every engine gives the same rows.
//
// Direct does the work in this process. A Driver carries out a plan of
// Streaming jobs, under the local runner or on a cluster.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"unskew/internal/cli/progress"
	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
)

// A Job is what the user asked for.
type Job struct {
	Inputs  []files.File
	Reading input.Reading // its Threads are those of this process
	Query   job.Query
	Memory  int64 // of this process
	Result  output.Options

	Dir       string    // for part files and _SUCCESS
	Overwrite bool      // Dir may hold an earlier output
	Stdout    io.Writer // takes the rows if there is no Dir
	Log       io.Writer // takes the notes, if it is set
	Progress  *progress.Line

	out *files.Output // Dir, while deliver runs
	ran []JobStats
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
	if j.out, err = j.claim(); err != nil {
		return err
	}
	defer j.out.Abort()
	if err := work(); err != nil {
		return err
	}
	return j.out.Commit()
}

func (j *Job) claim() (*files.Output, error) {
	if j.Overwrite {
		return files.NewReplacement(j.Dir)
	}
	out, err := files.NewOutput(j.Dir)
	if errors.Is(err, fs.ErrExist) && files.CheckReplaceable(j.Dir) == nil {
		err = fmt.Errorf("%w, or pass --overwrite", err)
	}
	return out, err
}

// writeManifest says in Dir what its parts hold.
func (j *Job) writeManifest(query manifest.Query) error {
	if j.Dir == "" {
		return nil
	}
	return j.writePart(files.ManifestName, func(w io.Writer) error {
		_, err := io.WriteString(w, manifest.New(query, j.Result).Text())
		return err
	})
}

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
