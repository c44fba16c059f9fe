package input

import (
	"bytes"
	"slices"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/delimited"
	"unskew/internal/read/jsonl"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/read/text"
	"unskew/internal/read/weblog"
	"unskew/internal/value/scan"
)

// Consume takes the good records of one block, and may reject more of them.
// Threads are numbered from 0.
type Consume func(thread int, b *record.Batch) error

// Parsing returns the Work of Records, for a caller that finds its own blocks.
func (r *Reading) Parsing(consume Consume) Work {
	parsers := make([]*parser, max(r.Threads, 1))
	return func(thread int, layout *layout.Layout, block *lines.Block) (record.Tally, error) {
		if r.Origin.File != "" && block.Height() != len(block.Lines) {
			folded := slices.IndexFunc(block.Lines, func(line scan.Span) bool { return lines.Breaks(line.In(block.Data)) > 0 })
			return record.Tally{}, framedBreak(block.Lines[folded].Start)
		}
		if p := parsers[thread]; p == nil || !p.serves(layout) {
			parsers[thread] = r.newParser(layout)
		}
		b := parsers[thread].parse(layout, block)
		err := consume(thread, b)
		block.Data = b.Data[:len(block.Data)] // keep what it has grown to
		b.Tally.Lines, b.Tally.Records = int64(len(block.Lines)), int64(b.Len())
		advise(b, layout, block)
		if b.Refusal != nil {
			return b.Tally, b.Refusal
		}
		return b.Tally, err
	}
}

// A parser turns blocks of lines into batches, on one thread. Each format finds
// the fields that the job uses, and no others.
type parser struct {
	*finisher
	words     *record.Batch // if words are counted in the lines that pass filters
	headers   layout.Repeats
	text      text.Parser
	delimited delimited.Parser
	jsonl     jsonl.Parser
	weblog    weblog.Parser
}

func (r *Reading) newParser(layout *layout.Layout) *parser {
	p := &parser{finisher: r.newFinisher(layout)}
	if r.Spec.Words() && len(r.Spec.Where) > 0 {
		p.words = record.NewBatch(r.Spec)
	}
	return p
}

func (p *parser) parse(layout *layout.Layout, block *lines.Block) *record.Batch {
	b := p.next()
	b.Start(block.Data, block.Lines)
	if block.Folded { // an open quote may have swallowed good records
		b.Height = func(line scan.Span) int { return 1 + lines.Breaks(line.In(block.Data)) }
	}
	p.headers.Reject(layout, block, b)
	if p.words == nil {
		p.fill(layout, block, b)
		return p.finish(layout)
	}
	if !b.Spec.Words() { // else the filters test only directories
		p.fill(layout, block, b)
	}
	p.words.Follow(b, p.step.Sift(p.withDirectories(layout)))
	p.fill(layout, block, p.words)
	p.words.Compact()
	return p.words
}

func (p *parser) fill(layout *layout.Layout, block *lines.Block, b *record.Batch) {
	switch layout.Format {
	case job.Text:
		p.text.Parse(layout, block, b)
	case job.JSONL:
		p.jsonl.Parse(block, b)
	case job.Weblog:
		p.weblog.Parse(layout.Columns, block, b)
	default:
		p.delimited.Parse(layout, block, b)
	}
}

// advise completes the cure for a block's first bad record.
func advise(b *record.Batch, layout *layout.Layout, block *lines.Block) {
	fault := b.Tally.FirstBad
	if fault == nil {
		return
	}
	startsFile := block.Offset == 0 && len(bytes.TrimSpace(block.Data[:fault.At])) == 0
	mayHaveHeader := layout.Names == nil && layout.Format != job.JSONL && layout.Format != job.Weblog && b.Spec.Header != job.NoHeader
	switch {
	case mayHaveHeader && (startsFile || block.Offset == 0 && layout.Note != ""): // the note says that a row looks like one
		fault.Cure = "if this row is a header, pass --header, or name a column in --key if it is a title; else " + fault.Cure
	default:
		offerSkipping(b)
	}
}

// offerSkipping offers --skip-bad only for what may be junk among good records.
func offerSkipping(b *record.Batch) {
	if fault := b.Tally.FirstBad; fault != nil && fault.Stray && (b.Len() > 0 || b.Tally.Filtered > 0) && b.Refusal == nil {
		fault.Cure += ", or drop up to N such records with --skip-bad N"
	}
}

// framedBreak refuses a quoted line break that has been through Hadoop.
func framedBreak(at uint32) error {
	return &message.Fault{At: at, Cause: "a quoted field holds a line break, which Hadoop's line reader cuts or changes",
		Cure: "use unskew run --engine hadoop, which reads such files itself"}
}
