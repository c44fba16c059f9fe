package stage

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"unskew/internal/group"
	"unskew/internal/message"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/salt"
	"unskew/internal/salt/checksum"
	"unskew/internal/storage/manifest"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// A Reducer merges the partials of each key.
type Reducer struct {
	Reading input.Reading
	Memory  int64
	Sorted  bool // keys must come in byte order
	// CountDistinct replaces distinct values by their number. The mappers must
	// have dealt them by value.
	CountDistinct bool
	// Final, if set, says how to write results in place of partials.
	Final *output.Options
	// Desalt does the work of desaltmapper first.
	Desalt bool
	// DoubtSalts refuses a key that may have a salt, if nothing says whether it has.
	DoubtSalts bool
	// Sources is nil if the lines are known to be the partials of one job.
	Sources manifest.Sources
	// Received, if it is set, adds up the lines. There must be only one thread.
	Received *checksum.Sum
	// Bands, if it is set, says that the lines are those of a Mapper with Bands, and takes the bands among them.
	Bands *BandFile
}

// A ReduceReport says what a Reducer has read.
type ReduceReport struct {
	record.Tally
	Shape partial.Shape
}

// guardShare is the budget over what a countedGuard may use beside the totals.
const guardShare = 8

// Run merges the lines of splits, and writes them to w in the order of their keys.
func (r Reducer) Run(ctx context.Context, splits []input.Split, w io.Writer) (ReduceReport, error) {
	// On more threads, the lines that a key's values are packed into would vary.
	if r.Sorted || r.Final == nil {
		r.Reading.Threads = 1
	}
	r.Reading.Threads = group.Threads(r.Reading.Threads, r.Memory)
	run := &reduction{Reducer: r, ctx: ctx, w: w, parsers: make([]partial.Parser, r.Reading.Threads)}
	run.counted = &countedGuard{ctx: ctx, memory: r.Memory / guardShare}
	defer run.counted.close()
	for i := range run.parsers {
		run.parsers[i].Check = r.check
	}
	tally, err := readSources(ctx, r.Reading, r.Sources, splits, run.add)
	if run.totals != nil {
		defer run.totals.Close()
	}
	if err == nil {
		err = run.counted.check()
	}
	if err == nil {
		err = run.finish()
	}
	return ReduceReport{tally, run.seen.Shape}, err
}

// check refuses partials that are not ready for what r does with them.
func (r Reducer) check(marks partial.Marks) *message.Fault {
	switch {
	case r.Desalt:
		return checkSalted(marks)
	case r.Final != nil && marks.Salted:
		return &message.Fault{Cause: "this partial is one share of a salted key, so it is too early for results",
			Cure: "pass it through desaltmapper or unskew merge --desalt, or run saltmapper with --no-salt"}
	case r.CountDistinct && marks.Dealt == 0:
		return &message.Fault{Cause: "the values of this partial may also be under other salts, so they cannot be counted yet",
			Cure: "drop --count-distinct, or run every saltmapper with --salt-by-value"}
	}
	return nil
}

// A reduction is one run of a Reducer.
type reduction struct {
	Reducer
	ctx     context.Context
	w       io.Writer
	parsers []partial.Parser
	lastKey []byte
	counted *countedGuard

	mu     sync.Mutex
	seen   partial.Seen
	totals *group.Totals
	groups *groups // in place of totals, when they can be streamed
}

func (r *reduction) add(thread int, source *manifest.Source, block *lines.Block) error {
	for i := 0; r.Received != nil && i < len(block.Lines); i++ {
		r.Received.Add(block.Line(i))
	}
	if r.Bands != nil {
		var err error
		block, err = r.Bands.unbundle(block)
		if err != nil || len(block.Lines) == 0 {
			return err
		}
	} else if r.Final == nil && r.seen.Kinds == nil {
		if passed, err := passBundles(r.w, block); passed {
			return err
		}
	}
	p := &r.parsers[thread]
	if err := p.Parse(block); err != nil {
		return err
	}
	if err := r.start(p.Seen); err != nil {
		return err
	}
	if err := r.admit(source, p); err != nil {
		return err
	}
	var starts []bool
	if r.Sorted {
		var err error
		if starts, err = r.checkOrder(&p.Batch); err != nil {
			return err
		}
	}
	r.flatten(p)
	block.Data = p.Batch.Data[:len(block.Data)] // keep what it has grown to
	if r.groups != nil {
		return r.stream(p, starts)
	}
	return r.totals.Add(thread, &p.Batch)
}

