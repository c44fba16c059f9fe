package analyze

import (
	"context"

	"bytes"
	"unskew/internal/hadoop/program"
	"unskew/internal/read/record"
	"unskew/internal/run/plan"
	"unskew/internal/salt/sample"
	"unskew/internal/storage/files"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// countMapped runs the user's mapper, and counts the keys of its output.
func (c *counter) countMapped(ctx context.Context, opt Options) (record.Tally, *sample.Coverage, error) {
	own, err := plan.NewOwn(c.run.Programs)
	if err != nil {
		return record.Tally{}, nil, err
	}
	var shipped []program.File
	for _, file := range own.Files {
		shipped = append(shipped, program.File{Path: file.Path, Name: file.Name})
	}
	workspace, err := sample.NewWorkspace(c.run.Job, shipped, c.reducers)
	if err != nil {
		return record.Tally{}, nil, err
	}
	defer workspace.Close()
	if c.run.Programs.Verbose {
		workspace.Log = func(line string) { c.run.Notef("%s", line) }
	}
	var inputs []sample.File
	var stored []files.File
	for i, in := range c.run.Inputs {
		for _, file := range in.Files {
			inputs, stored = append(inputs, sample.File{File: file, Name: file.Path, Input: i}), append(stored, file)
		}
	}
	size := sample.Size{Bytes: opt.Sample}
	keys := &mappedKeys{counter: c, factor: size.Factor(stored), owed: 0.5}
	c.run.Progress.Show(func() string { return "running the mapper" })
	coverage, err := sample.Mapper{Workspace: workspace, Words: own.Mapper, Threads: c.input.Reading.Threads}.Run(ctx, inputs, size, keys.add)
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
}

func (m *mappedKeys) add(mapped sample.Mapped) error {
	flat, keys := m.batch.Data[:0], m.batch.Keys[:0]
	for i := range mapped.Lines {
		text, _, _ := bytes.Cut(mapped.Line(i), []byte{'\t'})
		start := uint32(len(flat))
		flat = key.Flatten(flat, text)
		for m.owed += mapped.Weight / m.factor; m.owed >= 1; m.owed-- {
			keys = append(keys, scan.Span{Start: start, End: uint32(len(flat))})
		}
	}
	m.batch, m.counted = partial.Batch{Data: scan.Padded(flat), Keys: keys, Cells: ones}, m.counted+int64(len(keys))
	return m.totals.Add(0, &m.batch)
}
