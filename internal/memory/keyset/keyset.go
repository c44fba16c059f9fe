// Package keyset numbers keys, a batch at a time, and keeps a row of words for each.
//
// Its hash is fixed, so the same keys always get the same numbers. Its probing
// is bounded: a key that finds no slot gets a new number each time it comes,
// which costs its users a later merge, never a wrong result or quadratic time.
//
// An index of four-byte slots leads to rows that lie in order of arrival. A row
// starts with its key, so the look that confirms a key also brings its words into
// the cache. Hot keys arrive early, and so share the first few cache lines.
package keyset

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"unskew/internal/memory"
	"unskew/internal/memory/prefetch"
	"unskew/internal/value/scan"
)

// BytesPerKey is the memory that a Set takes for each key, besides its text and its user's words.
const BytesPerKey = keyWords*8 + 8 + 2*4

const (
	keyWords  = 2
	inline    = 15 // a key of up to this many bytes is compared within its row
	maxProbes = 16
	stride    = 256
	few       = 1024 // so many keys need little memory and stay in cache

	// A slot holds a key's number plus one, and above that some bits of its hash.
	numberBits = 22
	numberMask = 1<<numberBits - 1

	// The index has sparseSlots slots for each key until it reaches sparseIndex,
	// and then at least two. The sparser it is, the fewer keys need a second look.
	sparseSlots = 8
	sparseIndex = 1 << 19
)

// A Set holds keys, numbered from 0 in order of arrival.
type Set struct {
	Data []byte // scan.Padded
	Keys []scan.Span

	capacity int
	width    int      // of a row, in words
	rows     []uint64 // after one that matches no key; zero past their length
	index    []uint32
	indexed  int // how many keys have been looked for there
}

// A fingerprint is a short key's bytes and size, or a long key's hash and
// longMark, which in a row is joined by the key's size and its place in Data.
type fingerprint struct{ a, b uint64 }

const longMark = 0xff << 56

// New returns a Set for about capacity keys, which is a power of two up to two
// million, with that many words for each. It takes memory as keys come.
func New(capacity, words int) *Set {
	s := &Set{capacity: capacity, width: keyWords + words}
	s.rows, s.index = make([]uint64, s.width), make([]uint32, sparseSlots*min(capacity, stride))
	return s
}

// Words returns the user's words: those of key i start at i*stride. They are zero
// at first, and the slice is valid until keys are added.
func (s *Set) Words() (words []uint64, stride int) {
	return s.rows[min(s.width+keyWords, len(s.rows)):], s.width
}

// Reset empties s and keeps its memory.
func (s *Set) Reset() {
	if s.indexed > 0 {
		clear(s.index)
	}
	clear(s.rows)
	s.Data, s.Keys, s.rows, s.indexed = s.Data[:0], s.Keys[:0], s.rows[:s.width], 0
}

// makeRoom prepares for more keys. Past a few, s reserves its full size at once,
// which costs nothing until it is touched.
func (s *Set) makeRoom(more int) {
	if cap(s.rows)-len(s.rows) >= more*s.width && cap(s.Keys)-len(s.Keys) >= more {
		return
	}
	if len(s.Keys) < few {
		s.rows, s.Keys = slices.Grow(s.rows, more*s.width), slices.Grow(s.Keys, more)
		return
	}
	more += max(s.capacity-len(s.Keys), len(s.Keys)/8)
	s.rows, s.Keys = memory.Grow(s.rows, more*s.width), memory.Grow(s.Keys, more)
	s.Data = memory.Grow(s.Data, more*min(len(s.Data)/len(s.Keys)+1, inline+1))
}

// growIndex doubles the index twice, if it has become crowded.
func (s *Set) growIndex() {
	slots := len(s.index)
	crowded := len(s.Keys)*2 > slots || len(s.Keys)*sparseSlots > slots && slots < sparseIndex
	if !crowded || slots >= 2*s.capacity {
		return
	}
	slots = min(4*slots, 2*s.capacity)
	s.index = memory.Grow([]uint32(nil), slots)[:slots]
	mask := uint32(slots - 1)
	for number := uint32(1); number <= uint32(len(s.Keys)); number++ {
		print := *s.row(number)
		if print.b >= longMark {
			print.b = longMark
		}
		at, tag := print.hash()
		for range maxProbes {
			if s.index[at&mask] == 0 {
				s.index[at&mask] = tag | number
				break
			}
			at++
		}
	}
}

// row returns the start of a row, by its key's number plus one. It checks no bounds.
func (s *Set) row(number uint32) *fingerprint {
	return (*fingerprint)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.rows)), int(number)*s.width*8))
}

// hash returns where to look in the index, and the upper bits of the slot.
func (f fingerprint) hash() (at, tag uint32) {
	hi, lo := bits.Mul64(f.a^0x9e3779b97f4a7c15, f.b^0xd6e8feb86659fd93)
	at = uint32((hi ^ lo) * 0x9e3779b97f4a7c15 >> 32)
	return at, at &^ numberMask
}

// shapes has, for each size of key, the masks of its bytes in two words and the
// mark of that size.
var shapes = func() (shapes [inline + 1]struct{ a, b, mark, _ uint64 }) {
	for size := range shapes {
		shape := &shapes[size]
		shape.a, shape.b, shape.mark = 1<<(8*size)-1, 1<<(8*max(size-8, 0))-1, uint64(size+1)<<56
	}
	return shapes
}()

