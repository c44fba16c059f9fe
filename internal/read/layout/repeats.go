package layout

import (
	"bytes"
	"slices"
	"strings"

	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/value/scan"
)

// Repeats finds the lines that hold a header's names, as where cat has joined
// files. It looks closely only at those whose first byte could start a name, and
// whose last two could end one.
type Repeats struct {
	layout *Layout
	// These are 1 for yes, so that both are tested with one branch.
	starts  [256]uint8
	endings [1 << 12]uint8
}

const beforeName = `" `

func sameLetter(a, b byte) bool { return a|0x20 == b|0x20 }

// ending hashes the two bytes before end, whatever their letter case.
func ending(text scan.Text, end uint32) uint32 {
	return uint32(uint16(text.Word(end-2))|0x2020) * 0x9e3779b1 >> 20
}

func (r *Repeats) learn(layout *Layout) {
	*r = Repeats{layout: layout}
	add := func(parts ...[]byte) {
		text := scan.Padded(slices.Concat([]byte(lines.BOM), bytes.Join(parts, nil)))
		r.endings[ending(scan.TextOf(text), uint32(len(text)))] = 1
	}
	add(layout.Header)
	for _, name := range layout.Names {
		for _, before := range []byte{layout.Separator, ' ', '\t'} {
			add([]byte{before}, name)
		}
		add([]byte(`"`), name, []byte(`"`))
		for first := range r.starts {
			if len(name) == 0 || sameLetter(byte(first), name[0]) || strings.IndexByte(beforeName, byte(first)) >= 0 {
				r.starts[first] = 1
			}
		}
	}
}

// Reject rejects each line of a block that repeats the header.
func (r *Repeats) Reject(layout *Layout, block *lines.Block, b *record.Batch) {
	if layout.Names == nil {
		return
	}
	if r.layout != layout {
		r.learn(layout)
	}
	text := scan.TextOf(block.Data)
	for i, line := range block.Lines {
		if r.starts[text.Byte(line.Start)]&r.endings[ending(text, max(line.End, 2))] != 0 {
			r.rejectIfHeader(block, i, b)
		}
	}
}

func (r *Repeats) rejectIfHeader(block *lines.Block, line int, b *record.Batch) {
	names, text := r.layout.Names, block.Line(line)
	if !startsWithName(bytes.TrimLeft(text, beforeName), names) {
		return
	}
	// In a file of one column, the name may be a value too.
	startsFile := bytes.HasSuffix(block.Data[:block.Lines[line].Start], []byte(lines.BOM))
	if len(names) == 1 && !startsFile {
		return
	}
	cells := cellsOf(block, line, text, r.layout)
	switch {
	case slices.EqualFunc(cells, names, bytes.EqualFold):
		b.Reject(line, func() *message.Fault {
			return &message.Fault{Cause: "the header comes again, as when files are joined", Cure: "name the files one by one"}
		})
	case slices.EqualFunc(sortedLower(cells), sortedLower(names), bytes.Equal):
		b.Refuse(line, &message.Fault{Cause: "the header comes again with its columns in another order, as when files are joined", Cure: "name the files one by one"})
	}
}

func startsWithName(text []byte, names [][]byte) bool {
	return slices.ContainsFunc(names, func(name []byte) bool {
		if len(name) == 0 || len(name) > len(text) {
			return len(name) == 0
		}
		return sameLetter(text[0], name[0]) && bytes.EqualFold(text[:len(name)], name)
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
