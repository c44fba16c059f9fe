package record

import (
	"bytes"
	"slices"

	"unskew/internal/decimal"
	"unskew/internal/key"
	"unskew/internal/lines"
	"unskew/internal/partial"
	"unskew/internal/scan"
)

const fixRecord = "fix the record"

// A Tally counts what became of the lines that were read.
type Tally struct {
	Lines, Records, Blank, Bad int64
	FirstBad                   *lines.Fault // of one block
	Absent                     *Absence     // nil unless JSON records were read
}

// Add adds the counts of more to t.
func (t *Tally) Add(more Tally) {
	t.Lines, t.Records, t.Blank, t.Bad = t.Lines+more.Lines, t.Records+more.Records, t.Blank+more.Blank, t.Bad+more.Bad
	t.Absent = t.Absent.and(more.Absent)
}

// A Parser turns blocks into batches, on one thread.
//
// It works column by column. First the format's own code finds the spec's fields
// in every line, and no others; then each field is made into numbers, values or
// a part of the key.
type Parser struct {
	spec   *Spec
	fields []Field

	layout  *Layout
	block   *lines.Block
	data    []byte // the block's, and after it the fields that had to be rewritten
	tally   Tally
	refusal *lines.Fault // the first fault that no --skip-bad tolerates

	columns  [][]scan.Span // by field, then line
	dropped  []bool        // by line; all false unless tally counts a blank or bad line
	controls bool          // a field may hold a byte that is not key.Plain

	numbers, presence [][]decimal.Number // by field, then line
	keys              []scan.Span
	batch             partial.Batch

	mask, spare scan.Mask
	positions   []uint32
	json        *jsonWalker
}

// NewParser returns a Parser for files of any layout.
func (s *Spec) NewParser() *Parser {
	fields := s.fields()
	return &Parser{
		spec: s, fields: fields,
		columns:  make([][]scan.Span, len(fields)),
		numbers:  make([][]decimal.Number, len(fields)),
		presence: make([][]decimal.Number, len(fields)),
	}
}

// Parse returns a partial for each good record of block. The batch is valid
// until the next call.
func (p *Parser) Parse(layout *Layout, block *lines.Block) (*partial.Batch, Tally, error) {
	if p.spec.Framed && block.Height() != len(block.Lines) {
		folded := slices.IndexFunc(block.Lines, func(line scan.Span) bool { return lines.Breaks(line.In(block.Data)) > 0 })
		return nil, Tally{}, FramedBreak(block.Lines[folded].Start)
	}
	p.start(layout, block)
	if layout.Names != nil {
		p.rejectHeaders()
	}
	switch {
	case len(p.spec.Keys) == 0:
		p.findWords()
	case layout.Format == Text:
		p.findTextFields()
	case layout.Format == JSONL:
		p.findJSONFields()
	default:
		p.findDelimitedFields()
	}
	p.data = scan.Padded(p.data)
	p.readNumbers()
	if p.refusal != nil {
		p.advise(false)
		return nil, p.tally, p.refusal
	}
	p.compact()
	p.fill()
	block.Data = p.data[:len(block.Data)] // keep what it has grown to
	p.tally.Lines, p.tally.Records = int64(len(block.Lines)), int64(len(p.batch.Keys))
	p.advise(p.tally.Records > 0)
	return &p.batch, p.tally, nil
}

// FramedBreak refuses a quoted line break that has been through Hadoop.
func FramedBreak(at uint32) error {
	return &lines.Fault{At: at, Cause: "a quoted field holds a line break, which Hadoop's line reader cuts or changes",
		Cure: "use unskew run --engine hadoop, which reads such files itself"}
}

func (p *Parser) start(layout *Layout, block *lines.Block) {
	if p.tally.Blank+p.tally.Bad > 0 || p.refusal != nil {
		clear(p.dropped)
	}
	p.refusal = nil
	p.layout, p.block, p.data, p.tally, p.controls = layout, block, block.Data, Tally{}, false
	p.dropped = resize(p.dropped, len(block.Lines))
	for field := range p.columns {
		p.columns[field] = resize(p.columns[field], len(block.Lines))
	}
}

func resize[S ~[]E, E scan.Span | decimal.Number | bool](s S, n int) S {
	return slices.Grow(s[:0], n)[:n]
}

func (p *Parser) text(line int) []byte { return p.block.Lines[line].In(p.block.Data) }

// uses reports whether the job reads a column.
func (p *Parser) uses(column int) bool {
	return len(p.spec.Keys) == 0 || slices.Contains(p.layout.Columns, column)
}

// blank deals with a line that holds nothing.
func (p *Parser) blank(line int) {
	if p.empty(line); !p.spec.KeepBlank {
		p.dropped[line] = true
		p.tally.Blank++
	} else if len(p.spec.Keys) == 0 {
		p.keys = append(p.keys, scan.Span{})
	}
}

// reject drops a bad record. Only the first of a block is explained. Each of its
// lines counts as bad, since an open quote may have swallowed good records.
func (p *Parser) reject(line int, explain func() *lines.Fault) {
	if p.dropped[line] {
		return
	}
	if at := p.block.Lines[line].Start; p.tally.FirstBad == nil || at < p.tally.FirstBad.At {
		p.tally.FirstBad = explain()
		p.tally.FirstBad.At = at
	}
	p.empty(line)
	p.dropped[line] = true
	p.tally.Bad++
	if p.block.Folded {
		p.tally.Bad += int64(lines.Breaks(p.text(line)))
	}
}

// refuse fails the block, since skipping the line would not make the result right.
func (p *Parser) refuse(line int, fault *lines.Fault) {
	fault.At = p.block.Lines[line].Start
	if p.refusal == nil || fault.At < p.refusal.At {
		p.refusal = fault
	}
	p.dropped[line] = true
}

