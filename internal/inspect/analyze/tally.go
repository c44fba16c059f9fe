package analyze

import (
	"bytes"

	"unskew/internal/hadoop/partition"
	"unskew/internal/salt"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
)

// A tally is what one thread has seen of the keys.
type tally struct {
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
	salter  *salt.Salter // only describes keys
	ownHash func(key []byte) uint32
	text    []byte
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

// add tallies a batch of rows, and returns those with at least hot records.
func (t *tally) add(rows *partial.Batch, hot int64) *partial.Batch {
	t.ranges++
	hottest := &partial.Batch{Cells: partial.NewCells(1)}
	for i, flat := range rows.Keys {
		count := rows.Cells[0].At(i)
		t.place(flat.In(rows.Data), count.Int64())
		if count.Int64() >= hot {
			hottest.Append(flat.In(rows.Data), []decimal.Number{count})
		}
	}
	t.flush()
	return hottest
}

func (t *tally) describe(k *salt.Key, flat []byte, weight int64) {
	if t.ownHash == nil {
		t.salter.Describe(k, flat, weight)
		return
	}
	t.text = key.Restore(t.text[:0], flat)
	hash := t.ownHash(t.text)
	*k = salt.Key{Weight: weight, Hash: hash, Home: int32(partition.Of(hash, len(t.heaviest))), Cold: salt.None}
}

func (t *tally) place(flat []byte, weight int64) {
	if t.waiting == len(t.pending) {
		t.flush()
	}
	p := &t.pending[t.waiting]
	t.waiting++
	t.describe(&p.Key, flat, weight)
	reducer := int(p.Home)
	if p.Cold != salt.None { // with no salts at all, it would go elsewhere
		reducer = partition.Of(p.Hash, len(t.heaviest))
	}
	p.reducer = reducer
	// Keys rise within a range, so only its first can win a tie.
	if best := &t.heaviest[reducer]; weight > best.weight || weight == best.weight && best.met != t.ranges {
		best.challenge(flat, weight)
		best.met = t.ranges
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
