package grid

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"unskew/internal/job"
)

const (
	// No key is split if whole keys keep every reducer within so much of its due. Counts
	// from a sample may be a little off, so they must do better.
	evenIfCounted, evenIfSampled = 1.08, 1.06
	// Nor is one split just to even out what reducers read, while that is within so much.
	evenReading = 1.25
	// Split keys fill reducers up to this much of their due, which spares them slivers.
	fullness = 1.01
	// A share is at most this much of a reducer's due, if copies are cheap. Then
	// it hardly matters if the sample has misjudged the key.
	smallShare = 0.01
	// With thousands of reducers shares are larger, so that a Table has about this many at most.
	mostShares = 200_000
	// Copies are cheap while they add at most this much to the rows of a key.
	cheapCopies = 0.25
	// A key is mostly read if its part of what is written is at most this much of its part
	// of what is read. Such keys go last, to the reducers that grids have given the least to read.
	mostlyRead = 0.02
)

// A balance places heavy keys on reducers.
type balance struct {
	kind  job.JoinType
	homes []Load // with every key at its home
	due   Load   // the least that the busiest reducer can have
	even  float64
}

func newBalance(kind job.JoinType, homes []Load, counted bool) *balance {
	b := &balance{kind: kind, homes: homes, even: evenIfSampled}
	if counted {
		b.even = evenIfCounted
	}
	for _, load := range homes {
		b.due = b.due.plus(load.times(1 / float64(len(homes))))
	}
	// Making n pairs takes at least √n rows of each side.
	b.due = Load{max(b.due.Read, 2*math.Sqrt(b.due.Written), 1), max(b.due.Written, 1)}
	return b
}

// cost measures both kinds of work in one.
func (b *balance) cost(load Load) float64 {
	return load.Read/b.due.Read + load.Written/b.due.Written
}

// isWithin reports whether no reducer has more than so many times its due.
func (b *balance) isWithin(loads []Load, most Load) bool {
	return !slices.ContainsFunc(loads, func(load Load) bool {
		return load.Read > most.Read*b.due.Read || load.Written > most.Written*b.due.Written
	})
}

// place does as little as evens out the reducers: nothing, or moving whole keys, or splitting some.
func (b *balance) place(heavy []weighed) ([]Grid, []Load) {
	const alreadyEven = 1.02
	if b.isWithin(b.homes, Load{alreadyEven, alreadyEven}) {
		return nil, b.homes
	}
	slices.SortStableFunc(heavy, func(x, y weighed) int { return cmp.Compare(b.cost(y.Load), b.cost(x.Load)) })
	p := b.without(heavy)
	// Each kind of work weighs the more, the less it may exceed its due.
	p.orderBy(func(load Load) float64 {
		return b.cost(Load{load.Read / (evenReading - 1), load.Written / (b.even - 1)})
	})
	for _, key := range heavy {
		p.deal(key, 1, math.Inf(1))
	}
	if !b.isWithin(p.loads, Load{evenReading, b.even}) {
		p = b.split(heavy)
	}
	return p.grids, p.loads
}

// split deals out the keys that fit in equal shares, and pours the others into the room that is left.
func (b *balance) split(heavy []weighed) *placing {
	p := b.without(heavy)
	var poured, last []weighed
	for _, key := range heavy {
		if key.Written/b.due.Written <= mostlyRead*key.Read/b.due.Read {
			last = append(last, key)
		} else if !p.deal(key, b.shares(key), fullness*b.due.Written) {
			poured = append(poured, key)
		}
	}
	p.orderBy(func(load Load) float64 { return load.Written })
	// The lightest go first, or they would be left the scraps of room, and every scrap costs copies.
	for _, key := range slices.Backward(poured) {
		p.pour(key)
	}
	p.orderBy(func(load Load) float64 { return load.Read })
	for _, key := range last {
		p.deal(key, b.shares(key), math.Inf(1))
	}
	return p
}

// splitSide returns the side to split if only one is: the larger. A side that
// was not seen with the key cannot be, and nor can the right of a semi or anti join.
func (b *balance) splitSide(key weighed) job.Side {
	if !b.kind.Pairs() || key.seen[job.Right] == 0 || key.seen[job.Left] > 0 && key.rows[job.Left] >= key.rows[job.Right] {
		return job.Left
	}
	return job.Right
}

// copied returns how many rows each further share of a key would read.
func (b *balance) copied(key weighed, side job.Side) float64 {
	if side == job.Right && !b.kind.Pairs() {
		return min(key.rows[side], 1)
	}
	return key.rows[side]
}

// shares returns into how many equal ones a key is cheaply cut.
func (b *balance) shares(key weighed) int {
	side := b.splitSide(key)
	if key.seen[side] == 0 {
		return 1
	}
	allCost := b.cost(b.due) * float64(len(b.homes))
	wanted := math.Ceil(b.cost(key.Load) / max(smallShare, allCost/mostShares))
	affordable := cheapCopies * key.rows[side] / max(b.copied(key, side.Other()), 1)
	return int(max(min(wanted, affordable, float64(len(b.homes))), 1))
}

