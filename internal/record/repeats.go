package record

import (
	"bytes"
	"slices"

	"unskew/internal/lines"
)

// rejectHeaders rejects each line that holds the header's names, as where cat
// has joined files. It looks only at lines as long as the header is: as written,
// with no quotes, or with quotes around every name.
func (p *Parser) rejectHeaders() {
	layout := p.layout
	bare := len(layout.Names) - 1
	for _, name := range layout.Names {
		bare += len(name)
	}
	written, quoted := layout.HeaderSize, bare+2*len(layout.Names)
	for i, line := range p.block.Lines {
		if size := line.Len(); size == written || size == bare || size == quoted {
			p.rejectIfHeader(i)
		}
	}
}

func (p *Parser) rejectIfHeader(line int) {
	names, text := p.layout.Names, p.text(line)
	if !startsWithName(bytes.TrimLeft(text, `" `), names) {
		return
	}
	// In a file of one column, the name may be a value too.
	startsFile := bytes.HasSuffix(p.block.Data[:p.block.Lines[line].Start], []byte(lines.BOM))
	if len(names) == 1 && !startsFile {
		return
	}
	cells := cellsOf(p.block, line, text, p.layout)
	switch {
	case slices.EqualFunc(cells, names, bytes.EqualFold):
		p.reject(line, func() *lines.Fault {
			return &lines.Fault{Cause: "the header comes again, as when files are joined", Cure: "name the files one by one"}
		})
	case slices.EqualFunc(sortedLower(cells), sortedLower(names), bytes.Equal):
		p.refuse(line, &lines.Fault{Cause: "the header comes again with its columns in another order, as when files are joined", Cure: "name the files one by one"})
	}
}

func startsWithName(text []byte, names [][]byte) bool {
	return slices.ContainsFunc(names, func(name []byte) bool {
		if len(name) == 0 || len(name) > len(text) {
			return len(name) == 0
		}
		return text[0]|0x20 == name[0]|0x20 && bytes.EqualFold(text[:len(name)], name)
	})
}

func sortedLower(cells [][]byte) [][]byte {
	lower := make([][]byte, len(cells))
	for i, cell := range cells {
		lower[i] = bytes.ToLower(cell)
	}
	slices.SortFunc(lower, bytes.Compare)
	return lower
}
