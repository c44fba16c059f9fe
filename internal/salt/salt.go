// Package salt spreads hot keys over reducers.
//
// A salt is a mark and digits at the end of a key. Strip undoes every salt, and
// a cold key that looks salted is given one, so salts move work but never change
// a total. Nothing here depends on chance or time.
package salt

import (
	"strconv"

	"unskew/internal/hadoop/partition"
)

// Mark is the byte before a salt's digits.
const Mark = '_'

// A Salt is the number after the mark.
type Salt int64

// None leaves a key as it is.
const None Salt = -1

// Append appends s to a key.
func (s Salt) Append(key []byte, mark byte) []byte {
	switch {
	case s == None:
		return key
	case s < 10:
		return append(key, mark, '0'+byte(s))
	}
	return strconv.AppendInt(append(key, mark), int64(s), 10)
}

// Strip returns key without its last salt, if it has one.
func Strip(key []byte, mark byte) []byte {
	at := len(key) - 1
	for at >= 0 && key[at]-'0' <= 9 {
		at--
	}
	if at >= 0 && at < len(key)-1 && key[at] == mark {
		return key[:at]
	}
	return key
}

// An Aimer finds a salt that takes a key to a chosen reducer, with no search.
//
// Hadoop's hash of a salted key is the key's part times a power of 31, plus the
// hash of the digits, in 31 bits. So the digits must make up a known remainder,
// and a table has digits for each. Short salts do not reach every remainder, and
// miss if the sum wraps around. Of the two tables of ten digits, one has hashes
// that never wrap a part below 2³⁰, the other hashes that always wrap one above.
type Aimer struct {
	reducers uint32
	mark     byte
	tables   []aimTable
}

type aimTable struct {
	factor uint32 // 31 to the number of digits
	wraps  bool
	salts  []Salt // by remainder
	hashes []uint32
}

const hashBits = 1<<31 - 1

// NewAimer returns an Aimer for salts that follow mark.
func NewAimer(reducers int, mark byte) *Aimer {
	a := &Aimer{reducers: uint32(reducers), mark: mark}
	for _, digits := range []int{1, 2, 3, 10, 10} {
		table := aimTable{factor: partition.Extend(1, make([]byte, digits)), salts: make([]Salt, reducers), hashes: make([]uint32, reducers)}
		a.tables = append(a.tables, table)
	}
	a.tables[4].wraps = true
	missing := 2 * reducers
	offer := func(salt Salt) {
		var buffer [10]byte
		digits := strconv.AppendInt(buffer[:0], int64(salt), 10)
		hash, table := partition.Extend(0, digits)&hashBits, len(digits)-1
		if len(digits) == 10 {
			table = 3 + int(hash>>30)
		}
		if t, remainder := &a.tables[table], hash%a.reducers; t.hashes[remainder] == 0 && hash != 0 {
			t.salts[remainder], t.hashes[remainder] = salt, hash
			missing -= table / 3
		}
	}
	for salt := range Salt(1000) {
		offer(salt)
	}
	for i := uint64(1); missing > 0; i++ {
		offer(1e9 + Salt(i*0x9e3779b97f4a7c15>>8%9e9))
	}
	return a
}

// Aim returns the shortest salt that it knows for a key with that hash.
func (a *Aimer) Aim(hash uint32, reducer int) Salt {
	marked := partition.Extend(hash, []byte{a.mark})
	for i := range a.tables {
		table := &a.tables[i]
		part := marked * table.factor & hashBits
		remainder := uint32(reducer) + a.reducers - part%a.reducers
		if table.wraps {
			remainder += 1 << 31
		}
		remainder %= a.reducers
		if digits := table.hashes[remainder]; digits != 0 && (part+digits > hashBits) == table.wraps {
			return table.salts[remainder]
		}
	}
	panic("salt: neither table of ten digits fits") // see Aimer
}
