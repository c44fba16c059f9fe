// Package bands spreads the numbers of a hot key over the reducers, in such a way
// that its percentiles can be found without bringing them together again.
//
// The numbers are cut into bands, each a range of values that goes to one reducer.
// The bands' counts then tell which band holds a rank, and only that one is searched.
// All other keys stay whole, so their reducers can find their percentiles.
//
// The driver makes one Table from a sample and ships it. A sample that misleads
// makes loads uneven, but changes no result.
package bands

import (
	"encoding/gob"
	"io"
	"slices"
	"strconv"

	"unskew/internal/salt/table"
	"unskew/internal/storage/files"
	"unskew/internal/value/decimal"
)

// A Table says which reducer gets each key and each band.
type Table struct {
	Reducers int
	Bands    int             // how many there are; they are numbered from 0
	Hot      map[string]*Key // by flat key
	Places   *table.Table    // of keys as they are written in partials, and of bandNames
}

// A Key has the cuts for each set of a hot key.
type Key struct{ Sets []Cuts }

// Cuts part a set into bands, one more than they are.
type Cuts struct {
	First  int              // the number of the lowest band
	Starts []decimal.Number // of the other bands, rising
}

// Find returns which of c's bands holds a number, from 0.
func (c *Cuts) Find(number decimal.Number) int {
	band, isStart := slices.BinarySearchFunc(c.Starts, number, func(a, b decimal.Number) int { return a.Compare(&b) })
	if isStart {
		band++
	}
	return band
}

// bandName starts with a tab, which no key does.
func bandName(band int) string { return "\t" + strconv.Itoa(band) }

// ReducerOfBand returns the reducer of the band with a number.
func (t *Table) ReducerOfBand(band int) int { return t.ReducerOfKey([]byte(bandName(band))) }

// ReducerOfKey returns the reducer of a key as it is written in partials. That of a hot key gets its cells.
func (t *Table) ReducerOfKey(wire []byte) int { return int(t.Places.Reducers(wire)[0]) }

// WriteFile stores t for ReadFile.
func (t *Table) WriteFile(path string) error {
	return files.WriteFile(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(t) })
}

// ReadFile returns a stored Table.
func ReadFile(path string) (*Table, error) {
	r, err := files.OpenAt(path, 0)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	t := new(Table)
	return t, gob.NewDecoder(r).Decode(t)
}
