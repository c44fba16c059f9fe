package keyset

import (
	"math/bits"

	"unskew/internal/value/scan"
)

// A fingerprint is a short key's bytes and size, or a long key's hash and
// longMark, which in a row is joined by the key's size and its place in Data.
type fingerprint struct{ a, b uint64 }

const (
	inline   = 15 // a key of up to this many bytes is short
	longMark = 0xff << 56
	// longestSized is the first size that a row has no room for. Such keys are not found again.
	longestSized = 1<<24 - 1
)

// hash says where to look in the index. Its upper bits also go into the slot.
func (f fingerprint) hash() uint32 {
	const odd = 0xffffffff9e3779b9 // small as a signed number, so that it needs no register
	return uint32(mix(f.a, f.b) * odd >> 32)
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return hi ^ lo
}

// placed returns a long key's fingerprint as its row has it.
func (f fingerprint) placed(text scan.Span) fingerprint {
	return fingerprint{f.a, longMark | uint64(min(text.Len(), longestSized))<<32 | uint64(text.Start)}
}

// unplaced undoes placed, and leaves a short key's fingerprint as it is.
func (f fingerprint) unplaced() fingerprint { return fingerprint{f.a, min(f.b, longMark)} }

// text returns the size and the start of a placed key.
func (f fingerprint) text() (size, start uint32) { return uint32(f.b>>32) & longestSized, uint32(f.b) }

// shapes has, for each size of key, the masks of its bytes in two words and the
// mark of that size.
var shapes = func() (shapes struct{ a, b, mark [inline + 1]uint64 }) {
	for size := range inline + 1 {
		shapes.a[size], shapes.b[size], shapes.mark[size] = 1<<(8*size)-1, 1<<(8*max(size-8, 0))-1, uint64(size+1)<<56
	}
	return shapes
}()

// A batch is some keys on their way into a Set.
type batch struct {
	prints [stride]fingerprint
	hashes [stride]uint32
	starts [stride]uint32 // of the texts that long keys are compared with
	missed [stride / 64]uint64
}

// fill sets the fingerprints and hashes of keys, and reports whether one is long.
func (b *batch) fill(data []byte, keys []scan.Span) (long bool) {
	if keys[0].Len() > inline && keys[len(keys)-1].Len() > inline { // then most likely all are
		for i, key := range keys {
			if key.Len() > inline {
				b.setLong(i, scan.TextOf(data), key)
			} else {
				fillShort(b.prints[i:], b.hashes[i:], data, keys[i:i+1])
			}
		}
		return true
	}
	if sizes := fillShort(b.prints[:], b.hashes[:], data, keys); sizes <= inline {
		return false
	}
	for base := 0; base < len(keys); base += 64 {
		var longs uint64
		for i := min(base+64, len(keys)) - 1; i >= base; i-- {
			longs += longs + uint64((inline-(keys[i].End-keys[i].Start))>>31)
		}
		for ; longs != 0; longs &= longs - 1 {
			i := base + bits.TrailingZeros64(longs)
			b.setLong(i, scan.TextOf(data), keys[i])
		}
	}
	return true
}

func (b *batch) setLong(i int, text scan.Text, key scan.Span) {
	hash, last := uint64(key.Len()), key.End-16
	for at := key.Start; at < last; at += 16 {
		hash = mix(text.Word(at), text.Word(at+8)^hash)
	}
	print := fingerprint{mix(text.Word(last), text.Word(last+8)^hash), longMark}
	b.prints[i%stride], b.hashes[i%stride] = print, print.hash()
}

// equalLong reports whether a long key's bytes also stand in another text, from start.
func equalLong(text scan.Text, key scan.Span, other scan.Text, start uint32) bool {
	shift, last := start-key.Start, key.End-16
	differ := (text.Word(last) ^ other.Word(last+shift)) | (text.Word(last+8) ^ other.Word(last+8+shift))
	for at := key.Start; at < last; at += 16 {
		differ |= (text.Word(at) ^ other.Word(at+shift)) | (text.Word(at+8) ^ other.Word(at+8+shift))
	}
	return differ == 0
}

// fillEach takes every key for a short one, and returns the bits of all their sizes.
func fillEach(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span) (sizes uint32) {
	text, prints, hashes := scan.TextOf(data), prints[:len(keys)], hashes[:len(keys)]
	for i, key := range keys {
		size := key.End - key.Start
		sizes |= size
		size %= inline + 1
		prints[i] = fingerprint{text.Word(key.Start) & shapes.a[size], text.Word(key.Start+8)&shapes.b[size] | shapes.mark[size]}
		hashes[i] = prints[i].hash()
	}
	return sizes
}

// compareEach takes one off each of up to 64 numbers, and returns a bit for each
// whose row does not start with its fingerprint.
func compareEach(numbers []uint32, prints []fingerprint, rows []uint64, width int) (differ uint64) {
	for i, number := range numbers {
		row := rows[int(number)*width:]
		if (fingerprint{row[0], row[1]}) != prints[i] {
			differ |= 1 << i
		}
		numbers[i]--
	}
	return differ
}