// admit refuses a parsed block that would not add up with the others.
func (r *reduction) admit(source *manifest.Source, p *partial.Parser) error {
	described := source != nil && source.Manifest != nil
	switch {
	case r.Final != nil && r.Final.Partials && p.IsCounted():
		return &message.Fault{Cause: "these partials have counted their distinct values, so no others can be added to them",
			Cure: "drop --partials, or make them again without --count-distinct"}
	case described && source.Holds == manifest.Results:
		return checkIntact(&p.Batch)
	case !described && r.DoubtSalts && p.IsPlain():
		return checkUnsalted(&p.Batch)
	}
	return r.counted.add(source, p)
}

// stream adds a block to the groups. Keys of one column with control bytes sort
// in another order as results than as lines, so from the first of them on,
// results are left to totals.
func (r *reduction) stream(p *partial.Parser, starts []bool) error {
	b, first := &p.Batch, -1
	if r.Final != nil && p.Controls && p.Columns == 1 {
		first = slices.IndexFunc(b.Keys, func(span scan.Span) bool { return !key.Plain(span.In(b.Data)) })
	}
	if first < 0 {
		return r.groups.add(b, starts, p.Flat, r.printer())
	}
	if err := r.groups.add(b.Slice(0, first), starts, p.Flat, r.printer()); err != nil {
		return err
	}
	if err := r.groups.finish(r.printer()); err != nil {
		return err
	}
	r.groups, r.totals = nil, group.New(r.ctx, p.Shape, 1, r.Memory)
	return r.totals.Add(0, b.Slice(first, len(b.Keys)))
}

// start prepares for partials of the format that a parser has seen.
func (r *reduction) start(seen partial.Seen) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if fault := r.seen.Admit(seen); fault != nil {
		return fault
	}
	switch {
	case r.totals != nil || r.groups != nil:
	case r.Sorted && !seen.HasMembers() && !seen.HasSets():
		r.groups = newGroups(seen.Shape, r.w)
	default:
		r.totals = group.New(r.ctx, seen.Shape, len(r.parsers), r.Memory)
	}
	return nil
}

// checkOrder returns, for each line, whether its key differs from the last.
func (r *reduction) checkOrder(b *partial.Batch) ([]bool, error) {
	starts, last := make([]bool, len(b.Keys)), r.lastKey
	for i, span := range b.Keys {
		text := span.In(b.Data)
		order := bytes.Compare(last, text)
		if order > 0 {
			return nil, &message.Fault{At: span.Start, Cause: "key " + message.Quote(text) + " follows " + message.Quote(last),
				Cure: `drop --sorted, or sort with LC_ALL=C sort -t "$(printf '\t')" -k1,1`}
		}
		starts[i], last = order != 0, text
	}
	r.lastKey = append(r.lastKey[:0], last...)
	return starts, nil
}

// flatten gives the keys of a parsed block the form in which they are merged.
//
// For results that is the flat key. For partials it must sort as the key does on
// the wire, since Hadoop trusts a combiner's order. So a flat key of one column
// is flattened again, and gets a Separator to tell it from a plain key that has
// the same bytes.
func (r *reduction) flatten(p *partial.Parser) {
	b := &p.Batch
	if r.Desalt {
		for i, span := range b.Keys {
			b.Keys[i].End = span.Start + uint32(len(salt.Strip(span.In(b.Data), salt.Mark)))
		}
	}
	if !p.Controls || p.Columns > 1 {
		return
	}
	for i, span := range b.Keys {
		if text := span.In(b.Data); !key.Plain(text) && (!p.Flat[i] || r.Final == nil) {
			start := uint32(len(b.Data))
			b.Data = key.Flatten(b.Data, text)
			if p.Flat[i] {
				b.Data = append(b.Data, key.Separator)
			}
			b.Keys[i] = scan.Span{Start: start, End: uint32(len(b.Data))}
		}
	}
	b.Data = scan.Padded(b.Data)
}

// unflatten undoes flatten for partials of one column.
func unflatten(dst, flat []byte) (_ []byte, stillFlat bool) {
	flat, stillFlat = bytes.CutSuffix(flat, []byte{key.Separator})
	return key.Restore(dst, flat), stillFlat
}

func (r *reduction) printer() partial.Printer {
	if r.Final != nil {
		return output.NewPrinter(r.seen.Shape, output.Options{})
	}
	format := r.seen.Format
	if format.Columns == 1 {
		format.Wire = unflatten
	}
	return format.Print
}

func (r *reduction) finish() error {
	switch {
	case r.groups != nil:
		return r.groups.finish(r.printer())
	case r.Final != nil:
		return output.Write(r.w, r.totals, *r.Final)
	case r.totals == nil:
		return nil
	case r.Bands != nil && !r.Bands.Partials:
		r.totals.FindPercentiles()
		fallthrough
	case r.CountDistinct:
		if err := r.totals.CountDistinct(); err != nil {
			return err
		}
		r.seen.Shape = r.totals.Shape()
	}
	return r.totals.Print(r.w, r.printer())
}
