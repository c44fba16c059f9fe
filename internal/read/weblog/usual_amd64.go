//go:build !purego

package weblog

import "unskew/internal/value/scan"

// parseUsual sets the fields of lines from a row on, up to the first that needs
// parseLine, and returns that row. It takes a third of parseLine's time.
func (p *Parser) parseUsual(lines []scan.Span, row int) int {
	if !scan.Vectors {
		return row
	}
	const overread = 80 // bytes past a line's end
	end := len(lines)
	for end > row && int(lines[end-1].End)+overread > len(p.data) {
		end--
	}
	return usualAVX2(&p.columns, p.data, p.marks, lines[:end], row, p.partsRequest)
}

//go:noescape
func usualAVX2(columns *[fieldCount][]scan.Span, data []byte, quotes scan.Mask, lines []scan.Span, row int, partsRequest bool) int
