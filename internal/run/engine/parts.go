package engine

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"io"
	"strings"

	"unskew/internal/read/input"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/stage"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
)

// Salts is what the user says of the keys of partials.
type Salts int

// With SaltsUnknown, a key that may have a salt is refused.
const (
	SaltsUnknown Salts = iota
	Salted
	Unsalted
)

// Merge turns job's inputs, which are lines of partials, into its rows. The
// tally counts each line as a record.
func Merge(ctx context.Context, job *Job, salts Salts) (record.Tally, error) {
	sources, query, err := manifest.Find(job.Inputs)
	if err == nil {
		err = sources.CheckSalts(job.Inputs, salts == Salted)
	}
	if err != nil {
		return record.Tally{}, err
	}
	if job.Result.Names == nil {
		job.Result.Names = query.Names
	}
	query.Names = job.Result.Names
	var report stage.ReduceReport
	err = job.deliver(func() (err error) {
		reducer := stage.Reducer{Desalt: salts == Salted, DoubtSalts: salts == SaltsUnknown, Sources: sources}
		if report, err = job.merge(ctx, reducer); err != nil {
			return err
		}
		if report.Lines > 0 {
			query.SetShape(report.Shape)
		}
		return job.writeManifest(query)
	})
	return record.Tally{Lines: report.Lines, Records: report.Lines}, err
}

// merge completes reducer with the job's own settings, and runs it.
func (j *Job) merge(ctx context.Context, reducer stage.Reducer) (report stage.ReduceReport, err error) {
	splits, err := j.Splits(ctx, nil)
	if err != nil {
		return report, err
	}
	reducer.Reading = input.Reading{Threads: j.Reading.Threads, Progress: j.Progress.ShowBytes("merged", files.TotalSize(j.Inputs))}
	reducer.Memory, reducer.Final = j.Memory, &j.Result
	err = j.writePart(files.FirstPart, func(w io.Writer) (err error) {
		report, err = reducer.Run(ctx, splits, w)
		return err
	})
	return report, err
}

// Publish moves the files that a finished job has written to dir into job's Dir.
func Publish(job *Job, dir string) error {
	return job.deliver(func() error { return job.out.Adopt(dir) })
}

// Collect delivers job's inputs, which are part files, uncompressed: to Dir one
// by one, and to Stdout in the order of their keys.
func Collect(ctx context.Context, job *Job) error {
	return job.deliver(func() error { return job.collect(ctx) })
}

func (j *Job) collect(ctx context.Context) error {
	if j.Dir == "" {
		return j.writePart("", func(w io.Writer) error { return interleave(j.Inputs, w) })
	}
	for _, part := range j.Inputs {
		if err := j.writePart(plainName(part), func(w io.Writer) error { return copyPart(ctx, w, part) }); err != nil {
			return err
		}
	}
	return nil
}

// interleave merges parts by key. Each part's own order stays, whatever it is.
func interleave(parts []files.File, w io.Writer) error {
	var open cursors
	for _, part := range parts {
		if part.Size == 0 {
			continue
		}
		source, err := openPart(part)
		if err != nil {
			return err
		}
		defer source.Close()
		c := &cursor{Scanner: bufio.NewScanner(source)}
		if c.Buffer(make([]byte, min(part.Size+1, 128<<10)), 1<<30); c.next() {
			heap.Push(&open, c)
		} else if c.Err() != nil {
			return c.Err()
		}
	}
	out := bufio.NewWriterSize(w, 256<<10)
	for len(open) > 0 {
		c := open[0]
		if _, err := out.Write(append(append(out.AvailableBuffer(), c.Bytes()...), '\n')); err != nil {
			return err
		}
		if c.next() {
			heap.Fix(&open, 0)
		} else if heap.Pop(&open); c.Err() != nil {
			return c.Err()
		}
	}
	return out.Flush()
}

type cursor struct {
	*bufio.Scanner
	key []byte
}

func (c *cursor) next() bool {
	more := c.Scan()
	c.key, _, _ = bytes.Cut(c.Bytes(), []byte{'\t'})
	return more
}

type cursors []*cursor

func (h cursors) Len() int           { return len(h) }
func (h cursors) Less(i, j int) bool { return bytes.Compare(h[i].key, h[j].key) < 0 }
func (h cursors) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)        { *h = append(*h, c.(*cursor)) }
func (h *cursors) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }

// KeepBOM prepares part files for another job. Hadoop drops a byte order mark at
// the start of a file, so a part whose first key starts with those bytes is
// given one to drop.
func KeepBOM(ctx context.Context, parts []files.File) error {
	for _, part := range parts {
		head, err := firstBytes(part, len(lines.BOM))
		if err == nil && head == lines.BOM {
			err = files.WriteFile(strings.TrimSuffix(part.Path, codec.Suffix(part.Path))+"-bom", func(w io.Writer) error {
				_, err := io.WriteString(w, lines.BOM)
				return cmp.Or(err, copyPart(ctx, w, part))
			})
			if err == nil {
				err = files.RemoveAll(part.Path)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
