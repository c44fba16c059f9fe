package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"unskew/internal/cli/command"
	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

// An Input is a user's file and the file that tasks read for it.
type Input struct {
	Source files.File
	files.File
	input.Description // with no Layout for a stream that has not been copied yet
	IsCopy            bool
	Decompress        bool // the copy holds the text
}

// A Probe looks into the inputs, for the plans that depend on their content.
type Probe interface {
	// Cut returns exact splits of the files that tasks read.
	Cut(size int64) ([]input.Split, error)
	// FindFields reports whether some JSON record has each of the job's fields.
	// It fails if it has read all the records, and one field is in none.
	FindFields() (bool, error)
}

// Place sets r.Inputs, with a copy in Scratch for each file that tasks cannot
// read where it is. Local paths start from workDir.
func (r *Request) Place(sources []files.File, descriptions []input.Description, workDir string) {
	for i, source := range sources {
		in := Input{Source: source, File: source, Description: descriptions[i]}
		if files.IsLocal(in.Path) {
			in.Path = Absolute(in.Path, workDir)
			// These names mean something else in another process.
			in.IsCopy = r.Cluster != nil || strings.HasPrefix(in.Path, "/dev/std") ||
				strings.HasPrefix(in.Path, "/dev/fd/") || strings.HasPrefix(in.Path, "/proc/self/")
		}
		// A user's own mapper cannot be given ranges in place of a file that Hadoop misreads.
		in.Decompress = r.Own != nil && (in.Size < 0 || !in.HadoopDecodes(in.Path))
		misread := !r.canName(in.Path) || r.Cluster != nil && in.Unclosed
		in.IsCopy = in.IsCopy || in.Size < 0 || in.Decompress || r.Own != nil && misread
		if in.IsCopy {
			in.Path = files.Join(r.Scratch, inputsDir, fmt.Sprintf("%07d%s", i, r.copySuffix(in)))
			in.Identity = files.Identity{}
		}
		r.Inputs = append(r.Inputs, in)
	}
}

// copySuffix keeps, in the name of a copy, what the user's name says about reading it.
func (r *Request) copySuffix(in Input) string {
	format, compression := layout.Suffixes(in.Source.Path)
	switch {
	case in.Decompress:
		return ""
	case r.Own != nil:
		return in.Codec
	}
	return format + cmp.Or(in.Codec, compression)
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
		reason = r.whyRanges()
		if r.Reading.FieldsFound, err = probe.FindFields(); err != nil {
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
func (r *Request) whyRanges() string {
	some := func(is func(Input) bool) bool { return slices.ContainsFunc(r.Inputs, is) }
	switch {
	case len(r.Inputs) == 0:
		return "there is no input"
	case some(func(in Input) bool { return in.Layout == nil }):
		return "a stream's format is not known before it is read"
	case some(func(in Input) bool { return in.Layout.Quoted }):
		return "CSV may have a header and quoted line breaks"
	case some(func(in Input) bool { return in.Layout.Above > 0 || in.Layout.Names != nil }):
		return "later splits cannot see a header"
	case some(func(in Input) bool { return in.Size > 0 && !in.Layout.ReadsLike(r.commonLayout()) }):
		return "the files differ in format"
	case some(func(in Input) bool { return in.UTF16 }):
		return "Hadoop cannot cut UTF-16 into lines"
	case some(func(in Input) bool { return !in.HadoopDecodes(in.Path) || in.Codec != "" && in.Codec != ".gz" }):
		return "Hadoop may miss or lack the codec, or take a cut-off file for whole"
	case some(func(in Input) bool { return !r.canName(in.Path) }):
		return "-input cannot name one of the files"
	case some(func(in Input) bool { return in.Unclosed }):
		return "Hadoop's splits leave out the end of a file that is still being written"
	case len(r.Inputs) > max(2*r.Slots, 16) && r.size()/int64(len(r.Inputs)) < 32<<20:
		return "one task can then read many small files"
	case r.Cluster != nil && !some(r.hasHome):
		return "that is faster and costs no locality here"
	}
	return ""
}

// commonLayout returns the layout of the first file that is not empty.
func (r *Request) commonLayout() *layout.Layout {
	return r.Inputs[max(0, slices.IndexFunc(r.Inputs, func(in Input) bool { return in.Size > 0 }))].Layout
}

// hasHome reports whether some nodes are closer to a file than others, in a way worth keeping.
func (r *Request) hasHome(in Input) bool {
	return !in.IsCopy && (r.Cluster.DataNodes == 0 || in.Replication < r.Cluster.DataNodes)
}

// mapperArgs returns the flags that say how to read records. A mapper on
// standard input sees only its split, so it is told what the driver has found.
func (r *Request) mapperArgs(ranges bool) []string {
	args := command.ReadingArgs(r.Reading.Spec.Source, r.Query)
	if r.Reading.FieldsFound {
		args = append(args, "--fields-found")
	}
	if ranges {
		return args
	}
	layout := *r.commonLayout()
	switch {
	case r.Reading.Spec.Format != "":
		return args
	case layout.Format != job.TSV:
		return append(args, "--format", string(layout.Format))
	}
	layout.Body = 0 // Hadoop drops the byte order mark
	text, _ := json.Marshal(layout)
	return append(args, "--layout", string(text))
}
