package plan

import (
	"math"
	"slices"

	"unskew/internal/job"
	"unskew/internal/memory"
	"unskew/internal/storage/files"
)

// An outline is a plan's jobs, and what becomes of the last one's parts.
type outline struct {
	jobs   []Job
	ending ending
	// The driver does these just before the first job, and after it.
	before, after []Step
	// secondIsOptional says that the driver takes the second job's place if the first writes little.
	secondIsOptional bool
	earlyEnding      ending // of the first job's parts, in that case
	// secondOnDriver, if it is set, runs in place of the second job if the first writes little.
	secondOnDriver *Job
}

type ending int

const (
	mergePlain  ending = iota // the parts are partials
	mergeSalted               // they are partials with salted keys
	gather                    // they are rows, but not on the file system of the output
	chain                     // they are joined rows, in no order, and not there either
	inPlace                   // they are rows, and need only be moved
)

const (
	// defaultBigInput is the most input whose partials a cluster leaves to the driver. Merging
	// that much takes it no longer than a round of reducers takes to start and shuffle.
	defaultBigInput = 4 << 30
	// bigInputProperty sets another size, and for the local engine too.
	bigInputProperty = "unskew.plan.big.size"
	// Parts are small up to this fraction of that size.
	smallPartsDivisor = 4
)

// bigInput returns the size above which an input is big.
func (r *Request) bigInput() int64 {
	text, _ := given(r.Properties, bigInputProperty)
	if size, err := job.ParseSize(text); err == nil { // CheckProperty has refused any other text.
		return size
	}
	if r.Cluster == nil {
		return math.MaxInt64
	}
	return defaultBigInput
}

func (r *Request) isBig() bool { return r.size() > r.bigInput() }

// outline completes the first job, which has its input and, unless it is the user's own, its mapper's first words.
func (p *Plan) outline(first Job) outline {
	if p.Own != nil {
		return p.outlineOwn(first)
	}
	if p.Query.Shape().HasSets() {
		return p.outlinePercentiles(first)
	}
	first.Mapper = slices.Concat(first.Mapper, p.Args(job.SaltFlags), p.memoryArgs())
	first.Reducer, first.Reducers = p.sumreducer(), p.reducers()
	distinct, big := !p.Query.Combines(), p.isBig()
	if distinct && p.Hot == nil {
		first.Mapper = append(first.Mapper, "--salt-by-value")
		if !p.Output.Partials { // which must keep the values
			first.Reducer = p.sumreducer("--count-distinct")
		}
	}

	var o outline
	saltsAsked := p.NoCombine || p.Hot != nil
	savesJVMs := p.Cluster != nil && !big
	switch {
	case saltsAsked || distinct && big:
		if saltsAsked {
			first.checkSums()
		}
		second := p.secondJob(first, []string{Desaltmapper}, p.sumreducer())
		if savesJVMs {
			second.Reducers = 1
		}
		o = outline{jobs: []Job{first, second}, secondIsOptional: !saltsAsked, earlyEnding: mergeSalted}
		p.because("job 1 spreads hot keys over the reducers, and job 2 brings their shares together")
	case distinct:
		o = outline{jobs: []Job{first}, ending: mergeSalted}
		p.because("one job deals the values over the reducers, and the driver brings their shares together")
	default:
		first.Mapper = append(first.Mapper, "--no-salt")
		if savesJVMs && p.Reducers == 0 {
			first.Reducer, first.Reducers = nil, 0
		}
		o = outline{jobs: []Job{first}}
		p.because("one job will do: mappers that combine leave no skew for salts to cure")
	}
	if o.secondIsOptional {
		p.because("job 2 is skipped if the parts before it are small")
	}
	if p.writesInPlace() {
		o.ending = inPlace
		if !p.Output.Partials {
			o.jobs[len(o.jobs)-1].Reducer = p.sumreducer("--final")
		}
	}
	return o
}

// writesInPlace reports whether reducers write the groups, which the driver would take long to.
func (r *Request) writesInPlace() bool {
	return r.isBig() && r.canWrite() && r.Output.Top == 0 && r.Output.Format == job.TSV
}

func (r *Request) secondJob(first Job, mapper, reducer []string) Job {
	second := r.newJob(2)
	second.Inputs = []string{files.Pattern(first.Output)}
	second.Mapper, second.Reducer, second.Reducers = mapper, reducer, first.Reducers
	second.set("mapreduce.job.maps", 1)
	return second
}

func (r *Request) sumreducer(flags ...string) []string {
	return slices.Concat([]string{Sumreducer, "--sorted"}, flags, r.memoryArgs())
}

// memoryArgs never raises a stage's budget on a cluster, where it must fit its container.
func (r *Request) memoryArgs() []string {
	if r.Cluster != nil && r.Memory >= memory.Task {
		return nil
	}
	return r.Args(job.MemoryFlag)
}

// canWrite reports whether a job can write beside the user's directory.
func (r *Request) canWrite() bool {
	dir := r.Output.Dir
	if r.Joining != nil && files.IsForeign(dir) { // its tasks write without Hadoop
		return false
	}
	return dir != "" && (r.Cluster == nil || !files.IsLocal(dir) && r.canName(dir))
}

// reducers returns how many to start: on a cluster, where each costs a JVM, no
// more than the shuffle needs.
func (r *Request) reducers() int {
	switch {
	case r.Reducers > 0:
		return r.Reducers
	case r.Cluster == nil:
		return job.DefaultReducers
	}
	inputEach := int64(2 << 30)
	if r.shufflesRecords() {
		inputEach = 128 << 20
	}
	return int(max(min(ceilDiv(r.size(), inputEach), r.mostReducers()), 2))
}

// shufflesRecords reports whether mappers may write as much as they read.
func (r *Request) shufflesRecords() bool {
	return r.Own != nil || r.Joining != nil || r.NoCombine || !r.Query.Combines()
}
