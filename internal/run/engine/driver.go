package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"unskew/internal/hadoop/partition"
	"unskew/internal/hadoop/task"
	"unskew/internal/inspect/chart"
	"unskew/internal/read/record"
	"unskew/internal/run/plan"
	"unskew/internal/salt"
	"unskew/internal/stage"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
	"unskew/local"
)

// A Driver runs a job as Streaming jobs.
type Driver struct {
	*Job
	Options plan.Options
	Runner  Runner

	request *plan.Request
	tally   record.Tally
}

// A Runner runs Streaming jobs.
type Runner interface {
	site() plan.Site
	// check fails if a program cannot run in a task.
	check(program string) error
	run(ctx context.Context, d *Driver, job plan.Job) (JobStats, error)
}

// DryRun prints the commands that Run stands for, and changes nothing.
func (d *Driver) DryRun(ctx context.Context) error {
	if d.Overwrite {
		if err := files.CheckReplaceable(d.Dir); err != nil {
			return err
		}
	}
	if err := d.prepare(ctx); err != nil {
		return err
	}
	p, err := d.plan(ctx)
	if err != nil {
		return err
	}
	for _, reason := range p.Reasons {
		d.Notef("%s", reason)
	}
	if last := p.Jobs[len(p.Jobs)-1]; last.Optional {
		d.Notef("a run skips %s if the parts before it are small", last.Name)
	}
	if d.Reading.Spec.SkipBad > 0 {
		d.Notef("a run holds the whole job to --skip-bad; these commands hold each task to it")
	}
	script, err := p.Script(d.request)
	if err != nil {
		return err
	}
	_, err = io.WriteString(d.Progress.Before(d.Stdout), script)
	return err
}

// Run makes the rows, and leaves nothing else behind.
func (d *Driver) Run(ctx context.Context) (record.Tally, error) {
	err := d.deliver(func() error {
		if err := d.prepare(ctx); err != nil {
			return err
		}
		scratch := d.request.Scratch
		if err := files.MkdirPrivate(scratch); err != nil {
			return fmt.Errorf("cannot make a directory for temporary files: %w", err)
		}
		defer func() {
			if err := files.RemoveAll(scratch); err != nil {
				d.Notef("temporary files are left: %v", err)
			}
		}()
		p, err := d.setUp(ctx)
		if err == nil {
			err = d.runJobs(ctx, p)
		}
		if err == nil && d.Options.Own == nil {
			err = d.writeManifest(manifest.QueryOf(d.Query))
		}
		return d.withUsersNames(err)
	})
	return d.tally, err
}

func (d *Driver) prepare(ctx context.Context) error {
	workDir, err := os.Getwd()
	if err != nil {
		return err
	}
	r := &plan.Request{Options: d.Options, Site: d.Runner.site(), Reading: d.Reading, Query: d.Query, Result: d.Result, Overwrite: d.Overwrite}
	if d.Dir != "" {
		r.Dir = plan.Absolute(d.Dir, workDir)
	}
	r.Scratch = plan.Absolute(r.Scratch, workDir)
	descriptions, err := d.describe(ctx)
	if err != nil {
		return err
	}
	r.Place(d.Inputs, descriptions, workDir)
	if d.request = r; r.Own != nil {
		return nil
	}
	return tryReading(ctx, d.Reading, d.Inputs)
}

func (d *Driver) plan(ctx context.Context) (*plan.Plan, error) {
	d.Progress.Show(func() string { return "planning the splits" })
	p, err := plan.New(d.request, probe{ctx, d.request})
	if err != nil {
		return nil, err
	}
	for _, job := range p.Jobs {
		for _, file := range job.Needs {
			if slices.Contains(plan.Programs, file.Name) {
				err = cmp.Or(err, d.Runner.check(file.Path))
			}
		}
	}
	return p, err
}

// setUp fills the scratch directory, and returns the plan.
func (d *Driver) setUp(ctx context.Context) (*plan.Plan, error) {
	r := d.request
	for _, dir := range r.Dirs() {
		if err := files.MkdirAll(dir); err != nil {
			return nil, err
		}
	}
	// The plan needs the size of each stream, but is checked before any long upload.
	copied := d.Progress.ShowBytes("copied", -1)
	for i := range r.Inputs {
		if in := &r.Inputs[i]; in.Source.Size < 0 {
			if err := copyTo(ctx, in, copied); err != nil {
				return nil, err
			}
			if err := d.describeCopy(ctx, in); err != nil {
				return nil, err
			}
		}
	}
	p, err := d.plan(ctx)
	if err != nil {
		return nil, err
	}
	c := newCopier(ctx, d.Progress.ShowBytes("uploaded", -1))
	for _, in := range r.Inputs {
		if in.IsCopy && in.Source.Size >= 0 {
			c.file(in)
		}
	}
	for _, upload := range p.Uploads {
		err = cmp.Or(err, c.upload(upload))
	}
	if p.Ranges != "" && err == nil {
		err = files.WriteFile(r.RangesPath(), func(w io.Writer) error {
			_, err := io.WriteString(w, p.Ranges)
			return err
		})
	}
	return p, cmp.Or(c.wait(), err)
}

