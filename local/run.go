package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"unskew/internal/hadoop/program"
	"unskew/internal/memory/sorter"
	"unskew/internal/message"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

// Run runs a job to its end. If ctx ends first, it kills the tasks and returns
// the context's cause. A task that fails in all its attempts is a *TaskError,
// and a wrong input or output path an *InputOutputError.
func Run(ctx context.Context, job Job) (*Result, error) {
	p, err := newPlan(job)
	if err != nil {
		return nil, err
	}
	r := &runner{
		plan: p, log: job.Log, verbose: job.Verbose, showProgress: job.Progress,
		id:   fmt.Sprintf("%d_%04d", started.UnixMilli(), jobs.Add(1)),
		user: Counters{}, builtIn: Counters{},
	}
	if err := r.makeDirs(); err != nil {
		return nil, err
	}
	defer os.RemoveAll(r.dir)
	if err := program.Localize(p.shipped, r.cacheDir()); err != nil {
		return nil, err
	}
	// The input is listed before the output exists, which may lie inside it.
	splits, err := r.findSplits(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), error(&InputOutputError{err}))
	}
	out, err := files.NewOutput(p.output.dir)
	if err != nil {
		return nil, &InputOutputError{err}
	}
	defer out.Abort()

	result, err := r.runTasks(ctx, splits)
	err = cmp.Or(context.Cause(ctx), err)
	if err != nil {
		return nil, err
	}
	if err := out.Commit(); err != nil {
		return nil, err
	}
	if !p.output.markSuccess {
		err = files.RemoveAll(files.Join(p.output.dir, "_SUCCESS"))
	}
	return result, err
}

// Job ids are made as a ResourceManager makes them: its start time and a count.
var (
	started = time.Now()
	jobs    atomic.Int64
)

// A runner is a job in progress.
type runner struct {
	*plan
	id  string
	dir string // private, and removed at the end

	log       io.Writer
	verbose   bool
	logMu     sync.Mutex
	malformed sync.Once // warns of a bad reporter line

	mu            sync.Mutex
	user, builtIn Counters
	done          Progress
	showProgress  func(Progress)
}

// A task maps a split or reduces runs.
type task struct {
	id    string
	index int
	split *split
	runs  []sorter.Run

	// From the attempt that succeeded.
	output  []partitionRun
	records int64
}

func (t *task) phase() string {
	if t.split != nil {
		return "map"
	}
	return "reduce"
}

func (r *runner) logf(format string, args ...any) {
	if r.log != nil {
		r.logMu.Lock()
		defer r.logMu.Unlock()
		fmt.Fprintln(r.log, message.Escape(fmt.Sprintf(format, args...)))
	}
}

func (r *runner) cacheDir() string  { return filepath.Join(r.dir, "files") }
func (r *runner) sharedDir() string { return filepath.Join(r.dir, "work") }

func (r *runner) makeDirs() error {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		r.dir, err = os.MkdirTemp(parent, "unskew-job-")
	}
	if err == nil {
		err = cmp.Or(os.Mkdir(r.cacheDir(), 0o700), os.Mkdir(r.sharedDir(), 0o700))
		if err != nil {
			os.RemoveAll(r.dir)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot make the tasks' directory: %w; set TMPDIR to a directory with room", err)
	}
	return nil
}

// findSplits also sets the properties that Hadoop's client sets at submission.
func (r *runner) findSplits(ctx context.Context) ([]split, error) {
	listed, err := r.input.list()
	if err != nil {
		return nil, err
	}
	for _, file := range listed {
		if suffix := codec.Suffix(file.Path); suffix != "" && !isCompressed(file) {
			r.logf("%s is read as it is stored, since Hadoop 3.2 decompresses only %s", file.Path, strings.ToLower(suffix))
		}
	}
	splits, err := r.input.splits(ctx, listed)
	var inputs []string
	for _, pattern := range r.input.patterns {
		inputs = append(inputs, program.URI(pattern))
	}
	// Unlike Hadoop, leave out a list that is too long for the environment.
	if list := strings.Join(inputs, ","); len(list) < 32<<10 {
		r.props.set("mapreduce.input.fileinputformat.inputdir", list)
	}
	r.props.set("mapreduce.output.fileoutputformat.outputdir", program.URI(r.output.dir))
	r.props.set("mapreduce.job.maps", strconv.Itoa(len(splits)))
	return splits, err
}

