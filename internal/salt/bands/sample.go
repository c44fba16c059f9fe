package bands

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"unskew/internal/salt/table"
	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/multiset"
	"unskew/internal/value/partial"
)

const (
	// A key is hot from this part of a reducer's records on. Lighter ones can be placed evenly enough whole.
	hotDivisor = 16
	// A band has at most this part of a reducer's records, which keeps loads even,
	// and of its key's, which keeps the search short.
	bandDivisor = 64
	// leastSampled is how many different numbers of the sample a band has, at the least.
	leastSampled = 16

	// How many records a Sample keeps, if each of their numbers may take bytesPerNumber of its memory.
	fewestKept, mostKept = 1 << 10, 1 << 20
	bytesPerNumber       = 512
)

// A Sample keeps as many records as its memory allows, drawn evenly from those that it is given.
type Sample struct {
	shape   partial.Shape
	room    int
	seen    int
	records []record
	lot     *rand.Rand
	sorter  multiset.Sorter
}

type record struct {
	flat    string
	numbers []decimal.Number // by set
}

// NewSample returns an empty Sample for a shape that has sets.
func NewSample(shape partial.Shape, memory int64) *Sample {
	room := min(max(memory/bytesPerNumber/int64(len(shape.Sets())), fewestKept), mostKept)
	return &Sample{shape: shape, room: int(room), lot: rand.New(rand.NewPCG(0, 0))}
}

// Add takes a partial for each of some records.
func (s *Sample) Add(b *partial.Batch) {
	for i, flat := range b.Keys {
		s.seen++
		slot := len(s.records)
		if slot < s.room {
			s.records = append(s.records, record{numbers: make([]decimal.Number, len(b.Sets))})
		} else {
			slot = s.lot.IntN(s.seen)
		}
		if slot >= s.room {
			continue
		}
		s.records[slot].flat = string(flat.In(b.Data))
		for set := range b.Sets {
			s.records[slot].numbers[set] = b.Sets[set].Numbers.At(i)
		}
	}
}

// Options say which keys to cut, and for what.
type Options struct {
	Reducers int
	Hot      [][]byte // if any, these flat keys are cut and no others
	Bands    int      // with Hot: into how many, as far as the sample has numbers for them
}

// Table returns a table that would give all reducers the same part of s.
func (s *Sample) Table(opt Options) *Table {
	t := &Table{Reducers: opt.Reducers, Hot: map[string]*Key{}}
	perReducer := max(len(s.records)/opt.Reducers, 1)
	var placed []table.Key
	for flat, records := range s.byKey() {
		isHot := opt.Reducers > 1 && len(records) > max(perReducer/hotDivisor, 2*leastSampled)
		if opt.Hot != nil {
			isHot = slices.ContainsFunc(opt.Hot, func(hot []byte) bool { return string(hot) == flat })
		}
		if !isHot {
			wire, _ := key.Wire(nil, []byte(flat))
			placed = append(placed, table.Key{Text: string(wire), Weight: s.weigh(records)})
			continue
		}
		t.Hot[flat] = new(Key)
		for set := range s.shape.Sets() {
			numbers := s.different(records, set)
			bands := min(max(bandDivisor, bandDivisor*len(records)/perReducer), numbers.Len()/leastSampled)
			if opt.Bands > 0 {
				bands = min(opt.Bands, numbers.Len())
			}
			placed = t.cut(t.Hot[flat], &numbers.Numbers, max(bands, 1), placed)
		}
	}
	t.Places, _ = table.Place(placed, opt.Reducers)
	return t
}

// byKey yields the records of each key in order.
func (s *Sample) byKey() iter.Seq2[string, []record] {
	slices.SortFunc(s.records, func(a, b record) int { return strings.Compare(a.flat, b.flat) })
	return func(yield func(string, []record) bool) {
		for rest := s.records; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].flat == rest[0].flat {
				n++
			}
			if !yield(rest[0].flat, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// different returns the numbers that some records have for a set, in order and each
// once. Mappers combine equal numbers, so it is the different ones that load a reducer.
func (s *Sample) different(records []record, set int) *multiset.Values {
	numbers := new(multiset.Values)
	for _, r := range records {
		if !r.numbers[set].Missing() {
			numbers.Add(r.numbers[set], 1)
		}
	}
	s.sorter.Sort(numbers)
	return numbers
}

// weigh returns the load of a whole key, in numbers.
func (s *Sample) weigh(records []record) float64 {
	weight := 1 // the key itself
	for set := range records[0].numbers {
		weight += s.different(records, set).Len()
	}
	for _, kind := range s.shape.Kinds {
		if kind.Takes == aggregate.Values {
			weight += len(records)
		}
	}
	return float64(weight)
}

// cut gives a key's next set that many bands, with equal parts of some numbers, and appends their loads.
func (t *Table) cut(k *Key, numbers *decimal.Column, bands int, loads []table.Key) []table.Key {
	cuts := Cuts{First: t.Bands}
	for band := range bands {
		start, end := band*numbers.Len()/bands, (band+1)*numbers.Len()/bands
		if band > 0 {
			cuts.Starts = append(cuts.Starts, numbers.At(start))
		}
		loads = append(loads, table.Key{Text: bandName(t.Bands + band), Weight: float64(end - start)})
	}
	k.Sets, t.Bands = append(k.Sets, cuts), t.Bands+bands
	return loads
}
