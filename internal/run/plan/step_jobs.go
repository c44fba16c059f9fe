package plan

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/task"
	"unskew/internal/run/transfer"
	"unskew/internal/salt/checksum"
)

// submit runs a Streaming job.
type submit struct {
	job     Job
	skipBad int64 // each task is held to this, and here they all are together
}

func (j submit) Do(ctx context.Context, d Driver) error {
	if j.job.writesRows {
		d.Temporary(j.job.Output)
	}
	counters, err := d.Submit(ctx, j.job)
	if err != nil {
		return err
	}
	return CheckTotals(counters, j.skipBad)
}

// Print gives each option of the job its own line.
func (j submit) Print(s *Script) {
	if j.job.writesRows {
		s.removeAtEnd(j.job.Output)
	}
	args, inputs := j.job.Args(), ""
	if s.Cluster != nil && !j.job.OnDriver {
		args, inputs = argv.MoveInputs(args)
	}
	words := s.Submit(args)
	if j.job.OnDriver {
		words = LocalCommand(s.Self, args)
	}
	start := slices.Index(words, "-D")
	lines := []string{quote(words[:start]...)}
	if inputs != "" { // A subshell gives the file a trap of its own.
		s.Add(`(inputs=$(mktemp); trap 'rm -f "$inputs"' EXIT`)
		s.Add(`cat >"$inputs"` + hereDocument(inputs))
		defer s.Add(")")
		lines = append(lines, `-conf "$inputs"`)
	}
	for pair := range slices.Chunk(words[start:], 2) {
		lines = append(lines, quote(pair...))
	}
	command := strings.Join(lines, " \\\n  ")
	switch {
	case j.skipBad > 0 || j.job.hasSums:
		s.pipe(command+" 2>&1", s.unskew(0, CheckCounters, strconv.FormatInt(j.skipBad, 10)))
	case s.Cluster != nil: // Hadoop's client writes a line to standard output, which is for the rows
		s.Add(command + " >&2")
	default:
		s.Add(command)
	}
}

// CheckTotals fails if a job's counters show that its tasks have together skipped more
// records than the user allows, or that its reducers did not get what its mappers sent.
func CheckTotals(counters map[string]int64, allowed int64) error {
	if skipped := counters[task.BadRecords]; allowed > 0 && skipped > allowed {
		return fmt.Errorf("more bad records than --skip-bad %d allows: the tasks met %d in all; raise it, or drop it to be shown one", allowed, skipped)
	}
	return checksum.Compare(checksum.Sum(counters[task.Sent]), checksum.Sum(counters[task.Received]))
}

// ifSmall chooses the next steps by the size of a job's parts.
type ifSmall struct {
	dir             string
	most            int64
	then, otherwise []Step
}

func (i ifSmall) Do(ctx context.Context, d Driver) error {
	size, err := transfer.PartsSize(i.dir)
	if err != nil {
		return err
	}
	if size <= i.most {
		return doAll(ctx, d, i.then)
	}
	return doAll(ctx, d, i.otherwise)
}

func (i ifSmall) Print(s *Script) {
	s.Add("size=$(" + s.unskew(0, PartsSize, i.dir) + ")")
	s.Add(fmt.Sprintf(`if test "$size" -le %d; then`, i.most))
	s.printAll(i.then)
	s.Add("else")
	s.printAll(i.otherwise)
	s.Add("fi")
}
