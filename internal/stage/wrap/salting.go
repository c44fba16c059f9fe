package wrap

import (
	"bytes"
	"maps"
	"slices"

	"unskew/internal/hadoop/partition"
	"unskew/internal/hadoop/shuffle"
	"unskew/internal/salt"
	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// salting finds the hot groups of its own records, and routes them a window later.
type salting struct {
	rules  *shuffle.Rules
	stream *salt.Stream
	// isPlain says that a record's sort key is its group, which the stream keeps.
	isPlain bool
	// held has a line for each record of a window: its sort key and a NUL unless isPlain, and the rest.
	held    [salt.Slots][]byte
	records int64

	flat, group, order []byte
	groups             []scan.Span

	// The rest belongs to write.
	out      *sender
	reducers []int // by salted group
	spread   int64
}

func newSalting(m Mapper, out *sender) *salting {
	s := &salting{rules: m.Rules, isPlain: !m.Rules.OrdersGroups() && !m.Rules.HasComparator(), out: out}
	m.Salt.Mark, m.Salt.Reducers = key.Separator, m.Reducers
	s.stream = salt.NewStream(m.Salt, m.Memory/2, s.write)
	return s
}

func (s *salting) add(records []shuffle.Record) error {
	held := s.held[s.stream.Slot()]
	before := len(held)
	s.flat, s.groups = s.flat[:0], s.groups[:0]
	for _, r := range records {
		start := uint32(len(s.flat))
		s.flat = key.Flatten(s.flat, s.rules.Group(&s.group, r.Key))
		s.groups = append(s.groups, scan.Span{Start: start, End: uint32(len(s.flat))})
		if !s.isPlain {
			held = append(appendSortKey(held, &s.order, s.rules, r.Key), key.Reserved)
		}
		held = r.AppendRest(held)
	}
	s.held[s.stream.Slot()], s.flat = held, scan.Padded(s.flat)
	s.records += int64(len(records))
	return s.stream.Add(s.flat, s.groups, len(held)-before)
}

func (s *salting) close(err error) (int64, error) {
	err = s.stream.Close(s.records, err)
	return s.spread, err
}

func (s *salting) write(slot int, window *salt.Salted) error {
	held := s.held[slot]
	s.held[slot], s.spread = held[:0], s.spread+window.Spread
	s.reducers = s.reducers[:0]
	for _, salted := range window.Keys {
		s.reducers = append(s.reducers, s.reducerOf(salted.In(window.Data)))
	}
	s.announce(window)
	for _, id := range window.Of {
		end := bytes.IndexByte(held, '\n') + 1
		switch salted := window.Keys[id].In(window.Data); {
		case !s.isPlain:
			sortKey, rest, _ := bytes.Cut(held[:end], []byte{key.Reserved})
			s.out.send(s.reducers[id], sortKey, rest)
		case len(salted) == 0:
			s.out.send(s.reducers[id], nil, held[:end])
		default:
			s.out.sendSalted(salted, held[:end])
		}
		held = held[end:]
		if err := s.out.flush(writeSize); err != nil {
			return err
		}
	}
	return nil
}

func (s *salting) reducerOf(text []byte) int {
	return partition.Of(partition.Hash(text), s.out.reducers)
}

// announce tells the reducers of each hot group of a window. Its home is one of
// them, since other mappers may send their records there.
func (s *salting) announce(window *salt.Salted) {
	weights, shares := map[string]int64{}, map[string][]int{}
	for id, salted := range window.Keys {
		if group, _, isHot := bytes.Cut(salted.In(window.Data), []byte{key.Separator}); isHot {
			weights[string(group)] += window.Weights[id]
			shares[string(group)] = append(shares[string(group)], s.reducers[id])
		}
	}
	for _, group := range slices.Sorted(maps.Keys(shares)) { // Each attempt must write the same.
		for _, reducer := range append(shares[group], s.reducerOf([]byte(group))) {
			s.out.announce(reducer, []byte(group), weights[group])
		}
	}
}
