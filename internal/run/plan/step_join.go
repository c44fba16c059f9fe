package plan

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/group"
	"unskew/internal/job"
	"unskew/internal/join"
	"unskew/internal/join/census"
	"unskew/internal/join/grid"
	"unskew/internal/join/schema"
	"unskew/internal/memory"
	"unskew/internal/read/input"
	"unskew/internal/salt/sample"
	"unskew/internal/storage/files"
)

// A JoinRun is what the commands of a join must know besides its flags.
type JoinRun struct {
	Headers   [2]schema.Header
	Build     job.Side // the side that tasks hold
	Broadcast bool
	Big       bool      `json:",omitempty"` // CSV is cut with no pass over it
	HasHeader bool      // each part has, and not only the first
	Sides     [2]Ranges `json:"-"` // the files to broadcast, or to sample
}

// encode writes a line of JSON, and one more for each side.
func (r JoinRun) encode() string {
	text, _ := json.Marshal(r) // Bytes and numbers cannot fail.
	return string(text) + "\n" + encodeRanges(r.Sides[:]...)
}

// DecodeJoinRun reads what a plan has written.
func DecodeJoinRun(text []byte) (run JoinRun, _ error) {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if err := json.Unmarshal(first, &run); err != nil {
		return run, fmt.Errorf("this is not the description of a join that unskew join writes: %w", err)
	}
	sides, err := DecodeRanges(rest)
	copy(run.Sides[:], sides)
	return run, err
}

// sampledEach is how much of each side shows its hot keys. Smaller sides are counted whole.
const sampledEach = 64 << 20

// JoinSample is the sample from which a join's keys are placed. A side is split
// only if this shows a key on it, so it must hold no row that is guessed.
var JoinSample = sample.Size{Bytes: sampledEach, Skim: 4 * sampledEach, Exact: true}

// A JoinSampling is the step that places a join's keys.
type JoinSampling struct {
	job.Job // its Reducers are those of the first job
	Run     JoinRun
	Table   string // where to store that
}

// JoinSamplingFlags are those of its command.
const JoinSamplingFlags = JoinFlags | job.ReducersFlag | job.ProcessFlags | job.MemoryFlag

func (p *Plan) sampleJoin(run JoinRun) JoinSampling {
	for _, side := range job.Sides {
		run.Sides[side] = p.wholeSide(side, p.sampledFile)
	}
	s := JoinSampling{p.Job, run, p.uploadPath(GridsFile)}
	s.Reducers = p.reducers()
	return s
}

// sampledFile returns the cheapest file that has an input's bytes in any process. A copy that is yet to be made has the Size -1.
func (p *Plan) sampledFile(in *Input) files.File {
	if in.IsStream() || isOfThisProcess(in.Source.Path) {
		return in.File
	}
	file := in.Source
	file.Path = Absolute(file.Path, p.WorkDir)
	return file
}

// Do implements Step.
func (s JoinSampling) Do(ctx context.Context, d Driver) error {
	d.ShowStatus("sampling")
	return s.Store(ctx, d.Notef)
}

// Print implements Step.
func (s JoinSampling) Print(script *Script) {
	script.Add(quote(slices.Concat([]string{script.Self, SampleJoin}, s.Args(JoinSamplingFlags), []string{s.Table})...) + hereDocument(s.Run.encode()))
}

// Store samples both sides, and stores the table.
func (s JoinSampling) Store(ctx context.Context, notef Notef) error {
	j, err := join.New(s.Job, s.Run.Headers)
	if err != nil {
		return err
	}
	c := census.Census{Join: j, Size: JoinSample, Memory: cmp.Or(s.Memory, memory.Default())}
	c.Size.Peek = s.Run.Big
	c.Threads = group.Threads(cmp.Or(s.Threads, runtime.GOMAXPROCS(0)), c.Memory)
	for side, ranges := range s.Run.Sides {
		j.Sides[side].Spec.SkipBad = math.MaxInt64 // the mappers will say which line is bad
		c.Readings[side] = input.Reading{Spec: j.Sides[side].Spec, FieldsFound: true}
		if c.Inputs[side], err = ranges.Files(); err != nil {
			return err
		}
	}
	table, err := c.Place(ctx, s.Reducers)
	if err != nil {
		return err
	}
	notef("%s", describeGrids(table))
	return files.WriteFile(s.Table, table.Write)
}

func describeGrids(table *grid.Table) string {
	const mostNamed = 3
	var split []string
	for _, g := range table.Grids {
		if g.Splits(job.Left) || g.Splits(job.Right) {
			split = append(split, join.QuoteKey([]byte(g.Key)))
		}
	}
	switch {
	case len(split) == 0:
		return "no key is split"
	case len(split) > mostNamed:
		split[mostNamed] = "and " + strconv.Itoa(len(split)-mostNamed) + " more"
	}
	return "split " + strings.Join(split[:min(len(split), mostNamed+1)], ", ")
}

// dropReports removes those of a job's reducers, once Submit has read them.
type dropReports struct{ job Job }

func (r dropReports) Do(context.Context, Driver) error {
	return removeReports(r.job.Output, r.job.Reducers)
}

func (r dropReports) Print(s *Script) {
	if files.IsLocal(r.job.Output) {
		s.Add("rm " + quote(files.Join(r.job.Output, reportPrefix)) + "*")
		return
	}
	s.Add(s.fs("-rm", "-skipTrash", files.Pattern(files.Join(r.job.Output, reportPrefix))+"*") + " >&2")
}

// concat prints or copies parts of joined rows.
type concat struct{ dir string }

func (c concat) Do(ctx context.Context, d Driver) error { return d.Concat(ctx, c.dir) }
func (c concat) Print(s *Script)                        { s.Add(s.unskew(job.DirFlags, Concat, c.dir)) }
