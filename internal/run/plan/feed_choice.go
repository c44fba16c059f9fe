package plan

import (
	"fmt"
	"slices"

	"unskew/internal/job"
	"unskew/internal/read/layout"
	"unskew/internal/storage/files"
	"unskew/internal/storage/hive"
)

// More than manyFiles, of less than smallFile on average, are not worth a task each.
const (
	manyFiles = 16
	smallFile = 32 << 20
)

func (r *Request) areManySmall(inputs []*Input) bool {
	return len(inputs) > max(2*r.Slots, manyFiles) && (&Source{Inputs: inputs}).size()/int64(len(inputs)) < smallFile
}

// whyRanges returns the reason to hand the mappers ranges, or "" if Hadoop is to feed them lines.
func (r *Request) whyRanges() (string, error) {
	notLines, notRanges := r.whyNotLines(), r.whyNotRanges()
	switch {
	case notLines != "" && r.Feed == job.FeedLines:
		return "", fmt.Errorf("--feed lines cannot be used, since %s; leave it out", notLines)
	case notRanges != "" && r.Feed == job.FeedRanges:
		return "", fmt.Errorf("--feed ranges cannot be used, since %s; leave it out", notRanges)
	case notRanges != "" && notLines != "":
		return "", fmt.Errorf("%s, but Hadoop's line reader cannot be used, since %s; %s, or use --engine direct", notRanges, notLines, files.ForeignCure)
	case notLines != "":
		return notLines, nil
	case notRanges != "" || r.Feed == job.FeedLines:
		return "", nil
	case r.Feed == job.FeedRanges:
		return "--feed says so", nil
	case r.areManySmall(r.Inputs()):
		return "one task can then read many small files", nil
	case r.Cluster != nil:
		return "that is faster than a JVM", nil
	}
	return "", nil
}

// whyNotRanges returns why tasks cannot open the inputs, or "".
func (r *Request) whyNotRanges() string {
	for _, in := range r.Inputs() {
		if in.File.Foreign && r.Cluster != nil {
			return "only Hadoop can open " + in.Path
		}
	}
	return ""
}

// whyNotLines returns why Hadoop's line reader could give wrong rows, or "".
func (r *Request) whyNotLines() string {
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

// canPlace reports whether mappers that read ranges can each stand for one of Hadoop's own splits, and gain by it.
func (r *Request) canPlace(inputs []*Input) bool {
	seen := map[string]bool{}
	for _, in := range inputs {
		if in.Size < 0 || in.Unclosed || !r.canName(in.Path) || seen[bare(in.Path)] {
			return false
		}
		seen[bare(in.Path)] = true
	}
	return r.Cluster != nil && slices.ContainsFunc(inputs, r.hasLocality) && !r.areManySmall(inputs)
}

// hasLocality reports whether some nodes are closer to a file than others, in a way worth keeping.
func (r *Request) hasLocality(in *Input) bool {
	return !in.IsCopy && (r.Cluster.DataNodes == 0 || in.Replication < r.Cluster.DataNodes)
}
