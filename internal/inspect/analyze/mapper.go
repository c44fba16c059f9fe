package analyze

import (
	"context"

	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/salt/check"
	"unskew/internal/salt/sample"
	"unskew/internal/storage/files"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// An ownJob is a user's programs, ready to run on this machine.
type ownJob struct {
	*check.Job
	mapper []string
	mapped *spool // nil if there is no reducer to check
}

// newOwnJob copies the programs' files. The caller closes the job.
func newOwnJob(run *engine.Run, reducers int) (*ownJob, error) {
	own, err := plan.NewOwn(run.Programs)
	if err != nil {
		return nil, err
	}
	checker, err := own.Checker(run.Job, reducers)
	if err != nil {
		return nil, err
	}
	j := &ownJob{Job: checker, mapper: plan.Here(own.Mapper)}
	if run.Programs.Verbose {
		j.Workspace.Log = func(line string) { run.Notef("%s", line) }
	}
	if len(j.Reducer) > 0 {
		j.mapped = new(spool)
	}
	return j, nil
}

func (j *ownJob) close() {
	j.Workspace.Close()
	if j.mapped != nil {
		j.mapped.close()
	}
}

// countMapped runs the user's mapper, and counts what picks the reducer of each of its lines.
func (c *counter) countMapped(ctx context.Context, opt Options) (record.Tally, *sample.Coverage, error) {
	var inputs []sample.File
	var stored []files.File
	for i, in := range c.run.Inputs {
		stored = append(stored, in.Files...)
		for _, file := range in.Files {
			inputs = append(inputs, sample.File{File: file, Name: file.Path, Input: i})
		}
	}
	size := sample.Size{Bytes: opt.Sample}
	keys := &mappedKeys{counter: c, factor: size.Factor(stored), owed: 0.5}
	c.run.Progress.Show(func() string { return "running the mapper" })
	mapper := sample.Mapper{Workspace: c.own.Workspace, Words: c.own.mapper, Threads: c.input.Reading.Threads}
	coverage, err := mapper.Run(ctx, inputs, size, keys.add)
	return record.Tally{Records: keys.counted}, coverage, err
}

// mappedKeys counts the keys of a mapper's lines. A line is counted more or less
// than once, so that each count stands for the same number of lines.
type mappedKeys struct {
	*counter
	factor  float64 // that number
	owed    float64 // the part of a count that is carried to the next line
	counted int64
	batch   partial.Batch
	buffer  []byte
}

func (m *mappedKeys) add(mapped sample.Mapped) error {
	rules, flat, keys := m.own.Rules, m.batch.Data[:0], m.batch.Keys[:0]
	for i := range mapped.Lines {
		start := uint32(len(flat))
		flat = key.Flatten(flat, rules.Group(&m.buffer, rules.Parse(mapped.Line(i)).Key))
		for m.owed += mapped.Weight / m.factor; m.owed >= 1; m.owed-- {
			keys = append(keys, scan.Span{Start: start, End: uint32(len(flat))})
		}
	}
	m.batch = partial.Batch{Data: scan.Padded(flat), Keys: keys, Cells: ones}
	m.counted += int64(len(keys))
	if err := m.totals.Add(0, &m.batch); err != nil || m.own.mapped == nil {
		return err
	}
	return m.own.mapped.add(mapped)
}
