package stage

import (
	"io"

	"unskew/internal/decimal"
	"unskew/internal/key"
	"unskew/internal/partial"
	"unskew/internal/scan"
)

// groups merges sorted partials as they come, in constant memory.
type groups struct {
	merges []partial.Kind
	w      io.Writer
	text   []byte
	// A plain key and a flat one can be the same on the wire, and then their
	// lines are mixed.
	plain, flat openGroup
}

type openGroup struct {
	open  bool
	key   []byte
	cells []decimal.Number
}

func newGroups(shape partial.Shape, w io.Writer) *groups {
	g := &groups{merges: shape.Cells(), w: w}
	g.plain.cells, g.flat.cells = make([]decimal.Number, len(g.merges)), make([]decimal.Number, len(g.merges))
	return g
}

// add merges a batch, and writes the groups that end in it. Starts says which
// lines begin a new key, and flat which have a flat one.
func (g *groups) add(b *partial.Batch, starts, flat []bool, print partial.Printer) error {
	return g.write(print, func(yield func([]byte, []decimal.Number) bool) {
		for i, span := range b.Keys {
			if starts[i] && !g.end(yield) {
				return
			}
			current := &g.plain
			if flat[i] && !key.Plain(span.In(b.Data)) {
				current = &g.flat
			}
			if current.open {
				for cell, merge := range g.merges {
					merge.Merge(&current.cells[cell], &b.Cells[cell][i])
				}
				continue
			}
			current.open, current.key = true, scan.Append(current.key[:0], b.Data, span)
			for cell := range current.cells {
				current.cells[cell] = b.Cells[cell][i]
			}
		}
	})
}

func (g *groups) finish(print partial.Printer) error {
	return g.write(print, func(yield func([]byte, []decimal.Number) bool) { g.end(yield) })
}

func (g *groups) end(yield func([]byte, []decimal.Number) bool) bool {
	plain, flat := g.plain.open, g.flat.open
	g.plain.open, g.flat.open = false, false
	return (!plain || yield(g.plain.key, g.plain.cells)) && (!flat || yield(g.flat.key, g.flat.cells))
}

func (g *groups) write(print partial.Printer, rows partial.Rows) error {
	if g.text = print(g.text[:0], rows); len(g.text) == 0 {
		return nil
	}
	_, err := g.w.Write(g.text)
	return err
}
