// Package grid says which reducers get the rows of a join.
//
// The pairs of a key form a rectangle, with its left rows down and its right rows
// across. A Grid cuts that into strips, and each strip into cells, each for another
// reducer. A left row goes to all cells of one strip, and a right row to one cell
// of each strip, so every pair meets exactly once. Strips and cells may differ in
// size, so that a key can fill whatever room the reducers have.
//
// The driver makes one Table and ships it, since a mapper that chose for itself
// could not tell the other side where to send its copies. A sample that misleads
// makes loads uneven, but changes no row.
package grid

import (
	"encoding/gob"
	"io"
	"math"
	"math/bits"

	"unskew/internal/job"
	"unskew/internal/join/row"
)

// A Table lists the heavy keys. All others go by their hashes.
type Table struct {
	Reducers int
	Grids    []Grid

	slots []slot // a hash table of the Grids, by the hash that each row needs anyway
}

type slot struct {
	hash  uint64
	place int // in Grids, plus one; 0 in an empty slot
}

// A Grid has the reducers of one key.
type Grid struct {
	Key    string
	Strips []Strip
}

// A Strip takes the left rows whose turn is after the last strip's Until, up to its own.
type Strip struct {
	Until Turn
	Cells []Cell
}

// A Cell takes the right rows of a strip in the same way.
type Cell struct {
	Until   Turn
	Reducer int
}

// A Turn is a fraction from 0 to 1 that each row of a key is given.
type Turn uint32

const lastTurn = math.MaxUint32

// Next steps by the golden ratio, which spreads any number of turns almost evenly.
func (t Turn) Next() Turn { return t + 0x9e3779b9 }

// among returns the first of n shares that lasts until t or later. It starts where
// that would be if they were equal, as they nearly are.
func (t Turn) among(n int, until func(share int) Turn) int {
	share := int(uint64(t) * uint64(n) >> 32)
	for t > until(share) {
		share++
	}
	for share > 0 && t <= until(share-1) {
		share--
	}
	return share
}

// NewTable returns a Table that places some keys.
func NewTable(reducers int, grids []Grid) *Table {
	const slotsPerGrid = 8 // so that most other keys meet an empty slot at once
	t := &Table{Reducers: reducers, Grids: grids, slots: make([]slot, 1<<bits.Len(uint(slotsPerGrid*len(grids))))}
	for i, grid := range grids {
		key := []byte(grid.Key)
		hash := row.FixedHasher.Of(key)
		*t.slotOf(key, hash) = slot{hash, i + 1}
	}
	return t
}

func (t *Table) slotOf(key []byte, hash uint64) *slot {
	for at := hash; ; at++ {
		s := &t.slots[at&uint64(len(t.slots)-1)]
		if s.place == 0 || s.hash == hash && t.Grids[s.place-1].Key == string(key) {
			return s
		}
	}
}

// Find returns a key's place in Grids, if it has one. The hash is the key's under row.FixedHasher.
func (t *Table) Find(key []byte, hash uint64) (place int, found bool) {
	place = t.slotOf(key, hash).place - 1
	return place, place >= 0
}

// Home returns the reducer of a key that has no Grid, by its hash under row.FixedHasher.
func (t *Table) Home(hash uint64) int { return int(row.Range(hash, t.Reducers)) }

// Partnered reports whether a side's rows with some key may have partners on
// other reducers than their own. A side is split only if it is known to have
// rows with that key, so those on the other side are then never lone.
func (t *Table) Partnered(side job.Side, key []byte) bool {
	place, found := t.Find(key, row.FixedHasher.Of(key))
	return found && t.Grids[place].Splits(side.Other())
}

// Splits reports whether a cell gets only some of a side's rows.
func (g *Grid) Splits(side job.Side) bool {
	if side == job.Left {
		return len(g.Strips) > 1
	}
	return len(g.Strips[0].Cells) > 1 // no later strip has more
}

// Reducers appends those of a side's row.
func (g *Grid) Reducers(dst []int, side job.Side, turn Turn) []int {
	if side == job.Left {
		strip := g.Strips[turn.among(len(g.Strips), func(i int) Turn { return g.Strips[i].Until })]
		for _, cell := range strip.Cells {
			dst = append(dst, cell.Reducer)
		}
		return dst
	}
	for _, strip := range g.Strips {
		cell := strip.Cells[turn.among(len(strip.Cells), func(i int) Turn { return strip.Cells[i].Until })]
		dst = append(dst, cell.Reducer)
	}
	return dst
}

// Write stores t for Read.
func (t *Table) Write(w io.Writer) error { return gob.NewEncoder(w).Encode(t) }

// Read returns a stored Table.
func Read(r io.Reader) (*Table, error) {
	var t Table
	err := gob.NewDecoder(r).Decode(&t)
	return NewTable(t.Reducers, t.Grids), err
}
