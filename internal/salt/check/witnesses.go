package check

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"unskew/internal/hadoop/shuffle"
)

// Witnesses are a bounded number of a key's records, chosen so that no kind of
// record is missed. The one right-hand row of a join may be among millions of
// left-hand rows, but it comes from another input, or has another shape. So each
// stratum, which is an input and a shape, is sampled by itself.
type Witnesses struct {
	Count   int64 // of all the records
	Strata  map[Stratum]*Drawn
	Dropped map[Stratum]int64 // records of strata that were dropped, by input and by shape

	random rand.PCG
}

// A Stratum is the number of an input in its upper half, and a shape in its lower.
type Stratum uint64

func (s Stratum) input() Stratum { return s | math.MaxUint32 }
func (s Stratum) shape() Stratum { return s | math.MaxUint32<<32 }

// stratumOf takes for a record's shape the number of its value's fields, and the
// first byte of its line's second field, where joins keep their tag.
func stratumOf(input int, r shuffle.Record) Stratum {
	second := r.Value
	if tab := bytes.IndexByte(r.Key, '\t'); tab >= 0 {
		second = r.Key[tab+1:]
	}
	shape := uint16(bytes.Count(r.Value, []byte{'\t'})) << 8
	if len(second) > 0 {
		shape |= uint16(second[0])
	}
	return Stratum(input)<<32 | Stratum(shape)
}

// Drawn is a random sample of a stratum.
type Drawn struct {
	Count   int64
	Records []shuffle.Record
}

const (
	perStratum = 16
	// largeRecord is the size from which a stratum keeps only its first two.
	largeRecord = 16 << 10
	// Once there are mostStrata, all but keptStrata are dropped.
	mostStrata, keptStrata = 512, 96
)

// Add counts a record of an input, and may keep a copy.
func (w *Witnesses) Add(input int, r shuffle.Record) {
	w.Count++
	drawn := w.stratum(stratumOf(input, r))
	drawn.Count++
	room := perStratum
	if len(r.Key)+len(r.Value) > largeRecord {
		room = 2
	}
	if len(drawn.Records) < room {
		drawn.Records = append(drawn.Records, r.Clone())
	} else if at := w.random.Uint64() >> 32 * uint64(drawn.Count) >> 32; at < uint64(room) {
		drawn.Records[at] = r.Clone()
	}
}

func (w *Witnesses) stratum(s Stratum) *Drawn {
	if drawn := w.Strata[s]; drawn != nil {
		return drawn
	}
	if w.Strata == nil {
		w.Strata = map[Stratum]*Drawn{}
	}
	if len(w.Strata) == mostStrata {
		w.dropStrata(keptStrata)
	}
	w.Strata[s] = new(Drawn)
	return w.Strata[s]
}

func (w *Witnesses) countDropped(s Stratum, count int64) {
	if w.Dropped == nil {
		w.Dropped = map[Stratum]int64{}
	}
	w.Dropped[s] += count
}

// dropStrata keeps that many: mostly those whose input or shape is rarest, and a few of the commonest.
func (w *Witnesses) dropStrata(keep int) {
	if len(w.Strata) <= keep {
		return
	}
	totals := map[Stratum]int64{}
	maps.Copy(totals, w.Dropped)
	for s, drawn := range w.Strata {
		totals[s.input()] += drawn.Count
		totals[s.shape()] += drawn.Count
	}
	frequency := func(s Stratum) int64 { return min(totals[s.input()], totals[s.shape()]) }
	rarestFirst := slices.SortedFunc(maps.Keys(w.Strata), func(a, b Stratum) int {
		return cmp.Or(cmp.Compare(frequency(a), frequency(b)), cmp.Compare(a, b))
	})
	common := keep / 4
	for _, s := range rarestFirst[keep-common : len(rarestFirst)-common] {
		w.countDropped(s.input(), w.Strata[s].Count)
		w.countDropped(s.shape(), w.Strata[s].Count)
		delete(w.Strata, s)
	}
}

// trim keeps that many records at most, and as many of each stratum as of any other.
func (w *Witnesses) trim(most int) {
	w.dropStrata(min(most, keptStrata))
	for _, drawn := range w.Strata {
		drawn.Records = drawn.Records[:min(len(drawn.Records), most/len(w.Strata))]
	}
}

// join adds the witnesses of another share.
func (w *Witnesses) join(other *Witnesses) {
	w.Count += other.Count
	for s, count := range other.Dropped {
		w.countDropped(s, count)
	}
	for _, s := range slices.Sorted(maps.Keys(other.Strata)) {
		drawn := w.stratum(s)
		drawn.Count += other.Strata[s].Count
		if len(drawn.Records) < mostOwn {
			drawn.Records = append(drawn.Records, other.Strata[s].Records...)
		}
	}
}

// pick returns that many records at most, in the order of their lines.
func (w *Witnesses) pick(most int) (records []shuffle.Record) {
	w.trim(most)
	for _, drawn := range w.Strata {
		records = append(records, drawn.Records...)
	}
	slices.SortFunc(records, func(a, b shuffle.Record) int {
		return cmp.Or(bytes.Compare(a.Key, b.Key), bytes.Compare(a.Value, b.Value))
	})
	return records
}
