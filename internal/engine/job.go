// Package engine runs a whole job. Every engine gives the same rows.
package engine

import (
	"io"

	"unskew/internal/files"
	"unskew/internal/input"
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
	Progress *progress.Line
}

// deliver has write make the job's rows. Nothing is left of Dir if that fails.
func (j *Job) deliver(write func(io.Writer) error) error {
	if j.Dir == "" {
		return write(j.Progress.Before(j.Stdout))
	}
	dir, err := files.NewOutput(j.Dir)
	if err != nil {
		return err
	}
	defer dir.Abort()
	part, err := dir.Create("part-00000")
	if err != nil {
		return err
	}
	err = write(part)
	if closeErr := part.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return dir.Commit()
}

// inputSize returns the stored bytes of the inputs, or -1 if one is a stream.
func (j *Job) inputSize() (size int64) {
	for _, file := range j.Inputs {
		if file.Size < 0 {
			return -1
		}
		size += file.Size
	}
	return size
}
