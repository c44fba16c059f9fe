// Package table says which reducers get the records of a key. The driver makes one
// Table from a sample and ships it, so that all mappers agree.
//
// A table has an answer for every key, seen or not. A sample that misleads
// therefore makes loads uneven, but never sends a key that is not split to two reducers.
package table

import (
	"encoding/gob"
	"io"

	"github.com/zeebo/xxh3"
)

// A Table lists the heavy keys, and places the rest, the tail, by their hashes.
type Table struct {
	// Heavy has, for each heavy key, the reducer of each of its shares. The shares
	// are of equal size, and on different reducers.
	Heavy map[string][]int32
	// Tail has the reducer of each range of hashes.
	Tail []int32
}

// Reducers returns those of a key: one, unless the key is split. The caller must not change them.
func (t *Table) Reducers(key []byte) []int32 {
	if reducers, isHeavy := t.Heavy[string(key)]; isHeavy {
		return reducers
	}
	return t.Tail[rangeOf(xxh3.Hash(key), len(t.Tail)):][:1]
}

func rangeOf(hash uint64, ranges int) int { return int(hash >> 32 * uint64(ranges) >> 32) }

// Write stores t for Read.
func (t *Table) Write(w io.Writer) error { return gob.NewEncoder(w).Encode(t) }

// Read returns a stored Table.
func Read(r io.Reader) (*Table, error) {
	t := new(Table)
	return t, gob.NewDecoder(r).Decode(t)
}
