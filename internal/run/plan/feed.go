package plan

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/storage/files"
	"unskew/internal/storage/hive"
)

// A Probe looks into the inputs, for the plans that depend on their content.
type Probe interface {
	// Cut returns exact splits of the files that tasks read.
	Cut(source *Source, size int64) ([]input.Split, error)
	// FindFields reports whether some JSON record has each of the job's fields.
	// It fails if it has read all the records, and one field is in none.
	FindFields(source *Source) (bool, error)
}

const maxTasks = 100_000

// planInput gives the first job its input, and our mapper for that. It returns
// the content of the file of ranges, if the job reads one.
func (p *Plan) planInput(first *Job, probe Probe) (ranges string, err error) {
	if err := p.checkSplitSize(); err != nil {
		return "", err
	}
	if p.Own != nil {
		p.planLines(first)
		p.shipNames(first)
		return "", nil
	}
	if err := p.findFields(probe); err != nil {
		return "", err
	}
	reason := p.whyRanges()
	if reason == "" {
		p.planLines(first)
		first.Mapper = p.saltmapper()
		return "", nil
	}
	p.because("mappers read their own byte ranges, since " + reason)
	first.Mapper = append([]string{Unskew, MapRanges}, p.Args(job.QueryFlags)...)
	return p.planRanges(first, probe, job.Left)
}

func (r *Request) checkSplitSize() error {
	if r.SplitSize > 0 && r.size()/r.SplitSize > maxTasks {
		return fmt.Errorf("--split-size would make more than the limit of %d tasks; give at least %d", maxTasks, ceilDiv(r.size(), maxTasks))
	}
	return nil
}

func (r *Request) findFields(probe Probe) (err error) {
	for _, source := range r.Placed {
		if source.Reading.FieldsFound, err = probe.FindFields(source); err != nil {
			return err
		}
	}
	return nil
}

// planRanges gives each mapper ranges of one of some sources. The only source of a job that is no join is its left.
func (r *Request) planRanges(first *Job, probe Probe, sides ...job.Side) (string, error) {
	least := int64(512 << 20)
	if r.Joining != nil { // which takes several times as long as counting
		least = 64 << 20
	}
	var total int64
	for _, side := range sides {
		total += r.Placed[side].size()
	}
	size := r.splitSize(total, least, 4<<30)
	var tasks []Ranges
	for _, side := range sides {
		source := r.Placed[side]
		splits, err := probe.Cut(source, size)
		if err != nil {
			return "", err
		}
		for _, share := range pack(splits, size) {
			tasks = append(tasks, Ranges{Side: side, Flags: r.Sources[side].Values(), FieldsFound: source.Reading.FieldsFound, Splits: share})
		}
	}
	first.Inputs, first.Maps = []string{files.Pattern(r.rangesPath())}, len(tasks)
	return encodeRanges(tasks...), nil
}

func (s Site) rangesPath() string { return files.Join(s.Scratch, "ranges") }

// planLines has Hadoop's line reader feed the mappers.
func (r *Request) planLines(job *Job) {
	var stored, listed int64
	for _, in := range r.Inputs() {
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
	size := r.splitSize(r.size(), 128<<20, 512<<20)
	job.set("mapreduce.input.fileinputformat.split.minsize", size)
	job.set("mapreduce.job.maps", min(max(ceilDiv(stored, size), 1), math.MaxInt32))
}

// splitSize fills the slots with whole waves of tasks. On a cluster these are
// from least to most bytes, as each must repay the start of a JVM.
func (r *Request) splitSize(total, least, most int64) int64 {
	if r.SplitSize > 0 {
		return r.SplitSize
	}
	if r.Cluster == nil {
		least = 64 << 20
	}
	slots := int64(r.Slots)
	return max(ceilDiv(total, slots*max(ceilDiv(total, slots*most), 1)), least)
}

// More than manyFiles, of less than smallFile on average, are not worth a task each.
const (
	manyFiles = 16
	smallFile = 32 << 20
)

// whyRanges returns the reason to hand the mappers ranges, or "" if there is none.
func (r *Request) whyRanges() string {
	inputs := r.Inputs()
	some := func(is func(*Input) bool) bool { return slices.ContainsFunc(inputs, is) }
	switch {
	case len(inputs) == 0:
		return "there is no input"
	case some(func(in *Input) bool { return in.Layout == nil }):
		return "a stream's format is not known before it is read"
	case some((*Input).IsParquet):
		return "Parquet is read by row groups"
	case some(r.needsDirectories):
		return "directories give some of the fields"
	case some(func(in *Input) bool { return in.Layout.Quoted }):
		return "CSV may have a header and quoted line breaks"
	case some(func(in *Input) bool { return in.Layout.Above > 0 || in.Layout.Names != nil || in.Layout.Literal != nil }):
		return "later splits cannot see a header"
	case some(func(in *Input) bool { return in.Size > 0 && !in.Layout.ReadsLike(r.commonLayout()) }):
		return "the files differ in format"
	case some(func(in *Input) bool { return in.UTF16 }):
		return "Hadoop cannot cut UTF-16 into lines"
	case some(func(in *Input) bool { return !in.HadoopDecodes(in.Path) || in.Codec != "" && in.Codec != ".gz" }):
		return "Hadoop may miss or lack the codec, or take a cut-off file for whole"
	case some(func(in *Input) bool { return !r.canName(in.Path) }):
		return "-input cannot name one of the files"
	case some(func(in *Input) bool { return in.Unclosed }):
		return "Hadoop's splits leave out the end of a file that is still being written"
	case len(inputs) > max(2*r.Slots, manyFiles) && r.size()/int64(len(inputs)) < smallFile:
		return "one task can then read many small files"
	case r.Cluster != nil && !some(r.hasLocality):
		return "that is faster and costs no locality here"
	}
	return ""
}

// needsDirectories reports whether a field has the name of a directory, in the path that the
// user gave or in the one that Hadoop would give a mapper.
func (r *Request) needsDirectories(in *Input) bool {
	either := layout.Layout{Literal: in.Layout.Literal, Partition: (in.Partition + hive.Of(in.Path)).Columns()}
	return either.Partition != nil && len(either.Given(r.Placed[0].Reading.Spec)) > 0
}

// commonLayout returns the layout of the first file that is not empty.
func (r *Request) commonLayout() *layout.Layout {
	inputs := r.Placed[0].Inputs
	return inputs[max(0, slices.IndexFunc(inputs, func(in *Input) bool { return in.Size > 0 }))].Layout
}

// hasLocality reports whether some nodes are closer to a file than others, in a way worth keeping.
func (r *Request) hasLocality(in *Input) bool {
	return !in.IsCopy && (r.Cluster.DataNodes == 0 || in.Replication < r.Cluster.DataNodes)
}

// saltmapper returns the command for lines on standard input. It sees only its
// split, so it is told what the driver has found.
func (r *Request) saltmapper() []string {
	source, found := r.Sources[0], *r.commonLayout()
	var hints []string
	switch {
	case source.Format != "":
	case found.Format != job.TSV:
		source.Format = found.Format
	default:
		found.Body, found.Partition = 0, nil // Hadoop drops the byte order mark
		text, _ := json.Marshal(found)       // Strings and numbers cannot fail.
		hints = []string{"--layout", string(text)}
	}
	if r.Placed[0].Reading.FieldsFound {
		hints = append(hints, "--fields-found")
	}
	return slices.Concat([]string{Saltmapper}, r.Args(job.QueryFlags), source.Values().Args(), hints)
}
