package salt

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"unskew/internal/hadoop/partition"
	"unskew/internal/value/key"
)

const (
	// Even is the imbalance up to which data is left alone.
	Even = 1.05
	// MinLines is the size of the smallest input that is spread.
	MinLines = 1000
	// Frequent is the number of records from which a key is worth spreading.
	Frequent = 50
	// MaxReducers bounds the tables that are kept for each reducer.
	MaxReducers = partition.MaxReducers

	slack      = 1.002 // once spreading, how far above the mean a reducer may stay
	noise      = 5     // standard deviations that a shuffled input will not show by chance
	remembered = 1 << 16
)

// Options say which keys to spread, and over what.
type Options struct {
	Reducers int
	Mark     byte     // default: Mark
	Hot      [][]byte // if any, these flat keys are spread and no others
	Salts    int      // with Hot: how many salts to deal round-robin, instead of aiming
	ByValue  bool     // a hash of each record's value picks its salt
	All      bool     // with ByValue: every key is spread, so all mappers agree
	Wire     bool     // keys travel as key.Wire writes them, not flat
}

// FlatKeys returns the flat form of keys that users have named, with tabs between that many columns.
func FlatKeys(named []string, columns int) (keys [][]byte) {
	for _, text := range named {
		var flat []byte
		for _, column := range bytes.SplitN([]byte(text), []byte("\t"), columns) {
			flat = append(key.Flatten(flat, column), key.Separator)
		}
		keys = append(keys, flat[:len(flat)-1])
	}
	return keys
}

// A Key is a key with its weight in records, as a Salter sees it.
type Key struct {
	Weight int64
	Hash   uint32 // Hadoop's
	Home   int32  // its reducer unless it is spread
	Cold   Salt   // its salt unless it is spread
	Hot    bool
}

// A Share is the part of a key's records that goes to one reducer.
type Share struct {
	Key, Reducer int
	Weight       int64
}

// A Salter decides which keys to spread, and where to.
//
// It takes the input as a series of windows, each a list of keys and weights.
// Every window is first observed, which tells whether the data is skewed, and
// later spread. Spreading moves the heaviest keys off each reducer that is above
// the mean, and shares them out among the emptiest.
type Salter struct {
	opt   Options
	hints map[string]bool
	wire  []byte

	unsalted []int64 // by reducer, of the windows observed
	observed int64
	proven   bool // the skew is more than chance
	skewed   bool

	loads  []int64 // by reducer, of the windows spread
	placed int64
	hot    map[uint32]bool // by hash; a key once spread stays so
	order  []int
	shares []Share
}

// New returns a Salter that has seen nothing.
func New(opt Options) *Salter {
	opt.Reducers, opt.Mark = max(opt.Reducers, 1), cmp.Or(opt.Mark, Mark)
	s := &Salter{opt: opt, hints: map[string]bool{}, hot: map[uint32]bool{},
		unsalted: make([]int64, opt.Reducers), loads: make([]int64, opt.Reducers)}
	for _, flat := range opt.Hot {
		s.hints[string(flat)] = true
	}
	return s
}

// Describe makes k stand for a flat key. Returning a Key would take longer than
// hashing it.
func (s *Salter) Describe(k *Key, flat []byte, weight int64) {
	wire := flat
	if s.opt.Wire && !key.Plain(flat) {
		s.wire, _ = key.Wire(s.wire[:0], flat)
		wire = s.wire
	}
	hash := partition.Hash(wire)
	home, cold := hash, None
	if bytes.IndexByte(flat, s.opt.Mark) >= 0 && len(Strip(flat, s.opt.Mark)) < len(flat) {
		home, cold = partition.Extend(hash, []byte{s.opt.Mark, '0'}), 0
	}
	k.Weight, k.Hash, k.Home, k.Cold = weight, hash, int32(partition.Of(home, s.opt.Reducers)), cold
	k.Hot = (s.opt.Reducers > 1 || s.opt.Salts > 0) && (s.opt.All || len(s.hints) > 0 && s.hints[string(flat)])
}

