// Package plan decides which Streaming jobs give a request's rows.
//
// A Plan is a plain value. The local and hadoop engines carry it out, and
// Script prints it as shell commands that do the same. It has a second job only
// where that brings something.
package plan

import (
	"slices"
	"strconv"

	"unskew/internal/job"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/storage/files"
)

// The programs that a plan may ship.
const (
	Unskew       = "unskew"
	Saltmapper   = "saltmapper"
	Sumreducer   = "sumreducer"
	Desaltmapper = "desaltmapper"
)

// The hidden commands of unskew that plans call.
const (
	MapRanges   = "map-ranges"
	MapOwn      = "map-own"
	ReduceOwn   = "reduce-own"
	Unescape    = "unescape"
	KeepBOM     = "keep-bom"
	Collect     = "collect"
	Publish     = "publish"
	Identify    = "identify"
	CheckInputs = "check-inputs"
	Decompress  = "decompress"
)

// Options are the user's wishes for the Streaming jobs. Zero leaves a choice to the plan.
type Options struct {
	Own        *Own // replaces the built-in stages
	Reducers   int
	SplitSize  int64
	NoCombine  bool
	Hot        []string
	Salts      int
	Memory     int64    // of each process
	Tasks      int      // at once, on the local engine
	Properties []string // name=value
}

// Own is a user's own job: three commands as words, and the files they need.
type Own struct {
	Mapper, Reducer, Merge []string
	Files                  []Shipped
}

// A Shipped file or directory appears under Name in each task's directory.
type Shipped struct {
	Path, Name string
	IsDir      bool
}

// A Request is a job and the place to run it.
type Request struct {
	Options
	Site
	Inputs    []Input
	Reading   input.Reading
	Query     job.Query
	Result    output.Options
	Dir       string // for the rows; empty for standard output
	Overwrite bool
}

// ReadInPlace returns the inputs that tasks read where the user keeps them.
func (r *Request) ReadInPlace() (list []files.File) {
	for _, in := range r.Inputs {
		if !in.IsCopy {
			list = append(list, in.File)
		}
	}
	return list
}

// A Plan is carried out in the order of its fields, once the inputs are in place.
type Plan struct {
	Uploads []Upload
	Ranges  string // if any, the content of the first job's input
	Jobs    []Job
	Ending  Ending
	Reasons []string // for the user
}

// An Upload puts a file where the cluster can fetch it.
type Upload struct {
	Shipped
	To string
}

// An Ending is what the driver does with the last job's parts.
type Ending int

// The endings.
const (
	Merge       Ending = iota // they are partials
	MergeSalted               // they are partials with salted keys
	Gather                    // they are rows, but not where the user wants them
	InPlace                   // nothing: the job has written Request.Dir
)

// Modest is the most input whose partials are left to the driver. Merging that
// much takes it no longer than a round of reducers takes to start and shuffle.
const Modest = 4 << 30

// New makes the plan for r.
func New(r *Request, probe Probe) (*Plan, error) {
	p := &Plan{}
	first := r.newJob(1)
	ranges, err := r.planInput(p, &first, probe)
	switch {
	case err != nil:
		return nil, err
	case r.Own != nil:
		r.planOwn(p, first)
	default:
		r.planStages(p, first, ranges)
	}
	if p.Ending == InPlace {
		p.Jobs[len(p.Jobs)-1].Output = r.Dir
	}
	for i := range p.Jobs {
		r.ship(p, &p.Jobs[i])
		if err := r.configure(&p.Jobs[i]); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (r *Request) planStages(p *Plan, first Job, ranges bool) {
	if first.Mapper = []string{Saltmapper}; ranges {
		first.Mapper = []string{Unskew, MapRanges}
	}
	first.Mapper = slices.Concat(first.Mapper, r.mapperArgs(ranges), r.saltArgs(), r.memoryArgs())
	first.Reducer, first.Reducers = r.sumreducer(), r.reducers()
	if r.NoCombine {
		first.Mapper = append(first.Mapper, "--no-combine")
	}
	distinct, big := !r.Query.Combines(), r.Cluster != nil && r.size() > Modest
	if distinct && r.Hot == nil {
		first.Mapper = append(first.Mapper, "--salt-by-value")
		if !r.Result.Partials { // which must keep the values
			first.Reducer = r.sumreducer("--count-distinct")
		}
	}

	switch asked := r.NoCombine || r.Hot != nil; {
	case asked || distinct && big:
		second := r.secondJob(first, []string{Desaltmapper}, r.sumreducer())
		if second.Optional = !asked; r.Cluster != nil && !big {
			second.Reducers = 1
		}
		p.Jobs = []Job{first, second}
		p.because("job 1 spreads hot keys over the reducers, and job 2 brings their shares together")
	case distinct:
		p.Jobs, p.Ending = []Job{first}, MergeSalted
		p.because("one job deals the values over the reducers, and the driver brings their shares together")
	default:
		first.Mapper = append(first.Mapper, "--no-salt")
		if r.Cluster != nil && !big && r.Reducers == 0 {
			first.Reducer, first.Reducers = nil, 0
		}
		p.Jobs = []Job{first}
		p.because("one job will do: mappers that combine leave no skew for salts to cure")
	}
	if big && r.canWrite() && r.Result.Top == 0 && r.Result.Format == output.TSV {
		p.Ending = InPlace
		if !r.Result.Partials {
			p.Jobs[len(p.Jobs)-1].Reducer = r.sumreducer("--final")
		}
	}
}

// planOwn gives job 2 the reducers of job 1, so that its part files are those
// of the job without salts.
func (r *Request) planOwn(p *Plan, first Job) {
	first.Mapper = slices.Concat([]string{Unskew, MapOwn}, r.saltArgs(), r.memoryArgs(), []string{"--"}, r.Own.Mapper)
	first.Reducer, first.Reducers = append([]string{Unskew, ReduceOwn, "--"}, r.Own.Reducer...), r.reducers()
	p.Jobs, p.Ending = []Job{first, r.secondJob(first, []string{"cat"}, r.Own.Merge)}, Gather
	p.because("job 1 runs the reducer on each share of a key, and job 2 merges what it prints")
	if r.canWrite() {
		p.Ending = InPlace
	}
}

func (r *Request) secondJob(first Job, mapper, reducer []string) Job {
	job := r.newJob(2)
	job.Inputs, job.Mapper, job.Reducer, job.Reducers = []string{files.Pattern(first.Output)}, mapper, reducer, first.Reducers
	job.set("mapreduce.job.maps", 1)
	return job
}

func (r *Request) sumreducer(flags ...string) []string {
	return slices.Concat([]string{Sumreducer, "--sorted"}, flags, r.memoryArgs())
}

func (r *Request) saltArgs() (args []string) {
	for _, key := range r.Hot {
		args = append(args, "--hot="+key)
	}
	if r.Salts > 0 {
		args = append(args, "--salts", strconv.Itoa(r.Salts))
	}
	return args
}

// canWrite reports whether a job can write to the user's directory.
func (r *Request) canWrite() bool {
	return r.Dir != "" && (r.Cluster == nil || !files.IsLocal(r.Dir) && r.canName(r.Dir))
}

func (p *Plan) because(reason string) { p.Reasons = append(p.Reasons, reason) }
