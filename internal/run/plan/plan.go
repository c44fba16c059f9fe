// Package plan decides which Streaming jobs give a job's rows.
//
// A Plan is one list of steps. Run does them, and Script prints them as shell
// commands that do the same. It has a second job only where that brings something.
package plan

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"unskew/internal/job"
	"unskew/internal/run/transfer"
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
	MapRanges     = "map-ranges"
	MapOwn        = "map-own"
	ReduceOwn     = "reduce-own"
	SampleOwn     = "sample-own"
	ReviewOwn     = "review-own"
	Unescape      = "unescape"
	KeepBOM       = "keep-bom"
	PartsSize     = "parts-size"
	Collect       = "collect"
	Publish       = "publish"
	CheckInputs   = "check-inputs"
	CheckOutput   = "check-output"
	CheckCounters = "check-counters"
	Decompress    = "decompress"
)

// A Request is a job and the place to run it.
type Request struct {
	job.Job // its Output.Dir means the same in any working directory
	Site
	Own     *Own      // made from its Programs, if it has any
	Joining *Joining  // if it is a join
	WorkDir string    // from which local paths start
	Placed  []*Source // one for each of its Sources
}

// A Plan is made in two stages, since a run must copy a stream to know its size
// and format: Begin, and then Complete. The steps of Begin may run in between.
type Plan struct {
	*Request
	Shipped []Shipped // for every task, besides our programs; a step before Complete may make one
	Stages  []string  // the paths of our programs that the jobs need
	Reasons []string  // for the user

	steps []Step
	done  int // how many have run
}

// A Step is one thing that a plan does. Its two methods stand side by side, and a
// command that Print names calls the function that Do calls.
type Step interface {
	Do(ctx context.Context, d Driver) error
	Print(s *Script)
}

// A Driver does for the steps what needs a runner or the user's output.
type Driver interface {
	// Claim takes the output directory, until one of the last four methods has filled it.
	Claim() error
	// Temporary has a directory removed at the end.
	Temporary(dir string)
	// ShowBytes shows progress, which the caller counts.
	ShowBytes(verb string) *atomic.Int64
	// ShowStatus shows what is going on, and Notef tells the user something.
	ShowStatus(text string)
	Notef(format string, args ...any)
	// Submit runs a job, and returns its counters of task.Group.
	Submit(ctx context.Context, job Job) (counters map[string]int64, err error)

	// Merge, Collect, Concat and Publish deliver the parts in dir, as the commands of their names do.
	Merge(ctx context.Context, dir string, salted bool) error
	Collect(ctx context.Context, dir string) error
	Concat(ctx context.Context, dir string) error
	Publish(ctx context.Context, dir string) error
}

// Begin starts the plan for r, with the steps that depend on no input's content.
func Begin(r *Request) *Plan {
	p := &Plan{Request: r}
	if r.Own != nil {
		p.Shipped = slices.Clone(r.Own.Files)
	}
	if r.Output.Dir != "" {
		p.Add(claimOutput{})
	}
	if r.Cluster != nil && r.Cluster.SlotsAreGuessed && r.Reducers == 0 {
		p.because(sizeUnknown)
		p.Add(note(sizeUnknown))
	}
	p.Add(makeScratch{r.Scratch})
	for _, in := range r.Inputs() {
		if in.IsStream() {
			p.Add(copyFiles{"copied", []transfer.Copy{in.copy()}})
		}
	}
	return p
}

// Add appends steps.
func (p *Plan) Add(steps ...Step) { p.steps = append(p.steps, steps...) }

// Run does the steps that have not been done.
func (p *Plan) Run(ctx context.Context, d Driver) error {
	steps := p.steps[p.done:]
	p.done = len(p.steps)
	return doAll(ctx, d, steps)
}

