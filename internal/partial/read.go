package partial

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"unskew/internal/decimal"
	"unskew/internal/key"
	"unskew/internal/lines"
	"unskew/internal/scan"
)

// MaxLine is the longest line of partials. It leaves room for the longest
// record with every byte escaped.
const MaxLine = 512 << 20

// Seen is the format of the lines read so far.
type Seen struct {
	Format
	Marked bool // a line was more than a plain number, so Marks are known
}

// Admit adds what more lines have shown, unless they are of another job or step.
func (s *Seen) Admit(more Seen) *lines.Fault {
	if s.Kinds != nil && (!s.Equal(more.Shape) || s.Marked && more.Marked && s.Marks != more.Marks) {
		return &lines.Fault{Cause: fmt.Sprintf("partials like %s do not belong with the others, which are like %s", more.sketch(), s.sketch()),
			Cure: "merge only what one step of one job wrote"}
	}
	if s.Shape = more.Shape; more.Marked {
		s.Marks, s.Marked = more.Marks, true
	}
	return nil
}

func (s *Seen) sketch() string {
	if !s.Marked {
		return "a plain number"
	}
	text := s.append(nil, s.Columns*min(s.Columns-1, 1))
	for _, kind := range s.Kinds {
		text = fmt.Appendf(text, " %s=…", kind)
	}
	return strconv.Quote(string(text))
}

// A Parser reads blocks of lines. The first line sets the shape of all.
type Parser struct {
	Seen
	// Check, if set, may refuse the marks of a line.
	Check func(Marks) *lines.Fault

	// After Parse, Batch holds the lines' partials with their keys as written,
	// and Flat says which of those are flat. Controls says whether any key has
	// a byte that is not plain.
	Batch    Batch
	Flat     []bool
	Controls bool

	plain    bool      // a plain number fits the shape
	heads    [2][]byte // the marks as last seen, without and with a flat key
	controls scan.Mask
}

// Parse reads block, or returns a *lines.Fault.
func (p *Parser) Parse(block *lines.Block) error {
	b, n := &p.Batch, len(block.Lines)
	b.Data, b.Keys, b.Values = block.Data, slices.Grow(b.Keys[:0], n)[:n], b.Values[:0]
	p.Flat, p.Controls = slices.Grow(p.Flat[:0], n)[:n], false
	clear(p.Flat)
	p.size(n)
	p.controls = p.controls.Below(block.Data, key.Limit)
	for i, line := range block.Lines {
		tab := uint32(p.controls.Next(int(line.Start)))
		for tab < line.End && block.Data[tab] != '\t' {
			tab, p.Controls = uint32(p.controls.Next(int(tab+1))), true
		}
		if tab >= line.End {
			return &lines.Fault{At: line.Start, Cause: "the line " + lines.Quote(line.In(b.Data)) + " has no tab",
				Cure: "each line must be a key, a tab and a partial, as saltmapper writes them"}
		}
		b.Keys[i] = scan.Span{Start: line.Start, End: tab}
		text := scan.Span{Start: tab + 1, End: line.End}
		if p.plain && b.Cells[0][i].ParseShort(b.Data, text) {
			continue
		}
		if fault := p.parseLine(i, text); fault != nil {
			fault.At = line.Start
			return fault
		}
	}
	b.Data = scan.Padded(b.Data)
	block.Data = b.Data[:len(block.Data)]
	return nil
}

// IsPlain reports whether the lines may be plain numbers, which have no marks.
func (p *Parser) IsPlain() bool { return p.plain }

func (p *Parser) size(n int) {
	for i, column := range p.Batch.Cells {
		p.Batch.Cells[i] = slices.Grow(column[:0], n)[:n]
	}
}

func (p *Parser) parseLine(i int, span scan.Span) *lines.Fault {
	text := span.In(p.Batch.Data)
	if p.Kinds != nil && p.parseKnown(i, span) {
		return nil
	}
	// The line is the first of its kind, or wrong.
	format, head, flat := describe(text)
	invalid := &lines.Fault{Cause: lines.Quote(text) + " is neither a number nor a partial",
		Cure: "give this stage the output of unskew run --partials, or of saltmapper or sumreducer from before --final"}
	if format.Kinds == nil {
		if _, err := decimal.ParseTotal(text); errors.Is(err, decimal.ErrRange) {
			invalid.Cause, invalid.Cure = lines.Quote(text)+" "+err.Error(), "correct the number"
		}
		return invalid
	}
	if fault := p.Admit(Seen{format, head != nil}); fault != nil {
		return fault
	}
	if p.Batch.Cells == nil {
		p.Batch.Cells, p.plain = make([][]decimal.Number, len(p.Cells())), p.Equal(Shape{1, []Kind{Sum}})
		p.size(len(p.Batch.Keys))
	}
	if head != nil {
		p.heads[flat] = bytes.Clone(head)
	}
	if !p.parseKnown(i, span) {
		return invalid
	}
	if head != nil && p.Check != nil {
		return p.Check(p.Marks)
	}
	return nil
}

var headSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@(s?)(?:v([1-9]\d{0,8}))?(?:k([1-9]\d{0,8}))? `)
})

// describe reads the format from a partial's text; it has no Kinds if the text
// is none. Flat is 1 if the key is flat.
func describe(text []byte) (f Format, head []byte, flat int) {
	if _, err := decimal.ParseTotal(text); err == nil {
		return Format{Shape: Shape{1, []Kind{Sum}}}, nil, 0
	}
	marks := headSyntax().FindSubmatch(text)
	if marks == nil {
		return Format{}, nil, 0
	}
	f.Salted = len(marks[1]) > 0
	f.Dealt, _ = strconv.Atoi(string(marks[2]))
	f.Columns, _ = strconv.Atoi(string(marks[3]))
	flat, f.Columns = min(f.Columns, 1), max(f.Columns, 1)
	for part := range bytes.SplitSeq(text[len(marks[0]):], []byte(" ")) {
		name, _, _ := bytes.Cut(part, []byte("="))
		kind := slices.Index(kindNames[:], string(name))
		if kind < 0 || len(f.Kinds) == MaxAggregates {
			return Format{}, nil, 0
		}
		f.Kinds = append(f.Kinds, Kind(kind))
	}
	return f, marks[0], flat
}

// parseKnown reads a partial whose format has been seen before.
func (p *Parser) parseKnown(i int, text scan.Span) bool {
	b, data := &p.Batch, p.Batch.Data
	cut := func(prefix []byte) bool {
		found := prefix != nil && bytes.HasPrefix(text.In(data), prefix)
		if found {
			text.Start += uint32(len(prefix))
		}
		return found
	}
	if p.Flat[i] = cut(p.heads[1]); p.Flat[i] {
		if !key.Valid(b.Keys[i].In(data), p.Columns) {
			return false
		}
	} else if p.Columns > 1 || !cut(p.heads[0]) {
		return p.plain && parseCell(&b.Cells[0][i], data, text)
	}
	cells := b.Cells
	for aggregate, kind := range p.Kinds {
		var part scan.Span
		var more bool
		part, text, more = cutAt(data, text, ' ')
		name, part, named := cutAt(data, part, '=')
		ok := named && string(name.In(data)) == kind.String() && more == (aggregate < len(p.Kinds)-1)
		switch {
		case !ok:
		case kind == Distinct:
			ok = p.parseValues(Value{part, uint32(i), uint8(aggregate)})
		case kind == Mean:
			sum, count, _ := cutAt(data, part, '/')
			ok = parseCell(&cells[0][i], data, sum) && parseCount(&cells[1][i], data, count)
		case kind == Counted:
			ok = parseCount(&cells[0][i], data, part)
		case kind != Sum && part.Len() == 0:
			cells[0][i] = decimal.Number{}
		default:
			ok = parseCell(&cells[0][i], data, part)
		}
		if !ok {
			return false
		}
		cells = cells[kind.Cells():]
	}
	return true
}

// parseValues adds each value in list.Text to the batch.
func (p *Parser) parseValues(list Value) bool {
	b := &p.Batch
	escapes := bytes.IndexByte(list.Text.In(b.Data), '%') >= 0
	for more := list.Text.Len() > 0; more; {
		value := list
		value.Text, list.Text, more = cutAt(b.Data, list.Text, ',')
		if value.Text.Len() == 0 || escapes && !p.unescape(&value.Text) {
			return false
		}
		b.Values = append(b.Values, value)
	}
	return true
}

// unescape moves a value to the end of the batch's data, without its escapes.
func (p *Parser) unescape(value *scan.Span) bool {
	data := p.Batch.Data
	text, start := value.In(data), len(data)
	for {
		before, after, found := bytes.Cut(text, []byte("%"))
		if data = append(data, before...); !found {
			break
		}
		var err error
		if data, err = hex.AppendDecode(data, after[:min(2, len(after))]); err != nil || len(after) < 2 {
			return false
		}
		text = after[2:]
	}
	p.Batch.Data, *value = scan.Padded(data), scan.Span{Start: uint32(start), End: uint32(len(data))}
	return true
}

func cutAt(data []byte, text scan.Span, separator byte) (before, after scan.Span, found bool) {
	at := bytes.IndexByte(text.In(data), separator)
	if at < 0 {
		return text, scan.Span{Start: text.End, End: text.End}, false
	}
	end := text.Start + uint32(at)
	return scan.Span{Start: text.Start, End: end}, scan.Span{Start: end + 1, End: text.End}, true
}

func parseCell(cell *decimal.Number, data []byte, text scan.Span) bool {
	if cell.ParseShort(data, text) {
		return true
	}
	var err error
	*cell, err = decimal.ParseTotal(text.In(data))
	return err == nil
}

func parseCount(cell *decimal.Number, data []byte, text scan.Span) bool {
	count, err := strconv.ParseUint(string(text.In(data)), 10, 63)
	*cell = decimal.Int(int64(count))
	return err == nil
}
