package analyze

import (
	"bytes"
	"io"
	"sync"

	"unskew/internal/aggregate"
	"unskew/internal/decimal"
	"unskew/internal/output"
	"unskew/internal/partial"
	"unskew/internal/partition"
	"unskew/internal/salt"
)

const (
	// onePercent is the share of the records from which a key is always named.
	onePercent = 0.01
	// maxHot leaves room for all keys with half that share.
	maxHot = 200
)

// multiples are the numbers of reducers to look ahead to, over the job's own.
// Each divides the next, so one table of loads serves them all.
var multiples = []int{2, 10, 100}

// A census is one pass over the counted keys.
type census struct {
	salts    salt.Options
	mapTasks int64   // a combiner passes a key on once in each
	hotShare float64 // from which keys are named
	hottest  output.Top

	mu   sync.Mutex
	idle []*tally
}

// A tally is what one thread has seen of the keys.
type tally struct {
	salter   *salt.Salter // only describes keys
	keys     int64
	fine     Loads // for the most reducers that are looked ahead to
	oneMore  Loads // for one more than the job has, which deals the keys anew
	combined Loads
	heaviest []weighed // by reducer
	window   window
}

type weighed struct {
	flat   []byte
	weight int64
}

// take empties totals into an analysis that has no verdict yet.
func (c *census) take(totals *aggregate.Totals) (*Analysis, error) {
	c.hottest.N = maxHot
	err := totals.Print(io.Discard, func(dst []byte, rows partial.Rows) []byte {
		t := c.borrow()
		c.hottest.Add(t.add(rows, c.mapTasks))
		c.mu.Lock()
		defer c.mu.Unlock()
		c.idle = append(c.idle, t)
		return dst
	})
	if err != nil {
		return nil, err
	}
	all := c.borrow()
	for _, t := range c.idle {
		all.merge(t)
	}
	return c.describe(all), nil
}

func (c *census) borrow() (t *tally) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		t, c.idle = c.idle[last], c.idle[:last]
		return t
	}
	reducers, most := c.salts.Reducers, c.salts.Reducers
	for _, multiple := range multiples {
		if reducers*multiple <= salt.MaxReducers {
			most = reducers * multiple
		}
	}
	return &tally{
		salter: salt.New(c.salts), fine: make(Loads, most), oneMore: make(Loads, reducers+1),
		combined: make(Loads, reducers), heaviest: make([]weighed, reducers), window: newWindow(reducers),
	}
}

// add tallies rows while it passes them on.
func (t *tally) add(rows partial.Rows, mapTasks int64) partial.Rows {
	return func(yield func([]byte, []decimal.Number) bool) {
		for flat, cells := range rows {
			k := t.salter.Key(flat, cells[0].Int64())
			reducer := int(k.Home)
			if k.Cold != salt.None {
				reducer = partition.Of(k.Hash, len(t.combined))
			}
			t.keys++
			t.fine[partition.Of(k.Hash, len(t.fine))] += k.Weight
			t.oneMore[partition.Of(k.Hash, len(t.oneMore))] += k.Weight
			t.combined[reducer] += min(k.Weight, mapTasks)
			if best := &t.heaviest[reducer]; k.Weight >= best.weight {
				best.challenge(flat, k.Weight)
			}
			if t.window.add(k); !yield(flat, cells) {
				return
			}
		}
	}
}

// challenge keeps the heavier key, and in a tie the first.
func (w *weighed) challenge(flat []byte, weight int64) {
	if weight > w.weight || weight == w.weight && bytes.Compare(flat, w.flat) < 0 {
		w.flat, w.weight = append(w.flat[:0], flat...), weight
	}
}

func (t *tally) merge(other *tally) {
	t.keys += other.keys
	t.fine.add(other.fine)
	t.oneMore.add(other.oneMore)
	t.combined.add(other.combined)
	for reducer, best := range other.heaviest {
		t.heaviest[reducer].challenge(best.flat, best.weight)
	}
	t.window.merge(&other.window)
}

func (c *census) describe(t *tally) *Analysis {
	reducers := c.salts.Reducers
	a := &Analysis{Keys: t.keys, HotShare: c.hotShare, Unsalted: t.fine.fold(reducers), Combined: t.combined}
	for _, load := range a.Unsalted {
		a.Records += load
	}
	a.Salted = t.window.spread(c.salts, a.Records, a.Keys)
	if a.Records == 0 {
		return a
	}
	a.More = []Outlook{{reducers + 1, t.oneMore.Max()}}
	for _, multiple := range multiples {
		if more := reducers * multiple; more > reducers+1 && more <= len(t.fine) {
			a.More = append(a.More, Outlook{more, t.fine.fold(more).Max()})
		}
	}
	name := func(flat []byte, count int64) Key {
		return Key{columnsOf(flat), count, float64(count) / float64(a.Records), partition.Of(t.salter.Key(flat, 0).Hash, reducers)}
	}
	culprit := t.heaviest[a.Unsalted.Busiest()]
	a.Culprit = name(culprit.flat, culprit.weight)
	for _, row := range c.hottest.Rows() {
		// With many reducers, a smaller share is enough to fill half of one.
		k := name(row.Key, row.Value.Int64())
		if a.Floor = max(a.Floor, k.Count); k.Share >= c.hotShare || k.Share*float64(reducers) >= 0.5 && k.Count >= salt.Frequent {
			a.Hot = append(a.Hot, k)
		}
	}
	return a
}
