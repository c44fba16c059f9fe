package stage

import (
	"bytes"
	"context"
	"io"
	"sync"

	"unskew/internal/aggregate"
	"unskew/internal/input"
	"unskew/internal/key"
	"unskew/internal/lines"
	"unskew/internal/output"
	"unskew/internal/partial"
	"unskew/internal/record"
	"unskew/internal/salt"
	"unskew/internal/scan"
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
}

// Run merges the lines of splits, and writes them to w in the order of their keys.
func (r Reducer) Run(ctx context.Context, splits []input.Split, w io.Writer) (record.Tally, error) {
	// On more threads, the lines that a key's values are packed into would vary.
	if r.Sorted || r.Final == nil {
		r.Reading.Threads = 1
	}
	r.Reading.Threads = aggregate.Threads(r.Reading.Threads, r.Memory)
	run := &reduction{Reducer: r, ctx: ctx, w: w, parsers: make([]partial.Parser, r.Reading.Threads)}
	for i := range run.parsers {
		run.parsers[i].Check = r.check
	}
	tally, err := r.Reading.Blocks(ctx, splits, run.add)
	if run.totals != nil {
		defer run.totals.Close()
	}
	if err != nil {
		return tally, err
	}
	return tally, run.finish()
}

// check refuses partials that are not ready for what r does with them.
func (r Reducer) check(marks partial.Marks) *lines.Fault {
	switch {
	case r.Desalt:
		return checkSalted(marks)
	case r.Final != nil && marks.Salted:
		return &lines.Fault{Cause: "this partial is one share of a salted key, so it is too early for results",
			Cure: "pass it through desaltmapper first, or run saltmapper with --no-salt"}
	case r.CountDistinct && marks.Dealt == 0:
		return &lines.Fault{Cause: "the values of this partial may also be under other salts, so they cannot be counted yet",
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

	mu     sync.Mutex
	seen   partial.Seen
	totals *aggregate.Totals
	groups *groups // in place of totals, when they can be streamed
}

func (r *reduction) add(thread int, _ *record.Layout, block *lines.Block) (record.Tally, error) {
	p, tally := &r.parsers[thread], record.Tally{Lines: int64(len(block.Lines))}
	if err := p.Parse(block); err != nil {
		return tally, err
	}
	if err := r.start(p.Seen); err != nil {
		return tally, err
	}
	var starts []bool
	if r.Sorted {
		var err error
		if starts, err = r.checkOrder(&p.Batch); err != nil {
			return tally, err
		}
	}
	r.flatten(p)
	block.Data = p.Batch.Data[:len(block.Data)] // keep what it has grown to
	if r.groups != nil {
		return tally, r.groups.add(&p.Batch, starts, p.Flat, r.printer())
	}
	return tally, r.totals.Add(thread, &p.Batch)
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
	case r.Sorted && !seen.CarriesValues():
		r.groups = newGroups(seen.Shape, r.w)
	default:
		r.totals = aggregate.New(r.ctx, seen.Shape, len(r.parsers), r.Memory)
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
			return nil, &lines.Fault{At: span.Start, Cause: "key " + lines.Quote(text) + " follows " + lines.Quote(last),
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
			if b.Data = key.Flatten(b.Data, text); p.Flat[i] {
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
	case r.CountDistinct:
		if err := r.totals.CountDistinct(); err != nil {
			return err
		}
		r.seen.Shape = r.totals.Shape()
	}
	return r.totals.Print(r.w, r.printer())
}
