package plan

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"unskew/internal/codec"
	"unskew/internal/command"
	"unskew/internal/files"
	"unskew/internal/input"
	"unskew/internal/record"
)

// An Input is a user's file and the file that tasks read for it.
type Input struct {
	Source files.File
	files.File
	IsCopy bool
}

// A Probe looks into the inputs, for the plans that depend on their content.
type Probe interface {
	// Cut returns exact splits of the files that tasks read.
	Cut(size int64) ([]input.Split, error)
	// HasUTF16 reports whether an input may be UTF-16.
	HasUTF16() (bool, error)
}

// Place sets r.Inputs, with a copy in Scratch for each file that tasks cannot
// read where it is. Local paths start from workDir.
func (r *Request) Place(sources []files.File, workDir string) {
	for i, source := range sources {
		in := Input{Source: source, File: source}
		if files.IsLocal(in.Path) {
			in.Path = Absolute(in.Path, workDir)
			// These names mean something else in another process.
			in.IsCopy = r.Cluster != nil || strings.HasPrefix(in.Path, "/dev/std") ||
				strings.HasPrefix(in.Path, "/dev/fd/") || strings.HasPrefix(in.Path, "/proc/self/")
		}
		suffix := codec.Suffix(in.Path)
		// A user's own mapper cannot be given ranges in place of a name that Hadoop misreads.
		misread := !r.canName(in.Path) || suffix != strings.ToLower(suffix)
		if in.IsCopy = in.IsCopy || in.Size < 0 || r.Own != nil && misread; in.IsCopy {
			extension := path.Ext(strings.TrimSuffix(in.Path, suffix))
			if r.Own != nil || (&record.Spec{}).FormatOf(extension) == record.Text {
				extension = ""
			}
			in.Identity = files.Identity{}
			in.Path = files.Join(r.Scratch, inputsDir, fmt.Sprintf("%07d%s", i, strings.ToLower(extension+suffix)))
		}
		r.Inputs = append(r.Inputs, in)
	}
}

// Absolute returns a name that means the same in any working directory.
func Absolute(name, workDir string) string {
	if !files.IsLocal(name) {
		return name
	}
	if name = files.Parse(name).Path; path.IsAbs(name) {
		return name
	}
	return files.Join(workDir, name)
}