// advise completes the cure for the first bad record. It offers --skip-bad only
// for what may be junk among good records.
func (p *Parser) advise(amongGood bool) {
	fault := p.tally.FirstBad
	if fault == nil {
		return
	}
	startsFile := p.block.Offset == 0 && len(bytes.TrimSpace(p.block.Data[:fault.At])) == 0
	mayBeHeader := startsFile && p.layout.Names == nil && p.layout.Format != JSONL && p.spec.Header != NoHeader
	switch {
	case mayBeHeader:
		fault.Cure = "if this row is a header, pass --header, or name a column in --key if it is a title; else " + fault.Cure
	case fault.Stray && amongGood:
		fault.Cure += ", or drop up to N such records with --skip-bad N"
	}
}

func (p *Parser) empty(line int) {
	for _, column := range p.columns {
		column[line] = scan.Span{}
	}
}

// noteControls sets p.controls if the block has a control byte that is neither
// a line end nor one of the given separators.
func (p *Parser) noteControls(separators scan.Mask) {
	p.spare = p.spare.Below(p.block.Data, key.Limit)
	ends, separators, found := p.block.Ends[:len(p.spare)], separators[:len(p.spare)], uint64(0)
	for i, controls := range p.spare {
		found |= controls &^ (ends[i] | separators[i])
	}
	p.controls = found != 0
}

// readNumbers parses each field that an aggregate needs as numbers.
func (p *Parser) readNumbers() {
	data, mark := p.data, p.spec.DecimalMark
	quick := mark != ',' && !slices.ContainsFunc(p.spec.Nulls, func(null string) bool { return isNumber([]byte(null)) })
	for field, name := range p.fields {
		if !p.spec.isNumeric(name) {
			continue
		}
		column := p.columns[field]
		numbers := resize(p.numbers[field], len(column))
		for line, text := range column {
			if quick && numbers[line].ParseShort(data, text) {
				continue
			}
			if p.spec.isMissing(bytes.TrimSpace(text.In(data))) {
				numbers[line] = decimal.Number{}
				continue
			}
			var err error
			if numbers[line], err = parseNumber(text.In(data), mark); err != nil {
				p.reject(line, func() *lines.Fault { return numberFault(name, text.In(data), mark, err) })
			}
		}
		p.numbers[field] = numbers
	}
}

// compact closes the gaps that dropped lines leave in the columns.
func (p *Parser) compact() {
	if p.tally.Blank+p.tally.Bad == 0 {
		return
	}
	for field := range p.fields {
		p.columns[field] = withoutDropped(p.columns[field], p.dropped)
		p.numbers[field] = withoutDropped(p.numbers[field], p.dropped)
	}
}

func withoutDropped[E scan.Span | decimal.Number](column []E, dropped []bool) []E {
	kept := column[:0]
	for line := range column {
		if !dropped[line] {
			kept = append(kept, column[line])
		}
	}
	return kept
}

// fill makes the batch from the columns.
func (p *Parser) fill() {
	b := &p.batch
	b.Keys, b.Cells, b.Values = p.flatKeys(), b.Cells[:0], b.Values[:0]
	b.Data = p.data
	var distinct [][]scan.Span
	var aggregates []uint8
	for i, aggregate := range p.spec.Aggregates {
		switch field := slices.Index(p.fields, aggregate.Field); {
		case field < 0:
			b.Cells = append(b.Cells, nil)
		case aggregate.Kind == partial.Distinct:
			distinct, aggregates = append(distinct, p.columns[field]), append(aggregates, uint8(i))
		case aggregate.Kind == partial.Mean:
			b.Cells = append(b.Cells, p.numbers[field], p.countNumbers(field))
		default:
			b.Cells = append(b.Cells, p.numbers[field])
		}
	}
	for record := 0; record < len(b.Keys) && distinct != nil; record++ {
		for i, column := range distinct {
			if text := column[record]; !p.spec.isNull(text.In(b.Data)) {
				b.Values = append(b.Values, partial.Value{Text: text, Partial: uint32(record), Aggregate: aggregates[i]})
			}
		}
	}
}

// countNumbers returns a column with a 1 wherever the field has a number.
func (p *Parser) countNumbers(field int) []decimal.Number {
	numbers, complete := p.numbers[field], true
	for i := range numbers {
		complete = complete && !numbers[i].Missing()
	}
	if complete {
		return nil
	}
	counts := resize(p.presence[field], len(numbers))
	for i := range numbers {
		if counts[i] = decimal.Int(1); numbers[i].Missing() {
			counts[i] = decimal.Number{}
		}
	}
	p.presence[field] = counts
	return counts
}

// flatKeys returns each record's key in its flat form.
func (p *Parser) flatKeys() []scan.Span {
	columns := [][]scan.Span{p.keys} // words
	if len(p.spec.Keys) > 0 {
		columns = columns[:0]
		for _, field := range p.spec.Keys {
			columns = append(columns, p.columns[slices.Index(p.fields, field)])
		}
	}
	if len(columns) == 1 && !p.controls {
		return columns[0]
	}
	data, keys := p.data, resize(p.keys, len(columns[0]))
	for record := range keys {
		start := len(data)
		for i, column := range columns {
			if i > 0 {
				data = append(data, key.Separator)
			}
			if p.controls {
				data = key.Flatten(data, column[record].In(data))
			} else {
				data = scan.Append(data, p.data, column[record])
			}
		}
		keys[record] = scan.Span{Start: uint32(start), End: uint32(len(data))}
	}
	p.data, p.keys = scan.Padded(data), keys
	return keys
}
