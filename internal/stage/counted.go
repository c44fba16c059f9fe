package stage

import (
	"context"
	"fmt"
	"sync"

	"unskew/internal/group"
	"unskew/internal/message"
	"unskew/internal/storage/manifest"
	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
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

// add notes a block that p has just parsed. Source is nil if it is not known.
func (g *countedGuard) add(source *manifest.Source, p *partial.Parser) error {
	if source == nil || !p.IsCounted() {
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
		g.times = group.New(g.ctx, partial.Counts, 1, g.memory)
		g.keys.Cells = make([]*decimal.Column, 1) // a 1 for each key
	}
	data, spans := g.keys.Data[:0], g.keys.Keys[:0]
	for i, span := range p.Batch.Keys {
		if len(p.Batch.Sets) > 0 && !hasCounted(p, i) { // One job writes a large set in many lines.
			continue
		}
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

// hasCounted reports whether one of the lines that p has parsed counts any distinct value.
func hasCounted(p *partial.Parser, line int) bool {
	cells := p.Batch.Cells
	for _, kind := range p.Kinds {
		if kind == aggregate.Counted {
			if count := cells[0].At(line); count.Int64() > 0 {
				return true
			}
		}
		cells = cells[len(kind.Cells):]
	}
	return false
}

// check fails if a salted key has come twice.
func (g *countedGuard) check() error {
	if g.times == nil {
		return nil
	}
	return g.times.Each(func(_ int, rows *partial.Batch) error {
		for i, flat := range rows.Keys {
			if times := rows.Cells[0].At(i); times.Int64() > 1 {
				return fmt.Errorf("the salted key %s has more than one counted partial, so they are from two jobs: %s", message.Quote(flat.In(rows.Data)), countedCure)
			}
		}
		return nil
	})
}

func (g *countedGuard) close() {
	if g.times != nil {
		g.times.Close()
	}
}