func doAll(ctx context.Context, d Driver, steps []Step) error {
	for _, step := range steps {
		if err := step.Do(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// Complete adds the jobs, with all that must come before and after them.
func (p *Plan) Complete(probe Probe) error {
	if p.Joining != nil {
		return p.completeJoin(probe)
	}
	first := p.newJob(1)
	ranges, err := p.planInput(&first, probe)
	if err != nil {
		return err
	}
	outline := p.outline(first)
	uploads, err := p.prepare(&outline)
	if err != nil {
		return err
	}
	p.addInputs(uploads, ranges)
	if p.Own != nil {
		p.addSample()
	}
	p.addJobs(outline)
	return nil
}

// prepare gives the jobs their outputs, files and properties, and returns the files to upload.
func (p *Plan) prepare(o *outline) (uploads []transfer.Copy, _ error) {
	if o.ending == inPlace {
		last := &o.jobs[len(o.jobs)-1]
		last.Output, last.writesRows = p.draftDir(), true
	}
	if p.canMergeOnDriver() {
		second, err := p.onDriver(o.jobs[1])
		if err != nil {
			return nil, err
		}
		o.secondOnDriver = &second
		p.because("job 2 runs on this machine if the parts before it are small")
	}
	for i := range o.jobs {
		uploads = p.ship(&o.jobs[i], uploads)
		if err := p.configure(&o.jobs[i]); err != nil {
			return nil, err
		}
	}
	return uploads, nil
}

// draftDir is where reducers write the rows. The output must not look finished
// before all is checked, and an earlier one must stay until then.
func (r *Request) draftDir() string {
	return files.Beside(r.Output.Dir, "."+strings.TrimPrefix(path.Base(r.Scratch), ".")+"-output")
}

// addInputs fills the scratch directory.
func (p *Plan) addInputs(uploads []transfer.Copy, ranges string) {
	var copies []transfer.Copy
	for _, in := range p.Inputs() {
		if in.IsCopy && !in.IsStream() {
			copies = append(copies, in.copy())
		}
	}
	if len(copies)+len(uploads) > 0 {
		p.Add(copyFiles{"uploaded", slices.Concat(copies, uploads)})
	}
	if ranges != "" {
		p.Add(writeFile{p.rangesPath(), ranges})
	}
}

func (p *Plan) addJobs(o outline) {
	first := o.jobs[0]
	p.Add(o.before...)
	p.Add(submit{first, p.Sources[0].SkipBad})
	// Hadoop does not notice when a file that it reads is replaced.
	if listed := p.readInPlace(); !first.readsRanges() && len(listed) > 0 {
		p.Add(checkUnchanged(listed))
	}
	if first.Reports && p.Own != nil {
		p.Add(reviewOwn{p.ownRun(), first.Output})
	} else if first.Reports {
		p.Add(dropReports{first})
	}
	p.Add(o.after...)
	if len(o.jobs) == 1 {
		p.Add(p.end(o.ending, first.Output)...)
		return
	}
	second := o.jobs[1]
	var submitSecond Step = submit{job: second}
	if here := o.secondOnDriver; here != nil {
		submitSecond = ifSmall{first.Output, p.bigInput() / driverMergeDivisor, []Step{submit{job: *here}}, []Step{submitSecond}}
	}
	rest := append([]Step{keepBOM{first.Output}, submitSecond}, p.end(o.ending, second.Output)...)
	if o.secondIsOptional {
		rest = []Step{ifSmall{first.Output, p.bigInput() / smallPartsDivisor, p.end(o.earlyEnding, first.Output), rest}}
	}
	p.Add(rest...)
}

// end returns the steps that deliver the parts in dir.
func (p *Plan) end(how ending, dir string) []Step {
	describe := func() Step {
		return writeFile{files.Join(dir, files.ManifestName), ManifestOf(p.Job, p.Joining).Text()}
	}
	switch {
	case how == gather:
		return []Step{collect{dir}}
	case how == chain:
		return []Step{describe(), concat{dir}}
	case how != inPlace:
		return []Step{merge{dir, how == mergeSalted}}
	case p.Own != nil:
		return []Step{publish{dir}}
	}
	return []Step{describe(), publish{dir}}
}

func (p *Plan) because(reason string) { p.Reasons = append(p.Reasons, reason) }
