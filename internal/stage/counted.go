package stage

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"unskew/internal/decimal"
	"unskew/internal/group"
	"unskew/internal/key"
	"unskew/internal/lines"
	"unskew/internal/manifest"
	"unskew/internal/partial"
	"unskew/internal/scan"
)

// A countedGuard keeps the counted partials of two jobs apart, since a value
// that both jobs saw would count twice.
//
// A value's hash picks its salt, and one job writes each salted key once. So two
// jobs that share a value share a salted key, wherever their lines are kept.
// Once the salts are off, only the lines' source tells.
type countedGuard struct {
	ctx    context.Context
	memory int64

	mu     sync.Mutex
	source *manifest.Source // the last with counted partials
	times  *group.Totals    // how often each salted key has come
	keys   partial.Batch
}

const countedCure = "distinct counts cannot be added; keep the values with unskew run --partials, and merge those"

func isCounted(shape partial.Shape) bool { return slices.Contains(shape.Kinds, partial.Counted) }

// add notes a block that p has just parsed. Source is nil if it is not known.
func (g *countedGuard) add(source *manifest.Source, p *partial.Parser) error {
	if source == nil || !isCounted(p.Shape) {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := g.source; last != nil && last != source && (!p.Salted || last.IsJob && source.IsJob) {
		return fmt.Errorf("%s and %s hold the counted partials of two jobs: %s", last.Name, source.Name, countedCure)
	}
	g.source = source
	if !p.Salted {
		return nil
	}
	if g.times == nil {
		g.times = group.New(g.ctx, partial.Shape{Columns: p.Columns, Kinds: []partial.Kind{partial.Sum}}, 1, g.memory)
		g.keys.Cells = make([][]decimal.Number, 1) // a 1 for each key
	}
	data, spans := g.keys.Data[:0], g.keys.Keys[:0]
	for i, span := range p.Batch.Keys {
		start := uint32(len(data))
		if p.Flat[i] {
			data = append(data, span.In(p.Batch.Data)...)
		} else {
			data = key.Flatten(data, span.In(p.Batch.Data))
		}
		spans = append(spans, scan.Span{Start: start, End: uint32(len(data))})
	}
	g.keys.Data, g.keys.Keys = scan.Padded(data), spans
	return g.times.Add(0, &g.keys)
}

// check fails if a salted key has come twice.
func (g *countedGuard) check() error {
	if g.times == nil {
		return nil
	}
	var repeated error
	one := decimal.Int(1)
	err := g.times.Print(io.Discard, func(dst []byte, rows partial.Rows) []byte {
		for flat, cells := range rows {
			if repeated == nil && cells[0].Compare(&one) > 0 {
				repeated = fmt.Errorf("the salted key %s has more than one counted partial, so they are from two jobs: %s", lines.Quote(flat), countedCure)
			}
		}
		return dst
	})
	if err != nil {
		return err
	}
	return repeated
}

func (g *countedGuard) close() {
	if g.times != nil {
		g.times.Close()
	}
}