// A placing is one attempt. It is a heap of reducers, the emptiest first.
type placing struct {
	*balance
	loads    []Load
	reducers []int
	measure  func(Load) float64
	grids    []Grid
}

// without starts a placing in which the heavy keys are nowhere yet.
func (b *balance) without(heavy []weighed) *placing {
	p := &placing{balance: b, loads: slices.Clone(b.homes)}
	for _, key := range heavy {
		p.loads[key.home] = p.loads[key.home].plus(key.times(-1))
	}
	for reducer := range p.loads {
		p.reducers = append(p.reducers, reducer)
	}
	p.orderBy(b.cost)
	return p
}

func (p *placing) orderBy(measure func(Load) float64) {
	p.measure = measure
	heap.Init(p)
}

func (p *placing) Len() int      { return len(p.reducers) }
func (p *placing) Swap(i, j int) { p.reducers[i], p.reducers[j] = p.reducers[j], p.reducers[i] }
func (p *placing) Less(i, j int) bool {
	return p.measure(p.loads[p.reducers[i]]) < p.measure(p.loads[p.reducers[j]])
}
func (p *placing) Push(reducer any) { p.reducers = append(p.reducers, reducer.(int)) }
func (p *placing) Pop() any {
	last := p.reducers[len(p.reducers)-1]
	p.reducers = p.reducers[:len(p.reducers)-1]
	return last
}

// A share is the part of a key's pairs that one reducer makes.
type share struct {
	reducer int
	size    float64 // beside the key's other shares
}

func (p *placing) takeEmptiest() int { return heap.Pop(p).(int) }

func (p *placing) giveBack(shares []share) {
	for _, s := range shares {
		heap.Push(p, s.reducer)
	}
}

// deal gives a key to the n emptiest reducers, unless one would then write more than most.
func (p *placing) deal(key weighed, n int, most float64) (fits bool) {
	shares := make([]share, n)
	defer p.giveBack(shares)
	fits = true
	for i := range shares {
		shares[i] = share{p.takeEmptiest(), 1}
		fits = fits && p.loads[shares[i].reducer].Written+key.Written/float64(n) <= most
	}
	strips := 1
	if p.splitSide(key) == job.Left {
		strips = n
	}
	if fits {
		p.cut(key, shares, strips)
	}
	return fits
}

// pour fills the emptiest reducers with a key, one after the other.
func (p *placing) pour(key weighed) {
	var shares []share
	most := max(key.rows[job.Left], 1) * max(key.rows[job.Right], 1) // a cell has at least one pair
	if key.seen[p.splitSide(key)] == 0 {
		most = 1
	}
	for rest := key.Written; rest > 0 && p.Len() > 0 && float64(len(shares)) < most; {
		reducer := p.takeEmptiest()
		room := fullness*p.due.Written - p.loads[reducer].Written
		if room <= 0 && len(shares) > 0 {
			heap.Push(p, reducer)
			break
		}
		size := rest
		if room > 0 {
			size = min(room, rest)
		}
		shares, rest = append(shares, share{reducer, size}), rest-size
	}
	p.cut(key, shares, p.strips(key, len(shares)))
	p.giveBack(shares)
}

// strips returns into how many to cut a key with n cells, so that they read the fewest rows.
func (p *placing) strips(key weighed, n int) int {
	switch {
	case !p.kind.Pairs() || key.seen[job.Right] == 0:
		return n
	case key.seen[job.Left] == 0:
		return 1
	}
	square := math.Sqrt(float64(n) * key.rows[job.Left] / key.rows[job.Right])
	return min(max(int(math.Round(square)), 1), n)
}

// cut makes the Grid of a key, and adds its work to its reducers.
func (p *placing) cut(key weighed, shares []share, strips int) {
	byStrip, sizes, total := make([][]share, strips), make([]float64, strips), 0.0
	for i, s := range shares {
		byStrip[i%strips] = append(byStrip[i%strips], s)
		sizes[i%strips] += s.size
		total += s.size
	}
	grid := Grid{Key: key.key, Strips: make([]Strip, strips)}
	for i, until := range turns(sizes) {
		grid.Strips[i].Until = until
		var widths []float64
		for _, s := range byStrip[i] {
			widths = append(widths, s.size)
			read := key.rows[job.Left]*sizes[i]/total + p.copied(key, job.Right)*s.size/sizes[i]
			p.loads[s.reducer] = p.loads[s.reducer].plus(Load{read, key.Written * s.size / total})
		}
		for j, until := range turns(widths) {
			grid.Strips[i].Cells = append(grid.Strips[i].Cells, Cell{until, byStrip[i][j].reducer})
		}
	}
	if len(shares) > 1 || shares[0].reducer != key.home {
		p.grids = append(p.grids, grid)
	}
}

// turns returns the last turn of each of some parts, which together take all.
func turns(sizes []float64) []Turn {
	var total, sum float64
	for _, size := range sizes {
		total += size
	}
	untils := make([]Turn, len(sizes))
	for i, size := range sizes {
		sum += size
		untils[i] = Turn(min(sum/total, 1) * lastTurn)
	}
	untils[len(untils)-1] = lastTurn
	return untils
}
