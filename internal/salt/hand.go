package salt

import (
	"github.com/zeebo/xxh3"

	"unskew/internal/value/scan"
)

// A Hand is the salted keys of one window. It is valid until emit returns.
type Hand struct {
	Data    []byte      // scan.Padded
	Keys    []scan.Span // flat and salted, each once
	Weights []int64     // by key, its number of records
	Of      []uint32    // by record, its key
	Spread  int64       // how many records are of hot keys
	Changed bool        // some key has a salt

	dealer *dealer
	window *window
}

// AppendKeyFor appends a record's key with the salt for one of its values. Under
// Options.ByValue it takes the place of Keys.
func (h *Hand) AppendKeyFor(dst []byte, record int, value []byte) []byte {
	d, id := h.dealer, h.window.ids[record]
	opt, k := &d.salter.opt, &h.window.keys[id]
	salt := k.Cold
	if k.Hot && opt.Salts > 0 {
		salt = Salt(xxh3.Hash(value) % uint64(opt.Salts))
	} else if k.Hot {
		salt = d.aim(k.Hash, int(xxh3.Hash(value)>>32*uint64(opt.Reducers)>>32))
	}
	return salt.Append(scan.Append(dst, h.window.set.Data, h.window.set.Keys[id]), opt.Mark)
}

// A dealer turns a Salter's shares into a salted key for each record.
type dealer struct {
	salter *Salter
	aimer  *Aimer
	turns  map[uint32]int // by a hot key's hash, its next salt when they go round

	hand    Hand
	current []uint32 // by id, the salted key that its next record gets
	left    []int64  // by salted key, how many more records it takes
}

func (d *dealer) aim(hash uint32, reducer int) Salt {
	if d.aimer == nil {
		d.aimer = NewAimer(d.salter.opt.Reducers, d.salter.opt.Mark)
	}
	return d.aimer.Aim(hash, reducer)
}

func (d *dealer) observe(w *window) {
	if len(w.ids) == 0 {
		return
	}
	w.keys = resize(w.keys, len(w.set.Keys))
	for id, flat := range w.set.Keys {
		d.salter.Describe(&w.keys[id], flat.In(w.set.Data), 0)
	}
	for _, id := range w.ids {
		w.keys[id].Weight++
	}
	d.salter.Observe(w.keys)
}

func (d *dealer) deal(w *window) *Hand {
	h, opt := &d.hand, &d.salter.opt
	*h = Hand{Data: h.Data[:0], Keys: h.Keys[:0], Weights: h.Weights[:0], Of: resize(h.Of, len(w.ids)), dealer: d, window: w}
	shares := d.salter.Spread(w.keys)
	d.current = resize(d.current, len(w.keys))
	for id := range w.keys {
		k := &w.keys[id]
		if d.current[id] = uint32(len(h.Keys)); k.Hot {
			h.Spread += k.Weight
		}
		switch h.Changed = h.Changed || k.Hot || k.Cold != None; {
		case opt.ByValue:
		case !k.Hot:
			d.add(id, k.Cold, k.Weight)
		case opt.Salts > 0:
			d.addTurns(id)
		default:
			for ; len(shares) > 0 && shares[0].Key == id; shares = shares[1:] {
				d.add(id, d.aim(k.Hash, shares[0].Reducer), shares[0].Weight)
			}
		}
	}
	switch {
	case opt.ByValue:
	case opt.Salts > 0:
		d.goRound()
	default:
		d.fillInTurn()
	}
	return h
}

func (d *dealer) add(id int, salt Salt, weight int64) {
	h := &d.hand
	start := uint32(len(h.Data))
	h.Data = scan.Padded(salt.Append(scan.Append(h.Data, h.window.set.Data, h.window.set.Keys[id]), d.salter.opt.Mark))
	h.Keys, h.Weights = append(h.Keys, scan.Span{Start: start, End: uint32(len(h.Data))}), append(h.Weights, weight)
}

// fillInTurn gives a key's records to its first share until that is full, and so on.
func (d *dealer) fillInTurn() {
	h := &d.hand
	if len(h.Keys) == len(d.current) {
		copy(h.Of, h.window.ids)
		return
	}
	d.left = append(d.left[:0], h.Weights...)
	current, left, of := d.current, d.left, h.Of[:len(h.window.ids)]
	for record, id := range h.window.ids {
		share := current[id]
		of[record] = share
		if left[share]--; left[share] == 0 {
			current[id]++
		}
	}
}

// addTurns adds the salts that a key's records will get, in that order.
func (d *dealer) addTurns(id int) {
	if d.turns == nil {
		d.turns = map[uint32]int{}
	}
	k, salts := &d.hand.window.keys[id], int64(d.salter.opt.Salts)
	first := int64(d.turns[k.Hash])
	for turn := range min(salts, k.Weight) {
		d.add(id, Salt((first+turn)%salts), (k.Weight-turn+salts-1)/salts)
	}
	d.turns[k.Hash] = int((first + k.Weight) % salts)
}

// goRound gives each record of a hot key the next of its salts.
func (d *dealer) goRound() {
	h := &d.hand
	d.left = resize(d.left, len(d.current)) // here by id, its turn
	clear(d.left)
	for record, id := range h.window.ids {
		h.Of[record] = d.current[id] + uint32(d.left[id])
		if h.window.keys[id].Hot {
			d.left[id] = (d.left[id] + 1) % int64(d.salter.opt.Salts)
		}
	}
}