// canName reports whether -input and -output can be trusted with a path.
func (r *Request) canName(name string) bool {
	name = files.Parse(name).Path
	return !files.File{Path: name}.Hidden() && !strings.ContainsAny(name, ",{}") &&
		(r.Cluster == nil || isPrintable(name) && !strings.ContainsAny(name, `:\`))
}

// weight is a file's likely size as text.
func weight(path string, stored int64) int64 {
	if codec.Suffix(path) != "" {
		stored *= 4
	}
	return max(stored, 0)
}

func (r *Request) size() (total int64) {
	for _, in := range r.Inputs {
		total += weight(in.Path, in.Size)
	}
	return total
}

const maxTasks = 100_000

// planInput gives the first job its input, and reports whether that is ranges.
func (r *Request) planInput(p *Plan, job *Job, probe Probe) (ranges bool, err error) {
	if r.SplitSize > 0 && r.size()/r.SplitSize > maxTasks {
		return false, fmt.Errorf("--split-size would make more than the limit of %d tasks; give at least %d", maxTasks, ceilDiv(r.size(), maxTasks))
	}
	reason := ""
	if r.Own == nil {
		if reason, err = r.whyRanges(probe); err != nil {
			return false, err
		}
	}
	if reason == "" {
		r.planLines(job)
		return false, nil
	}
	p.because("mappers read their own byte ranges, since " + reason)
	size := r.splitSize(512<<20, 4<<30)
	splits, err := probe.Cut(size)
	if err != nil {
		return false, err
	}
	tasks := pack(splits, size)
	job.Inputs, job.Maps = []string{files.Pattern(r.RangesPath())}, len(tasks)
	p.Ranges, err = encodeRanges(tasks)
	return true, err
}

// RangesPath is where Plan.Ranges goes.
func (s Site) RangesPath() string { return files.Join(s.Scratch, "ranges") }

// planLines has Hadoop's line reader feed the mappers.
func (r *Request) planLines(job *Job) {
	var stored, listed int64
	for _, in := range r.Inputs {
		job.Inputs = append(job.Inputs, files.Pattern(in.Path))
		stored, listed = stored+max(in.Size, 0), listed+int64(len(in.Path))
	}
	if len(job.Inputs) == 0 {
		job.Inputs = []string{files.Pattern(files.Join(r.Scratch, inputsDir))}
	}
	if listed > 32<<10 { // the list is in each task's environment, where Linux takes 128 KiB
		job.set("stream.jobconf.truncate.limit", 32<<10)
	}
	// FileInputFormat takes the larger of the minimum and the input over the maps.
	size := r.splitSize(128<<20, 512<<20)
	job.set("mapreduce.input.fileinputformat.split.minsize", size)
	job.set("mapreduce.job.maps", min(max(ceilDiv(stored, size), 1), math.MaxInt32))
}

// splitSize fills the slots with whole waves of tasks. On a cluster these are
// from least to most bytes, as each must repay the start of a JVM.
func (r *Request) splitSize(least, most int64) int64 {
	if r.SplitSize > 0 {
		return r.SplitSize
	}
	if r.Cluster == nil {
		least = 64 << 20
	}
	slots := int64(r.Slots)
	return max(ceilDiv(r.size(), slots*max(ceilDiv(r.size(), slots*most), 1)), least)
}

// whyRanges returns the reason to hand the mappers ranges, or "" if there is none.
func (r *Request) whyRanges(probe Probe) (string, error) {
	spec := r.Reading.Spec
	_, named := spec.Named()
	some := func(is func(Input) bool) bool { return slices.ContainsFunc(r.Inputs, is) }
	switch {
	case len(r.Inputs) == 0:
		return "there is no input", nil
	case some(func(in Input) bool { return r.format(in) == record.CSV }):
		return "CSV may have a header and quoted line breaks", nil
	case some(func(in Input) bool { return r.format(in) != r.format(r.Inputs[0]) }):
		return "the files differ in format", nil
	case r.format(r.Inputs[0]) != record.JSONL && (spec.Header == record.HasHeader || named):
		return "later splits cannot see a header", nil
	case some(func(in Input) bool { return !slices.Contains([]string{"", ".gz"}, codec.Suffix(in.Path)) }):
		return "Hadoop may lack the codec, or take a cut-off file for whole", nil
	case some(func(in Input) bool { return !r.canName(in.Path) }):
		return "-input cannot name one of the files", nil
	case len(r.Inputs) > max(2*r.Slots, 16) && r.size()/int64(len(r.Inputs)) < 32<<20:
		return "one task can then read many small files", nil
	case r.Cluster != nil && !some(r.hasHome):
		return "that is faster and costs no locality here", nil
	}
	if found, err := probe.HasUTF16(); found || err != nil {
		return "Hadoop cannot cut UTF-16 into lines", err
	}
	return "", nil
}

// hasHome reports whether some nodes are closer to a file than others, in a way worth keeping.
func (r *Request) hasHome(in Input) bool {
	return !in.IsCopy && (r.Cluster.DataNodes == 0 || in.Replication < r.Cluster.DataNodes)
}

func (r *Request) format(in Input) record.Format {
	return r.Reading.Spec.FormatOf(strings.TrimSuffix(in.Path, codec.Suffix(in.Path)))
}

// mapperArgs returns the flags that say how to read records. A mapper on
// standard input sees no file name, so it is told the format.
func (r *Request) mapperArgs(ranges bool) []string {
	reading, spec := r.Reading, *r.Reading.Spec
	if !ranges && r.format(r.Inputs[0]) != record.Text {
		spec.Format, reading.Spec = r.format(r.Inputs[0]), &spec
	}
	return command.ReadingArgs(reading)
}
