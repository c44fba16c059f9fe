package analyze

import (
	"bytes"
	"io"
	"math"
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
	records  int64
	mapTasks int64   // a combiner passes a key on once in each
	hotShare float64 // from which keys are named
	hottest  output.Top

	mu   sync.Mutex
	idle []*tally
}

// A tally is what one thread has seen of the keys.
type tally struct {
	salter   *salt.Salter // only describes keys
	mapTasks int64
	ranges   int
	keys     int64
	fine     Loads // for the most reducers that are looked ahead to
	oneMore  Loads // for one more than the job has, which deals the keys anew
	combined Loads
	heaviest []weighed // by reducer
	window   window

	pending [256]placed
	waiting int
}

// A placed key knows its index in each of a tally's loads.
type placed struct {
	salt.Key
	reducer, fine, oneMore int
}

type weighed struct {
	flat   []byte
	weight int64
	met    int // the last range to challenge it
}

// take empties totals into an analysis that has no verdict yet.
func (c *census) take(totals *aggregate.Totals) (*Analysis, error) {
	// With many reducers, a smaller share is enough to fill half of one.
	records := float64(c.records)
	hot := int64(math.Ceil(min(c.hotShare*records, max(records/float64(2*c.salts.Reducers), salt.Frequent)) - 1e-6))
	c.hottest.N = maxHot
	err := totals.Print(io.Discard, func(dst []byte, rows partial.Rows) []byte {
		t := c.borrow()
		c.hottest.Add(t.add(rows, hot))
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
		salter: salt.New(c.salts), mapTasks: c.mapTasks, fine: make(Loads, most), oneMore: make(Loads, reducers+1),
		combined: make(Loads, reducers), heaviest: make([]weighed, reducers), window: newWindow(reducers),
	}
}

// add tallies a range of rows, and passes on those with at least hot records.
func (t *tally) add(rows partial.Rows, hot int64) partial.Rows {
	return func(yield func([]byte, []decimal.Number) bool) {
		defer t.flush()
		t.ranges++
		for flat, cells := range rows {
			p := &t.pending[t.waiting]
			p.Key = t.salter.Key(flat, cells[0].Int64())
			if p.reducer = int(p.Home); p.Cold != salt.None {
				p.reducer = partition.Of(p.Hash, len(t.heaviest))
			}
			// Keys rise within a range, so only its first can win a tie.
			if best := &t.heaviest[p.reducer]; p.Weight > best.weight || p.Weight == best.weight && best.met != t.ranges {
				best.challenge(flat, p.Weight)
				best.met = t.ranges
			}
			if t.waiting++; t.waiting == len(t.pending) {
				t.flush()
			}
			if p.Weight >= hot && !yield(flat, cells) {
				return
			}
		}
	}
}

// flush adds the pending keys to the loads. Done key by key, each store would
// hold up the next key until its place was hashed and divided.
func (t *tally) flush() {
	pending := t.pending[:t.waiting]
	for i := range pending {
		p := &pending[i]
		p.fine, p.oneMore = partition.Of(p.Hash, len(t.fine)), partition.Of(p.Hash, len(t.oneMore))
	}
	fine, oneMore, combined, mapTasks := t.fine, t.oneMore, t.combined, t.mapTasks
	for i := range pending {
		p := &pending[i]
		weight, a, b, c := p.Weight, &fine[p.fine], &oneMore[p.oneMore], &combined[p.reducer]
		*a, *b, *c = *a+weight, *b+weight, *c+min(weight, mapTasks)
	}
	for i := range pending {
		t.window.add(&pending[i].Key)
	}
	t.keys, t.waiting = t.keys+int64(len(pending)), 0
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
	a := &Analysis{Records: c.records, Keys: t.keys, HotShare: c.hotShare, Unsalted: t.fine.fold(reducers), Combined: t.combined}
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
		a.Hot = append(a.Hot, name(row.Key, row.Value.Int64()))
	}
	for _, best := range t.heaviest {
		a.Floor = max(a.Floor, best.weight)
	}
	return a
}
