// Package local runs a Hadoop Streaming job on this machine, with no JVM.
//
// Mappers, combiners and reducers are real child processes. Splits, partitions,
// order, the environment and the part files follow Hadoop 3.2 on YARN, and a
// setting that would change the result and is not emulated is refused by name.
// A job that fails or is cancelled leaves no output, spill file or process.
package local

import (
	"fmt"
	"io"
	"strings"
)

// A Job describes a Streaming job. Fields mean what the options of "hadoop jar
// hadoop-streaming.jar" mean, and only Inputs and Output are required.
type Job struct {
	// Inputs are files, directories or globs, local or hdfs://. Each may be a
	// comma-separated list.
	Inputs []string
	// Output is a directory that must not exist.
	Output string

	// Mapper, Combiner and Reducer are commands, split into words with no
	// shell. An empty Mapper or Reducer is Hadoop's identity class. Reducer may
	// also be "aggregate", or "NONE" for a map-only job.
	Mapper, Combiner, Reducer string
	// Reducers is the number of reduce tasks. If it is 0 the property
	// mapreduce.job.reduces decides, whose default is 1.
	Reducers int
	// InputFormat and Partitioner name Hadoop's classes.
	InputFormat, Partitioner string

	// Files appear in each task's working directory. Each is a URI, path or
	// path#name, as in -files.
	Files []string
	// Env holds NAME=value pairs for the tasks, as in -cmdenv.
	Env []string
	// Properties are the job's configuration, as in -D.
	Properties map[string]string

	// Parallelism is how many tasks run at once. If it is 0 the property
	// unskew.local.parallelism decides, whose default is the number of cores,
	// or fewer if that leaves a task less than 8 MiB of Memory.
	Parallelism int
	// Memory is the budget in bytes of the shuffle, for all tasks together. If
	// it is 0 the property unskew.local.memory.mb decides, whose default follows
	// the machine or container. Child processes do not count against it.
	Memory int64

	// Log receives warnings, such as an attempt that is retried. It may be nil.
	Log io.Writer
	// Verbose also sends each line of the tasks' standard error to Log.
	Verbose bool
	// Progress, if it is set, is called before the first task and after each, one call at a time.
	Progress func(Progress)

	// Unused names the options that ParseArgs has accepted and that mean nothing
	// here, such as -libjars.
	Unused []string
}

// Progress counts the tasks of a job, and those of them that have succeeded.
type Progress struct{ MapsCompleted, MapsTotal, ReducesCompleted, ReducesTotal int }

// A Result describes a job that succeeded.
type Result struct {
	// Counters are the totals of the successful attempts.
	Counters Counters
	// ReducerRecords holds the number of input records of each reducer. It is
	// empty for a map-only job.
	ReducerRecords []int64
}

// An InputOutputError is a job that could not start because of its paths: an
// input that is missing or no file, or an output that exists or cannot be made.
type InputOutputError struct{ Err error }

func (e *InputOutputError) Error() string { return e.Err.Error() }
func (e *InputOutputError) Unwrap() error { return e.Err }

// A TaskError is a task whose every attempt failed. It describes the last.
type TaskError struct {
	// ID names the attempt, as in attempt_1700000000000_0001_m_000003_0.
	ID string
	// Attempts is how many were made.
	Attempts int
	// Input is a map task's split, as path:start+length.
	Input string
	// ExitCode is that of the process, 128 plus the number of the signal that
	// ended it, or 0 if the task failed for another reason.
	ExitCode int
	// Status is the last that the task reported.
	Status string
	// Stderr is the end of what the task wrote there, without reporter lines.
	Stderr string
	// Err is the cause.
	Err error
}

func (e *TaskError) Error() string {
	text := e.headline()
	if e.Attempts > 1 {
		text += fmt.Sprintf(" (the last of %d attempts)", e.Attempts)
	}
	if e.Status != "" {
		text += fmt.Sprintf("\n  its last status: %q", e.Status)
	}
	if e.Stderr != "" {
		text += "\n  the end of its stderr:\n    " + strings.ReplaceAll(printable(e.Stderr), "\n", "\n    ")
	}
	return text
}

func (e *TaskError) Unwrap() error { return e.Err }

func (e *TaskError) headline() string {
	if e.Input == "" {
		return fmt.Sprintf("%s failed: %v", e.ID, e.Err)
	}
	return fmt.Sprintf("%s failed on %s: %v", e.ID, printable(e.Input), e.Err)
}
