package record

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"

	"unskew/internal/lines"
	"unskew/internal/scan"
)

// markEdges sets p.mask to where words start and end, so that its marks
// alternate: a word's first byte, the byte after its last.
func (p *Parser) markEdges() {
	p.mask = p.mask.Match(p.block.Data, ' ', '\t')
	p.noteControls(p.mask)
	if p.layout.InnerBOMs {
		p.markGaps()
	}
	ends, before := p.block.Ends[:len(p.mask)], uint64(1)
	for i, blanks := range p.mask {
		blanks |= ends[i]
		p.mask[i], before = blanks^(blanks<<1|before), blanks>>63
	}
	p.mask = p.mask.Truncate(len(p.block.Data))
}

// markGaps makes blanks of the byte order marks that were taken off lines.
func (p *Parser) markGaps() {
	for _, line := range p.block.Lines {
		if bytes.HasSuffix(p.block.Data[:line.Start], []byte(lines.BOM)) {
			for at := int(line.Start) - len(lines.BOM); at < int(line.Start); at++ {
				p.mask.Set(at)
			}
		}
	}
}

// findTextFields parts lines at runs of spaces and tabs.
func (p *Parser) findTextFields() {
	p.markEdges()
	edges := p.mask
	for field, place := range p.layout.Columns {
		column := p.columns[field][:len(p.block.Lines)]
		for i, line := range p.block.Lines {
			window := edges.Window(line.Start)
			for skip := place; skip > 0 && window != 0; skip-- {
				window &= window - 1
				window &= window - 1
			}
			rest := window & (window - 1)
			end := line.Start + uint32(bits.TrailingZeros64(rest|1<<63))
			column[i] = scan.Span{Start: line.Start + uint32(bits.TrailingZeros64(window|1<<63)), End: end}
			if rest == 0 || end > line.End {
				p.findFarField(field, i)
			}
		}
	}
}

// findFarField finds a field that does not end in its line's first 64 bytes.
func (p *Parser) findFarField(field, i int) {
	line, skip := p.block.Lines[i], 2*p.layout.Columns[field]
	for at := line.Start; at < line.End; at += 64 {
		window := p.mask.Window(at)
		if n := bits.OnesCount64(window); n <= skip {
			skip -= n
			continue
		}
		for range skip {
			window &= window - 1
		}
		if start := at + uint32(bits.TrailingZeros64(window)); start < line.End {
			p.columns[field][i] = scan.Span{Start: start, End: uint32(p.mask.Next(int(start + 1)))}
			return
		}
		break
	}
	if p.columns[field][i] = (scan.Span{}); !p.hasWords(line) {
		if field == 0 {
			p.blank(i)
		}
		return
	}
	p.reject(i, func() *lines.Fault { return p.missingField(i, p.fields[field]) })
}

func (p *Parser) hasWords(line scan.Span) bool {
	return line.Len() > 0 && uint32(p.mask.Next(int(line.Start))) < line.End
}

func (p *Parser) missingField(line int, field Field) *lines.Fault {
	return &lines.Fault{
		Cause: fmt.Sprintf("there is no field %s in %s", field, lines.Quote(p.block.Lines[line].In(p.data))),
		Cure:  "check --format and --delimiter, or " + fixRecord,
		Stray: true,
	}
}

// findWords makes every field a key.
func (p *Parser) findWords() {
	p.keys = p.keys[:0]
	if p.layout.Format != Text {
		p.findDelimitedFields()
		return
	}
	p.markEdges()
	p.positions = p.mask.Positions(p.positions)
	p.keys = resize(p.keys, len(p.positions)/2)
	for i := range p.keys {
		p.keys[i] = scan.Span{Start: p.positions[2*i], End: p.positions[2*i+1]}
	}
	if p.tally.Bad > 0 {
		p.dropRejectedWords()
	}
	for i, line := range p.block.Lines {
		if !p.hasWords(line) {
			p.blank(i)
		}
	}
}

// dropRejectedWords takes the words of repeated headers out of the keys.
func (p *Parser) dropRejectedWords() {
	line := 0
	p.keys = slices.DeleteFunc(p.keys, func(word scan.Span) bool {
		for p.block.Lines[line].End < word.Start {
			line++
		}
		return p.dropped[line]
	})
}
