// Package text finds the fields of lines that are parted at runs of spaces and tabs.
package text

import (
	"bytes"
	"math/bits"
	"slices"

	"unskew/internal/message"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// A Parser keeps its memory from one block to the next.
type Parser struct {
	layout *layout.Layout
	block  *lines.Block
	batch  *record.Batch

	mask  scan.Mask
	edges []uint32
}

// Parse fills a batch that has a row for each line of a block.
func (p *Parser) Parse(layout *layout.Layout, block *lines.Block, b *record.Batch) {
	p.layout, p.block, p.batch = layout, block, b
	p.markEdges()
	if b.Spec.Words() {
		p.findWords()
	} else {
		p.findFields()
	}
}

// markEdges sets p.mask to where words start and end, so that its marks
// alternate: a word's first byte, the byte after its last.
func (p *Parser) markEdges() {
	p.mask = p.mask.Match(p.block.Data, ' ', '\t')
	p.batch.Controls, p.batch.Delimited = p.block.HasControls(key.Limit, p.mask), true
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

func (p *Parser) findFields() {
	edges := p.mask
	for field, place := range p.layout.Columns {
		column := p.batch.Columns[field][:len(p.block.Lines)]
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
			p.batch.Columns[field][i] = scan.Span{Start: start, End: uint32(p.mask.Next(int(start + 1)))}
			return
		}
		break
	}
	p.batch.Columns[field][i] = scan.Span{}
	if !p.hasWords(line) {
		if field == 0 {
			p.batch.Blank(i)
		}
		return
	}
	p.batch.Reject(i, func() *message.Fault { return record.NoField(p.batch.Spec.Columns[field].Field, p.block.Line(i)) })
}

func (p *Parser) hasWords(line scan.Span) bool {
	return line.Len() > 0 && uint32(p.mask.Next(int(line.Start))) < line.End
}

// findWords makes a row of each field.
func (p *Parser) findWords() {
	p.edges = p.mask.Positions(p.edges)
	words := slices.Grow(p.batch.Columns[0][:0], len(p.edges)/2)[:len(p.edges)/2]
	for i := range words {
		words[i] = scan.Span{Start: p.edges[2*i], End: p.edges[2*i+1]}
	}
	if p.batch.Tally.Bad > 0 || p.batch.Refusal != nil {
		words = p.withoutRejected(words)
	}
	for i, line := range p.block.Lines {
		if !p.hasWords(line) && p.batch.Blank(i) {
			words = append(words, scan.Span{})
		}
	}
	p.batch.Columns[0] = words
}

// withoutRejected takes out the words of repeated headers.
func (p *Parser) withoutRejected(words []scan.Span) []scan.Span {
	line := 0
	return slices.DeleteFunc(words, func(word scan.Span) bool {
		for p.block.Lines[line].End < word.Start {
			line++
		}
		return p.batch.Dropped(line)
	})
}
