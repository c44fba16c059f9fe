package table

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// A Key is one that a sample has seen, with its likely number of records in the whole input.
type Key struct {
	Text   string
	Weight float64 // records that go to one share
	Copied float64 // records that go to every share
}

const (
	// grains is how many parts a reducer's load is made of, at the least: heavier
	// keys are listed, and the tail is cut as finely. Loads are even to about one part.
	grains = 256
	// mostRanges bounds the tail's size for very many reducers.
	mostRanges = 1 << 21
	// unseenShare of the records is taken to have keys that the sample has missed.
	unseenShare = 0.01
	// evenEnough is the load over the mean up to which no more keys are split.
	evenEnough = 1.02
	// mostSharesEach is how many shares make up the mean load when keys are split finest.
	mostSharesEach = 64
)

// Place returns a table that splits no key, and the loads that it expects.
func Place(keys []Key, reducers int) (*Table, []float64) {
	return newPlacing(keys, reducers).place(math.Inf(1))
}

// Split is Place, but splits the heaviest keys as far as even loads need it.
func Split(keys []Key, reducers int) (*Table, []float64) {
	p := newPlacing(keys, reducers)
	best, bestLoads := p.place(math.Inf(1))
	for shares := 2.0; shares <= mostSharesEach && slices.Max(bestLoads) > evenEnough*p.mean; shares *= 2 {
		if t, loads := p.place(p.mean / shares); slices.Max(loads) < slices.Max(bestLoads) {
			best, bestLoads = t, loads
		}
	}
	return best, bestLoads
}

type placing struct {
	reducers int
	mean     float64
	heavy    []Key     // heaviest first
	tail     []float64 // the weight of each range of hashes
}

func (k Key) total() float64 { return k.Weight + k.Copied }

func newPlacing(keys []Key, reducers int) *placing {
	p := &placing{reducers: reducers, tail: make([]float64, min(grains*reducers, mostRanges))}
	var total float64
	for _, k := range keys {
		total += k.total()
	}
	p.mean = total / float64(reducers)
	for i := range p.tail {
		p.tail[i] = max(total, 1) * unseenShare / float64(len(p.tail))
	}
	for _, k := range keys {
		if k.total() > p.mean/grains {
			p.heavy = append(p.heavy, k)
		} else {
			p.tail[rangeOf(xxh3.HashString(k.Text), len(p.tail))] += k.total()
		}
	}
	slices.SortFunc(p.heavy, func(a, b Key) int {
		return cmp.Or(cmp.Compare(b.total(), a.total()), strings.Compare(a.Text, b.Text))
	})
	return p
}

// place gives each heavy key, in shares of up to that weight, to the emptiest
// reducers. The tail then fills what room is left.
func (p *placing) place(share float64) (*Table, []float64) {
	t := &Table{Heavy: map[string][]int32{}}
	emptiest := &queue{loads: make([]float64, p.reducers)}
	for reducer := range int32(p.reducers) {
		emptiest.Push(reducer)
	}
	for _, k := range p.heavy {
		// A share smaller than its copies would add more work than it takes away.
		shares := min(max(math.Ceil(k.Weight/max(share, k.Copied)), 1), float64(p.reducers))
		chosen := make([]int32, int(shares))
		for i := range chosen {
			chosen[i] = heap.Pop(emptiest).(int32)
		}
		for _, reducer := range chosen {
			emptiest.loads[reducer] += k.Weight/shares + k.Copied
			heap.Push(emptiest, reducer)
		}
		t.Heavy[k.Text] = chosen
	}
	t.Tail = p.fill(emptiest.loads)
	return t, emptiest.loads
}

// fill deals out the tail's ranges so that the emptiest reducers end level. A
// reducer that is above that level already gets none.
func (p *placing) fill(loads []float64) []int32 {
	var volume float64
	for _, weight := range p.tail {
		volume += weight
	}
	below := 0.0
	for _, load := range slices.Sorted(slices.Values(loads)) {
		if load*below >= volume {
			break
		}
		volume, below = volume+load, below+1
	}
	level := volume / below

	tail := make([]int32, len(p.tail))
	reducer, room := 0, max(level-loads[0], 0)
	for i, weight := range p.tail {
		for room < weight/2 && reducer < len(loads)-1 {
			reducer++
			room += max(level-loads[reducer], 0)
		}
		tail[i], room = int32(reducer), room-weight
		loads[reducer] += weight
	}
	return tail
}

// A queue is a heap of reducers, the emptiest first.
type queue struct {
	reducers []int32
	loads    []float64 // by reducer
}

func (q *queue) Len() int           { return len(q.reducers) }
func (q *queue) Less(i, j int) bool { return q.loads[q.reducers[i]] < q.loads[q.reducers[j]] }
func (q *queue) Swap(i, j int)      { q.reducers[i], q.reducers[j] = q.reducers[j], q.reducers[i] }
func (q *queue) Push(reducer any)   { q.reducers = append(q.reducers, reducer.(int32)) }

func (q *queue) Pop() any {
	last := q.reducers[len(q.reducers)-1]
	q.reducers = q.reducers[:len(q.reducers)-1]
	return last
}
