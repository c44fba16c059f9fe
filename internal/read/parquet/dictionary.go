package parquet

import (
	"encoding/binary"
	"sync"

	"github.com/parquet-go/bitpack/unsafecast"

	"unskew/internal/read/record"
	"unskew/internal/value/scan"
)

// A dictionary is the record.Dictionary of a chunk. Its last code, after the chunk's
// own indexes, stands for null. Its values become texts or numbers only when those are wanted.
type dictionary struct {
	*valueType
	*dictionaryMemory
	values []byte
	size   uint32 // without null

	spelled, controls bool
	longest           int

	converted, narrow bool
	scale             int
}

// dictionaryMemory serves one dictionary after another.
type dictionaryMemory struct {
	page, texts []byte
	spans       []scan.Span // by code
	ints        []int64     // by code
	speller     speller
}

func newDictionary(t *valueType, values []byte, size int, memory *dictionaryMemory) (*dictionary, error) {
	if size < 0 || size > len(values)/max(t.width, 1) || t.width == 0 && size > len(values)/lengthSize {
		return nil, errShortPage
	}
	d := &dictionary{valueType: t, dictionaryMemory: memory, values: values, size: uint32(size), longest: t.width}
	if t.width == 0 { // only this shows whether the lengths are sound
		return d, d.spellAll()
	}
	return d, nil
}

// booleans is the dictionary of which booleans are taken for indexes.
var booleans = sync.OnceValue(func() *dictionary {
	spans := []scan.Span{{Start: 0, End: 5}, {Start: 5, End: 9}, {}}
	memory := &dictionaryMemory{texts: scan.Padded([]byte("falsetrue")), spans: spans}
	return &dictionary{valueType: new(valueType), dictionaryMemory: memory, size: 2, spelled: true, converted: true}
})

func (d *dictionary) spellAll() (err error) {
	d.spans = sized(d.spans, d.Len())
	d.spans[d.size], d.spelled = scan.Span{}, true
	d.texts, _, d.controls, err = d.speller.spell(d.valueType, d.texts[:0], d.spans[:d.size], d.values)
	for _, text := range d.spans {
		d.longest = max(d.longest, text.Len())
	}
	return err
}

// toNumbers fills d.ints, and reports whether all values are narrow numbers.
func (d *dictionary) toNumbers() bool {
	if !d.converted && d.numbers != nil {
		d.ints = sized(d.ints, d.Len())
		d.ints[d.size], d.converted = 0, true
		d.scale, d.narrow = d.numbers(d.ints[:d.size], d.values, 0)
	}
	return d.narrow
}

func (d *dictionary) Len() int { return int(d.size) + 1 }

func (d *dictionary) Spell(b *record.Batch, fields []scan.Span, codes []uint32) {
	if !d.spelled {
		_ = d.spellAll() // newDictionary has checked the size
	}
	size := 0
	for row, code := range codes {
		fields[row] = d.spans[code]
		size += fields[row].Len()
	}
	data := scan.Room(b.Data, size)
	from, to, at := scan.TextOf(d.texts), scan.TextOf(data), uint32(len(data))
	for row, text := range fields {
		end := from.CopyTo(to, at, text)
		fields[row], at = scan.Span{Start: at, End: end}, end
	}
	b.Data, b.Controls = data[:at], b.Controls || d.controls
}

// smallWholes is the record.Dictionary of plain integers from 0 up. A value's code is
// one more than it, and 0 is null. So an ID or a date is written as text once for each
// value, and not for each row.
type smallWholes struct {
	*valueType
	size int
}

// mostSmall is the size of the largest smallWholes. Past it, a table by code would not stay in the cache.
const mostSmall = 1 << 20

// codeSmall sets a code for each plain INT32 or INT64, and returns a bound on them.
// That is above mostSmall if they are of no use.
func codeSmall(codes []uint32, values []byte, width int) (bound uint64) {
	var all uint64 // the bits of all values
	if width == 4 {
		for i, value := range unsafecast.Slice[[4]byte](values)[:len(codes)] {
			whole := binary.LittleEndian.Uint32(value[:])
			codes[i], all = whole+1, all|uint64(whole)
		}
	} else {
		all = narrowToCodes(codes, values)
	}
	return min(all, mostSmall) + 2
}

func (s smallWholes) Len() int { return s.size }

func (s smallWholes) Spell(b *record.Batch, fields []scan.Span, codes []uint32) {
	data, value := b.Data, make([]byte, 8)
	for row, code := range codes {
		start := len(data)
		if code > 0 {
			binary.LittleEndian.PutUint64(value, uint64(code-1))
			data = s.text(data, value[:s.width])
		}
		fields[row] = scan.Span{Start: uint32(start), End: uint32(len(data))}
	}
	b.Data = scan.Padded(data)
}