func (r *runner) runTasks(ctx context.Context, splits []split) (*Result, error) {
	maps := r.newTasks("m", len(splits))
	for i := range maps {
		maps[i].split = &splits[i]
	}
	reduces := r.newTasks("r", r.order.reducers)
	r.done = Progress{MapsTotal: len(maps), ReducesTotal: len(reduces)}
	r.reportProgress()

	// Each task that runs holds a slot, with its share of the memory.
	slots := make(chan *sorter.Space, min(r.parallelism, max(len(maps), len(reduces))))
	for range cap(slots) {
		var space *sorter.Space
		if !r.isMapOnly() {
			share := r.memory / int64(cap(slots))
			options := sorter.Options{
				Size: min(max(share-taskOverhead, share/2), r.sortMemory), Partitions: len(reduces), ShortRuns: r.combiner == nil,
			}
			var err error
			if space, err = sorter.NewSpace(options); err != nil {
				return nil, err
			}
			defer space.Close()
		}
		slots <- space
	}

	if err := r.runAll(ctx, maps, slots, r.mapper.attempts); err != nil {
		return nil, err
	}
	outputs := make([][]partitionRun, len(maps))
	for i := range maps {
		outputs[i] = maps[i].output
	}
	for i, runs := range byPartition(len(reduces), outputs...) {
		reduces[i].runs = runs
	}
	if err := r.runAll(ctx, reduces, slots, r.reducer.attempts); err != nil {
		return nil, err
	}

	result := &Result{Counters: r.builtIn}
	result.Counters.addAll(r.user)
	for _, reduce := range reduces {
		result.ReducerRecords = append(result.ReducerRecords, reduce.records)
	}
	return result, nil
}

func (r *runner) newTasks(kind string, n int) []task {
	tasks := make([]task, n)
	for i := range tasks {
		tasks[i] = task{id: fmt.Sprintf("%s_%s_%06d", r.id, kind, i), index: i}
	}
	return tasks
}

// runAll starts tasks in order, and stops them all at the first that fails.
func (r *runner) runAll(ctx context.Context, tasks []task, slots chan *sorter.Space, attempts int) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(cap(slots), 1))
	for i := 0; i < len(tasks) && groupCtx.Err() == nil; i++ {
		group.Go(func() error {
			space := <-slots
			defer func() { slots <- space }()
			return r.runTask(groupCtx, &tasks[i], space, attempts)
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

func (r *runner) runTask(ctx context.Context, t *task, space *sorter.Space, attempts int) error {
	for n := 1; ctx.Err() == nil; n++ {
		id := fmt.Sprintf("attempt_%s_%d", t.id, n-1)
		a := &attempt{
			runner: r, task: t, space: space, id: id,
			workDir: filepath.Join(r.dir, id), outputDir: r.output.staged(id),
			report: report{counters: Counters{}}, framework: map[string]int64{},
		}
		err := a.run(ctx)
		if err == nil {
			return r.accept(a, n)
		}
		failed, ok := errors.AsType[*TaskError](err)
		if !ok || ctx.Err() != nil {
			return err
		}
		failed.Attempts = n
		if n == attempts {
			return failed
		}
		r.logf("%s; trying again", failed.headline())
	}
	return nil
}

func (r *runner) reportProgress() {
	if r.showProgress != nil {
		r.showProgress(r.done)
	}
}

// accept keeps the output and the counters of the attempt that succeeded.
func (r *runner) accept(a *attempt, attempts int) error {
	a.task.output, a.task.records = a.runs, a.framework[reduceInputRecords]
	r.mu.Lock()
	defer r.mu.Unlock()
	r.builtIn.addAll(Counters{FrameworkGroup: a.framework})
	r.builtIn.add(JobGroup, "Launched "+a.task.phase()+" tasks", int64(attempts))
	if attempts > 1 {
		r.builtIn.add(JobGroup, "Failed "+a.task.phase()+" tasks", int64(attempts-1))
	}
	r.user.addAll(a.report.counters)
	if a.task.split != nil {
		r.done.MapsCompleted++
	} else {
		r.done.ReducesCompleted++
	}
	r.reportProgress()
	return r.limits.check(r.user)
}
