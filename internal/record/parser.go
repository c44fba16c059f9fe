package record

import (
	"slices"

	"unskew/internal/decimal"
	"unskew/internal/key"
	"unskew/internal/lines"
	"unskew/internal/partial"
	"unskew/internal/scan"
)

const fixRecord = "fix the record, or tolerate such records with --skip-bad N"

// A Tally counts what became of the lines that were read.
type Tally struct {
	Lines, Records, Blank, Bad int64
	FirstBad                   *lines.Fault // of one block
}

// Add adds the counts of more to t.
func (t *Tally) Add(more Tally) {
	t.Lines, t.Records, t.Blank, t.Bad = t.Lines+more.Lines, t.Records+more.Records, t.Blank+more.Blank, t.Bad+more.Bad
}

// A Parser turns blocks into batches, on one thread.
//
// It works column by column. First the format's own code finds the spec's fields
// in every line, and no others; then each field is made into numbers, values or
// a part of the key.
type Parser struct {
	spec   *Spec
	fields []Field

	layout *Layout
	block  *lines.Block
	data   []byte // the block's, and after it the fields that had to be rewritten
	tally  Tally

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
	p.compact()
	p.fill()
	block.Data = p.data[:len(block.Data)] // keep what it has grown to
	p.tally.Lines, p.tally.Records = int64(len(block.Lines)), int64(len(p.batch.Keys))
	return &p.batch, p.tally, nil
}

// FramedBreak refuses a quoted line break that has been through Hadoop.
func FramedBreak(at uint32) error {
	return &lines.Fault{At: at, Cause: "a quoted field holds a line break, which Hadoop's line reader cuts or changes",
		Cure: "use unskew run --engine hadoop, which reads such files itself"}
}

func (p *Parser) start(layout *Layout, block *lines.Block) {
	if p.tally.Blank+p.tally.Bad > 0 {
		clear(p.dropped)
	}
	p.layout, p.block, p.data, p.tally, p.controls = layout, block, block.Data, Tally{}, false
	p.dropped = resize(p.dropped, len(block.Lines))
	for field := range p.columns {
		p.columns[field] = resize(p.columns[field], len(block.Lines))
	}
}

func resize[S ~[]E, E scan.Span | decimal.Number | bool](s S, n int) S {
	return slices.Grow(s[:0], n)[:n]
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

// reject drops a bad record. Only the first of a block is explained.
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
	for field, name := range p.fields {
		if !slices.ContainsFunc(p.spec.Aggregates, func(a Aggregate) bool { return a.Field == name && a.Kind != partial.Distinct }) {
			continue
		}
		column := p.columns[field]
		numbers := resize(p.numbers[field], len(column))
		for line, text := range column {
			if mark != ',' && numbers[line].ParseShort(data, text) {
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
			if text := column[record]; text.Len() > 0 {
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
