package plan

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/storage/files"
)

// A Probe looks into the inputs, for the plans that depend on their content.
type Probe interface {
	// Cut returns exact splits of the files that tasks read.
	Cut(source *Source, cut input.Cut) ([]input.Split, error)
	// FindFields reports whether some JSON record has each of the job's fields.
	// It fails if it has read all the records, and one field is in none.
	FindFields(source *Source) (bool, error)
}

const maxTasks = 100_000

// PeekCure is for a failure of a Job that is Peeked. A task that starts inside a quoted field may report any fault.
const PeekCure = "if the CSV has quoted fields of over 1 MiB, have it read before it is cut, with -D " + bigInputProperty + "=SIZE above its size"

// planInput gives the first job its input, and our mapper for that. It returns
// the content of the file of ranges, if the job reads one.
func (p *Plan) planInput(first *Job, probe Probe) (ranges string, err error) {
	if err := p.checkSplitSize(); err != nil {
		return "", err
	}
	lineSplit := p.splitSize(p.size(), 128<<20, 512<<20)
	if p.Own != nil {
		p.planSplits(first, p.Inputs(), lineSplit)
		p.shipNames(first)
		return "", nil
	}
	if err := p.findFields(probe); err != nil {
		return "", err
	}
	reason, err := p.whyRanges()
	if err != nil {
		return "", err
	}
	if reason == "" {
		p.planSplits(first, p.Inputs(), lineSplit)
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
func (p *Plan) planRanges(first *Job, probe Probe, sides ...job.Side) (string, error) {
	least := int64(512 << 20)
	if p.Joining != nil { // which takes several times as long as counting
		least = 64 << 20
	}
	var total int64
	for _, side := range sides {
		total += p.Placed[side].size()
	}
	size := p.splitSize(total, least, 4<<30)
	var tasks []Ranges
	var inputs []*Input
	for _, side := range sides {
		source := p.Placed[side]
		splits, err := probe.Cut(source, input.Cut{Size: size, CSV: true, Peek: p.isBig()})
		if err != nil {
			return "", err
		}
		isCutCSV := func(split input.Split) bool { return split.Layout != nil && split.Layout.Quoted }
		first.Peeked = first.Peeked || p.isBig() && slices.ContainsFunc(splits, isCutCSV)
		inputs = append(inputs, source.Inputs...)
		for _, share := range pack(splits, size) {
			tasks = append(tasks, Ranges{Side: side, Flags: p.Sources[side].Values(), FieldsFound: source.Reading.FieldsFound, Splits: share})
		}
	}
	first.Maps = len(tasks)
	if first.isPlaced = len(tasks) > len(sides) && p.canPlace(inputs); first.isPlaced {
		p.because("YARN puts each mapper beside its blocks")
		p.planSplits(first, inputs, size)
		first.Files = append(first.Files, FileURI(p.rangesPath(), RangesFile))
	} else {
		first.Inputs = []string{files.Pattern(p.rangesPath())}
	}
	return encodeRanges(tasks...), nil
}

func (s Site) rangesPath() string { return files.Join(s.Scratch, "ranges") }

// planSplits has Hadoop cut some inputs into splits of a size, with a mapper for each.
func (r *Request) planSplits(job *Job, inputs []*Input, size int64) {
	var stored, listed int64
	for _, in := range inputs {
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