// Intern appends the number of each key to ids, adding the keys that are new.
// Data must be scan.Padded.
func (s *Set) Intern(ids []uint32, data []byte, keys []scan.Span) []uint32 {
	done := len(ids)
	ids = slices.Grow(ids, len(keys))[:done+len(keys)]
	var batch batch
	for part := range slices.Chunk(keys, stride) {
		s.makeRoom(len(part))
		s.growIndex()
		s.intern(&batch, ids[done:][:len(part)], data, part)
		done += len(part)
	}
	s.indexed += len(keys)
	return ids
}

// A batch is what is known of some keys on their way into a Set.
type batch struct {
	prints [stride]fingerprint
	hashes [stride]uint32
	list   [stride]uint32 // of some of the keys, by their indexes
}

// intern goes over the keys several times, so that no step waits for memory or
// guesses a branch that it need not: it hashes them, it looks at each one's own
// slot, and it searches for those that were not there.
func (s *Set) intern(b *batch, ids []uint32, data []byte, keys []scan.Span) {
	if sizes := b.hashShort(scan.TextOf(data), keys); sizes > inline {
		b.hashLong(data, keys)
	}
	large, mask := len(s.Keys) > few, uint32(len(s.index)-1)
	if large {
		prefetch.Items(s.index, 1, b.hashes[:len(ids)], mask)
	}
	index := s.index
	for i, hash := range b.hashes[:len(ids)] {
		ids[i] = index[hash&mask] & numberMask
	}
	if large {
		prefetch.Items(s.rows, s.width, ids, numberMask)
	}
	missed := s.confirm(b, ids)
	if large && keys[0].Len() > inline { // their text is compared next
		var starts [stride]uint32
		for i, key := range missed {
			starts[i] = uint32(s.row(ids[key] + 1).b)
		}
		prefetch.Text(s.Data, keys[0].Len(), starts[:len(missed)])
	}
	for _, i := range missed {
		ids[i] = s.probe(data, keys[i], b.prints[i%stride])
	}
}

// hashShort takes every key for a short one, and returns the bits of all their sizes.
func (b *batch) hashShort(text scan.Text, keys []scan.Span) (sizes uint32) {
	for i, key := range keys[:min(len(keys), stride)] {
		size := key.End - key.Start
		shape := &shapes[size%(inline+1)]
		print := fingerprint{text.Word(key.Start) & shape.a, text.Word(key.Start+8)&shape.b | shape.mark}
		b.prints[i] = print
		b.hashes[i], _ = print.hash()
		sizes |= size
	}
	return sizes
}

func (b *batch) hashLong(data []byte, keys []scan.Span) {
	n := uint32(0)
	for i, key := range keys {
		b.list[n%stride] = uint32(i)
		n += (inline - (key.End - key.Start)) >> 31
	}
	for _, i := range b.list[:n] {
		print := fingerprint{xxh3.Hash(keys[i].In(data)), longMark}
		b.prints[i%stride] = print
		b.hashes[i%stride], _ = print.hash()
	}
}

// confirm turns what the slots held into ids, and returns the keys for which
// that is not the right one. All long keys are among them.
func (s *Set) confirm(b *batch, ids []uint32) (missed []uint32) {
	rows, rowSize, n := unsafe.Pointer(unsafe.SliceData(s.rows)), s.width*8, uint(0)
	for i, number := range ids[:min(len(ids), stride)] {
		row, print := (*fingerprint)(unsafe.Add(rows, int(number)*rowSize)), &b.prints[i]
		ids[i], b.list[n%stride] = number-1, uint32(i)
		if (row.a^print.a)|(row.b^print.b) != 0 {
			n++
		}
	}
	return b.list[:n]
}

func (s *Set) probe(data []byte, key scan.Span, print fingerprint) uint32 {
	at, tag := print.hash()
	for range maxProbes {
		slot := &s.index[at&uint32(len(s.index)-1)]
		if *slot == 0 {
			*slot = tag | uint32(len(s.Keys)+1)
			break
		}
		if number := *slot ^ tag; number <= numberMask {
			if row := s.row(number); *row == print || row.a == print.a && s.hasText(row, key.In(data)) {
				return number - 1
			}
		}
		at++
	}
	if print.b == longMark {
		print.b |= uint64(min(key.Len(), longestSized))<<32 | uint64(len(s.Data))
	}
	id := s.add(data, key)
	*s.row(id + 1) = print
	return id
}

// longestSized is the first size that a row has no room for. Such keys are not found again.
const longestSized = 1<<24 - 1

// hasText reports whether a row is that of a long key with this text.
func (s *Set) hasText(row *fingerprint, text []byte) bool {
	size, start := int(row.b>>32&longestSized), int(uint32(row.b))
	return row.b >= longMark && size < longestSized && bytes.Equal(s.Data[start:start+size], text)
}

func (s *Set) add(data []byte, key scan.Span) (id uint32) {
	start := len(s.Data)
	s.Data = scan.Append(s.Data, data, key)
	s.Keys = append(s.Keys, scan.Span{Start: uint32(start), End: uint32(len(s.Data))})
	s.rows = s.rows[:len(s.rows)+s.width]
	return uint32(len(s.Keys) - 1)
}

// Append is Intern without the search: every key gets a new number. A Set takes
// keys in only one of the two ways until it is Reset.
func (s *Set) Append(ids []uint32, data []byte, keys []scan.Span) []uint32 {
	s.makeRoom(len(keys))
	text, spans := s.Data, s.Keys
	for _, key := range keys {
		ids = append(ids, uint32(len(spans)))
		start := len(text)
		text = scan.Append(text, data, key)
		spans = append(spans, scan.Span{Start: uint32(start), End: uint32(len(text))})
	}
	s.Data, s.Keys, s.rows = text, spans, s.rows[:(len(spans)+1)*s.width]
	return ids
}
