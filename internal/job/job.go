// Package job is what the user asked for, as one plain value. It knows nothing of
// who runs it.
//
// A job has one written form, its flags: Parse reads them and Args writes them,
// both from one table. So a task, a dry run and advice cannot lose a part of it.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"unskew/internal/value/aggregate"
)

// A Job is all that the user asked for. A number that is 0 leaves the choice to us.
type Job struct {
	Sources  []Source
	Join     Join
	Query    Query
	Programs Programs // if given, they take the place of Query
	Output   Output
	Engine   Engine // empty: Direct, or Local for Programs
	Streaming
	Process
}

// New returns the job that no flags ask for: a count of first fields.
func New(inputs ...string) Job {
	return Job{
		Sources: []Source{{Inputs: inputs}},
		Query:   Query{Keys: []Field{"1"}, Aggregates: []Aggregate{{Kind: aggregate.Count}}},
		Output:  Output{Rows: Rows{Format: TSV}},
	}
}

// An Output says where the rows go.
type Output struct {
	Dir       string // for part files and _SUCCESS; empty for standard output
	Overwrite bool   // Dir may hold an earlier output
	Stats     string // the file for the run's figures, if any
	Rows
}

// Rows says which rows to write, and how. The zero value is all of them, as TSV.
type Rows struct {
	Format Format
	Top    int      // if positive, only this many: those with the largest first result
	Per    []Field  // if any, Top applies to each value of these columns of the key
	Names  []string // of the columns, for CSV and JSON
	// NoApostrophes leaves CSV unguarded against a spreadsheet's formulas.
	NoApostrophes bool
	// Partials asks for lines of partials in place of results.
	Partials bool
}

// An Engine is a way to run a job.
type Engine string

// The engines.
const (
	Direct Engine = "direct"
	Local  Engine = "local"
	Hadoop Engine = "hadoop"
)

// DefaultReducers is how many reducers to balance when nothing says.
const DefaultReducers = 10

// Streaming holds the wishes for the jobs of the local and hadoop engines.
type Streaming struct {
	DryRun     bool
	Reducers   int
	SplitSize  int64
	Feed       Feed   // empty: the plan chooses
	ScratchDir string // in which to make the directory for temporary files
	NoCombine  bool
	Hot        []string
	Salts      int
	Properties []string // name=value
	Arch       string   // the GOARCH of the cluster's nodes
}

// Process holds the limits and manners of each process.
type Process struct {
	Threads int // on the local engine, also the tasks at once
	Memory  int64
	Quiet   bool
}

// A Feed is how mappers get their input.
type Feed string

// The feeds.
const (
	FeedLines  Feed = "lines"  // from Hadoop's line reader
	FeedRanges Feed = "ranges" // they read it themselves
)

// validate reports a contradiction among the flags that made j.
func (j Job) validate() error {
	switch {
	case !slices.Contains([]Engine{"", Direct, Local, Hadoop}, j.Engine):
		return fmt.Errorf("--engine %q is unknown; use direct, local or hadoop", j.Engine)
	case !slices.Contains([]string{"", "amd64", "arm64"}, j.Arch):
		return fmt.Errorf("--arch %q is unknown; use amd64 or arm64", j.Arch)
	case !slices.Contains([]Feed{"", FeedLines, FeedRanges}, j.Feed):
		return fmt.Errorf("--feed %q is unknown; use lines or ranges", j.Feed)
	case j.Feed == FeedRanges && j.Programs.Mapper != "":
		return errors.New("--feed ranges does not apply with --mapper, which reads lines; drop it")
	case j.Feed == FeedLines && j.IsJoin():
		return errors.New("--feed lines does not apply to a join, whose mappers read their own ranges; drop it")
	case j.Salts > 0 && j.Hot == nil:
		return errors.New("--salts needs --hot KEY; without both, hot keys are found and salts are aimed")
	case j.DryRun && j.Output.Stats != "":
		return errors.New("--stats needs a run, and the commands of --dry-run gather no figures; give one")
	}
	return cmp.Or(j.Sources[0].Validate(), j.Query.Validate(), j.validateLimits(), j.Output.validate(), j.validatePrograms())
}

func (o Output) validate() error {
	switch {
	case !slices.Contains([]Format{TSV, CSV, JSONL}, o.Format):
		return fmt.Errorf("--output-format %q is unknown; use tsv, csv or jsonl", o.Format)
	case o.NoApostrophes && o.Format != CSV:
		return errors.New("--no-apostrophes needs --output-format csv")
	case o.Partials && (o.Top > 0 || o.Format != TSV):
		return errors.New("--partials keeps all keys, in a format of its own; give --top and --output-format to the last unskew merge")
	case o.Per != nil && o.Top == 0:
		return errors.New("--per needs --top N, which says how many rows each group keeps")
	case o.Overwrite && o.Dir == "":
		return errors.New("--overwrite needs -o DIR")
	}
	return nil
}
