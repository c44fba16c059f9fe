package analyze

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/property"
	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/run/plan"
	"unskew/internal/storage/files"
	"unskew/local"
)

// As in Streaming, a key runs up to the first tab, or is the whole line.
var (
	mappedQuery  = job.Query{Keys: []job.Field{"1"}}
	mappedSpec   = &record.Spec{Source: job.Source{Format: job.TSV, KeepBlank: true}, Columns: mappedQuery.Uses()}
	mappedLayout = &layout.Layout{Format: job.TSV, Dialect: lines.Dialect{Separator: '\t'}, Columns: []int{0}}
)

// countMapped runs the mapper as a map-only job, and counts the keys of its output.
func (c *counter) countMapped(ctx context.Context, opt Options) (record.Tally, *Sample, error) {
	own, err := plan.NewOwn(job.Programs{Mapper: c.run.Programs.Mapper, Files: c.run.Programs.Files})
	if err != nil {
		return record.Tally{}, nil, err
	}
	dir, err := os.MkdirTemp("", "unskew-analyze-")
	if err != nil {
		return record.Tally{}, nil, fmt.Errorf("no place for the mapper's output: %w; set TMPDIR to a directory with room", err)
	}
	defer os.RemoveAll(dir)
	c.reading.Spec, c.query = mappedSpec, mappedQuery
	inputs, sample, err := c.mapperInputs(ctx, filepath.Join(dir, "input"), opt.Sample)
	if err != nil {
		return record.Tally{}, nil, err
	}
	if len(inputs) == 0 {
		return record.Tally{}, nil, nil
	}
	job := local.Job{
		Output: filepath.Join(dir, "output"), Mapper: argv.Join(own.Mapper), Reducer: "NONE",
		Env:         []string{property.Variable("mapreduce.job.reduces") + "=" + strconv.Itoa(c.reducers)},
		Properties:  map[string]string{"mapreduce.map.maxattempts": "1"},
		Parallelism: c.input.Reading.Threads, Log: opt.Log,
	}
	for _, file := range inputs {
		job.Inputs = append(job.Inputs, literal(file.Path))
	}
	for _, file := range own.Files {
		job.Files = append(job.Files, plan.FileURI(file.Path, file.Name))
	}
	c.run.Progress.Show(func() string { return "running the mapper" })
	if _, err := local.Run(ctx, job); err != nil {
		return record.Tally{}, nil, err
	}
	parts, err := files.List([]string{job.Output})
	if err != nil {
		return record.Tally{}, nil, err
	}
	var splits []input.Split
	for _, part := range parts {
		splits = append(splits, input.Split{File: part, End: part.Size, Layout: mappedLayout})
	}
	tally, err := c.countSplits(ctx, parts, splits)
	return tally, sample, err
}

// literal turns a path into a pattern of Hadoop's that matches nothing else.
func literal(path string) string {
	depth := 1 + strings.Count(path, "}") // a comma outside braces, even escaped ones, parts paths
	comma := strings.Repeat("{", depth) + `\,` + strings.Repeat("}", depth)
	return strings.ReplaceAll(files.Pattern(path), ",", comma)
}

// mapperInputs returns the job's inputs or, since Hadoop cannot sample, read a
// stream or tell a codec by its magic number, a new file with their lines.
func (c *counter) mapperInputs(ctx context.Context, name string, budget int64) (_ []files.File, sample *Sample, err error) {
	if budget == 0 {
		budget = math.MaxInt64 / 2
	}
	descriptions, err := (&input.Reading{}).Describe(ctx, c.input.Files)
	if err != nil {
		return nil, nil, err
	}
	misread := false
	for i, file := range c.input.Files {
		misread = misread || !descriptions[i].HadoopDecodes(file.Path)
	}
	if !misread && !needsSample(c.input.Files, budget) {
		return c.input.Files, nil, nil
	}
	reading := c.reading
	reading.Threads = 1
	err = files.WriteFile(name, func(w io.Writer) (err error) {
		_, sample, err = readSample(ctx, reading, c.input.Files, budget, func(_ int, _ *layout.Layout, block *lines.Block) (record.Tally, error) {
			_, err := w.Write(block.Data)
			return record.Tally{}, err
		})
		return err
	})
	return []files.File{{Path: name}}, sample, err
}