// Observe looks at a window for signs of skew.
func (s *Salter) Observe(keys []Key) {
	for i := range keys {
		s.unsalted[keys[i].Home] += keys[i].Weight
		s.observed += keys[i].Weight
	}
	mean := float64(s.observed) / float64(len(s.unsalted))
	if s.observed >= MinLines && float64(slices.Max(s.unsalted)) > Even*mean+noise*math.Sqrt(mean) {
		s.proven, s.skewed = true, true
	}
}

// End says that every window has been observed, so that their imbalance is no
// longer a sample's, and how many lines they came from.
func (s *Salter) End(lines int64) {
	s.proven = s.proven && lines >= MinLines
	s.skewed = s.proven || lines >= MinLines && partition.Imbalance(s.unsalted) > Even
}

// Loads returns the weight that each reducer has been given.
func (s *Salter) Loads() []int64 { return s.loads }

// Spread marks the hot keys of the next window, and returns their shares, those
// of each key together. They are valid until the next call.
func (s *Salter) Spread(keys []Key) []Share {
	var weight int64
	for i := range keys {
		k := &keys[i]
		k.Hot = k.Hot || len(s.hot) > 0 && s.hot[k.Hash]
		if !k.Hot {
			s.loads[k.Home] += k.Weight
		}
		weight += k.Weight
	}
	s.placed += weight
	if s.skewed && len(s.hints) == 0 && weight > 0 {
		s.promote(keys, weight)
	}
	return s.shareOut(keys)
}

// promote makes keys hot, heaviest first, until no reducer is above the mean.
func (s *Salter) promote(keys []Key, window int64) {
	limit := int64(math.Ceil(slack * float64(s.placed) / float64(len(s.loads))))
	least := int64(1)
	if s.opt.ByValue {
		limit = 0 // hashed values fall evenly, so they cannot fill what other keys leave
	}
	if !s.proven || s.opt.ByValue {
		least = max(int64(Frequent*float64(window)/float64(s.observed)), 2)
	}
	s.order = s.order[:0]
	for i := range keys {
		if k := &keys[i]; !k.Hot && k.Weight >= least && s.loads[k.Home] > limit {
			s.order = append(s.order, i)
		}
	}
	slices.SortFunc(s.order, func(a, b int) int { return cmp.Compare(keys[b].Weight, keys[a].Weight) })
	if len(s.hot) > remembered {
		clear(s.hot)
	}
	for _, i := range s.order {
		if k := &keys[i]; s.loads[k.Home] > limit {
			k.Hot = true
			s.loads[k.Home] -= k.Weight
			if k.Weight >= Frequent {
				s.hot[k.Hash] = true
			}
		}
	}
}

// shareOut divides the hot keys so that the emptiest reducers end level.
func (s *Salter) shareOut(keys []Key) []Share {
	var hotWeight int64
	for i := range keys {
		if keys[i].Hot {
			hotWeight += keys[i].Weight
		}
	}
	s.shares = s.shares[:0]
	if hotWeight == 0 {
		return nil
	}
	takers, total := s.emptiest(hotWeight)
	count := int64(len(takers))
	next := int64(0)
	for i := range keys {
		for left := keys[i].Weight; keys[i].Hot && left > 0; {
			reducer := takers[next]
			level := (total + count - 1 - next) / count // the first takers get the remainder
			weight := min(left, level-s.loads[reducer])
			if weight <= 0 {
				next++
				continue
			}
			s.shares = append(s.shares, Share{i, reducer, weight})
			s.loads[reducer] += weight
			left -= weight
		}
	}
	return s.shares
}

// emptiest returns the reducers that more weight would raise to one level,
// emptiest first, and what their loads would then add up to.
func (s *Salter) emptiest(weight int64) (takers []int, total int64) {
	s.order = s.order[:0]
	for reducer := range s.loads {
		s.order = append(s.order, reducer)
	}
	slices.SortStableFunc(s.order, func(a, b int) int { return cmp.Compare(s.loads[a], s.loads[b]) })
	total = weight
	count := 0
	for count < len(s.order) && s.loads[s.order[count]]*int64(count) < total {
		total += s.loads[s.order[count]]
		count++
	}
	return s.order[:count], total
}
