package stage

import (
	"io"

	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// groups merges sorted partials as they come, in constant memory.
type groups struct {
	ops   []decimal.Op
	ended partial.Batch
	w     io.Writer
	text  []byte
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
	g := &groups{ops: shape.Ops(), w: w}
	g.plain.cells, g.flat.cells = make([]decimal.Number, len(g.ops)), make([]decimal.Number, len(g.ops))
	g.ended.Cells = partial.NewCells(len(g.ops))
	return g
}

// add merges a batch, and writes the groups that end in it. Starts says which
// lines begin a new key, and flat which have a flat one.
func (g *groups) add(b *partial.Batch, starts, flat []bool, print partial.Printer) error {
	for i, span := range b.Keys {
		if starts[i] {
			g.end()
		}
		current := &g.plain
		if flat[i] && !key.Plain(span.In(b.Data)) {
			current = &g.flat
		}
		if !current.open {
			current.open, current.key = true, scan.Append(current.key[:0], b.Data, span)
			b.CellsAt(current.cells, i)
			continue
		}
		for cell, op := range g.ops {
			number := b.Cells[cell].At(i)
			op.Merge(&current.cells[cell], &number)
		}
	}
	return g.write(print)
}

func (g *groups) finish(print partial.Printer) error {
	g.end()
	return g.write(print)
}

func (g *groups) end() {
	for _, current := range [...]*openGroup{&g.plain, &g.flat} {
		if current.open {
			g.ended.Append(current.key, current.cells)
			current.open = false
		}
	}
}

func (g *groups) write(print partial.Printer) error {
	if len(g.ended.Keys) == 0 {
		return nil
	}
	g.text = print(g.text[:0], &g.ended)
	g.ended.Reset()
	_, err := g.w.Write(g.text)
	return err
}