func (d *Driver) runJobs(ctx context.Context, p *plan.Plan) (err error) {
	ending, last := p.Ending, *d.Job
	for i, job := range p.Jobs {
		if job.Optional && files.TotalSize(last.Inputs) <= plan.Modest/4 {
			ending = plan.MergeSalted
			break
		}
		if i > 0 {
			if err := KeepBOM(ctx, last.Inputs); err != nil {
				return err
			}
		}
		if job.Output == d.request.Dir { // which is claimed, and gets _SUCCESS only after the checks
			job.Output = d.out.JobDir()
		}
		if err := d.runJob(ctx, job); err != nil {
			return err
		}
		if i == 0 && p.Ranges == "" {
			if err := CheckUnchanged(d.request.ReadInPlace()); err != nil {
				return err
			}
		}
		if last.Inputs, err = files.Parts(job.Output); err != nil {
			return err
		}
	}
	switch ending {
	case plan.Gather:
		return last.collect(ctx)
	case plan.InPlace:
		if slices.ContainsFunc(last.Inputs, isCompressed) && !d.Options.WantsCompression() {
			return cmp.Or(last.collect(ctx), files.RemoveAll(d.out.JobDir()))
		}
		return d.out.Adopt(d.out.JobDir())
	}
	_, err = last.merge(ctx, stage.Reducer{Desalt: ending == plan.MergeSalted})
	return err
}

// CheckUnchanged fails if one of the files that another program has read is no
// longer the one that was listed.
func CheckUnchanged(inputs []files.File) error {
	for _, file := range inputs {
		if err := file.CheckUnchanged(); err != nil {
			return err
		}
	}
	return nil
}

func (d *Driver) runJob(ctx context.Context, job plan.Job) error {
	d.Progress.Show(func() string { return "running " + job.Name })
	result, err := d.Runner.run(ctx, d, job)
	if err != nil {
		return err
	}
	switch framework := result.Counters[local.FrameworkGroup]; job.Reducers {
	case 0:
		result.ReducerRecords = []int64{}
	case 1:
		result.ReducerRecords = []int64{framework[reduceInputRecords]}
	}
	d.ran = append(d.ran, result)
	if counted := result.Counters[task.Group]; d.Options.Own == nil {
		d.tally.Add(record.Tally{Records: counted[task.Records], Blank: counted[task.BlankLines], Bad: counted[task.BadRecords]})
	} else if len(d.ran) == 1 {
		d.tally.Records = result.Counters[local.FrameworkGroup][mapInputRecords]
	}
	if d.tally.Bad > d.Reading.Spec.SkipBad {
		return fmt.Errorf("more bad records than --skip-bad %d allows: the tasks met %d in all; raise it, or drop it to be shown one",
			d.Reading.Spec.SkipBad, d.tally.Bad)
	}
	if len(result.ReducerRecords) > 1 {
		d.Notef("%s: %s", job.Name, describeLoads(result.ReducerRecords))
	}
	return nil
}

func describeLoads(loads []int64) string {
	const mostListed = 12
	if most := slices.Max(loads); most < salt.MinLines { // too few for their ratio to matter
		return fmt.Sprintf("the busiest of %d reducers had only %d line(s)", len(loads), most)
	}
	text := fmt.Sprintf("the busiest of %d reducers had %.2f times the mean", len(loads), partition.Imbalance(loads))
	if len(loads) > mostListed {
		return fmt.Sprintf("%s (from %s to %s lines)", text, chart.Number(slices.Min(loads)), chart.Number(slices.Max(loads)))
	}
	return fmt.Sprintf("%s (lines: %s)", text, strings.Trim(fmt.Sprint(loads), "[]"))
}

// withUsersNames replaces, in a message, the names that tasks have for the inputs.
func (d *Driver) withUsersNames(err error) error {
	if err == nil {
		return nil
	}
	var pairs []string
	inputs := slices.SortedFunc(slices.Values(d.request.Inputs), func(a, b plan.Input) int { return len(b.Path) - len(a.Path) })
	for _, in := range inputs {
		name := in.Source.Path
		if name == files.Stdin {
			name = "stdin"
		}
		pairs = append(pairs, "file:"+in.Path, name, in.Path, name)
	}
	if text := strings.NewReplacer(pairs...).Replace(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}
