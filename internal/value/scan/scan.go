// Package scan finds bytes a block at a time.
//
// A Mask has one bit for each byte of a block, so readers locate line ends and
// separators with bit arithmetic and never branch on single bytes. On amd64 the
// masks come from AVX2, elsewhere from the portable twins in swar.go.
package scan

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// Slack is the spare capacity that Word needs past the bytes it is asked for.
const Slack = 32

// A Span locates bytes in a block.
type Span struct{ Start, End uint32 }

// In returns the bytes of data that s covers.
func (s Span) In(data []byte) []byte { return data[s.Start:s.End] }

// Len returns the number of bytes that s covers.
func (s Span) Len() int { return int(s.End - s.Start) }

// Padded returns data with Slack spare capacity, moving it if it has less.
func Padded(data []byte) []byte { return slices.Grow(data, Slack) }

// Word returns the eight bytes from data[at], the first lowest. They may lie
// past len(data), within its capacity.
func Word(data []byte, at uint32) uint64 {
	return binary.LittleEndian.Uint64(data[int(at) : int(at)+8])
}

// A Text reads words from a Padded block with no check of bounds, for the loops
// in which that check would be a fifth of the work.
type Text struct{ start unsafe.Pointer }

// TextOf returns the Text of data, which must be Padded.
func TextOf(data []byte) Text { return Text{unsafe.Pointer(unsafe.SliceData(data))} }

// Word returns the eight bytes from at, which is at most Slack-8 past the block's end.
func (t Text) Word(at uint32) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(t.start, at))[:])
}

// Equal reports whether the bytes that s covers also stand at data[at]. Data
// must be Padded.
func Equal(data []byte, at uint32, s Span) bool {
	for ; s.End-s.Start > 8; s.Start, at = s.Start+8, at+8 {
		if Word(data, at) != Word(data, s.Start) {
			return false
		}
	}
	return (Word(data, at)^Word(data, s.Start))<<(64-8*(s.End-s.Start)) == 0
}

// Append appends the bytes of data that s covers, short ones in a single move.
// Data must be Padded, and the result is.
func Append(dst, data []byte, s Span) []byte {
	at, size := len(dst), s.Len()
	if size > Slack || cap(dst)-at < 2*Slack {
		return appendLong(dst, s.In(data))
	}
	*(*[Slack]byte)(dst[at : at+Slack]) = [Slack]byte(data[int(s.Start) : int(s.Start)+Slack])
	return dst[:at+size]
}

// appendLong doubles dst when it is full; append's smaller steps leave four
// times its size as garbage.
func appendLong(dst, text []byte) []byte {
	if cap(dst)-len(dst) < len(text)+2*Slack {
		dst = slices.Grow(dst, max(len(dst), len(text))+2*Slack)
	}
	return append(dst, text...)
}

// A Mask marks bytes of a block: bit i%64 of word i/64 stands for byte i. It
// ends with a spare empty word, so that Window can start at any byte.
type Mask []uint64

// Match marks the bytes of data that equal a or b, reusing m.
func (m Mask) Match(data []byte, a, b byte) Mask {
	m, whole, tail := m.prepare(data)
	match(m, whole, a, b)
	match(m[len(whole)/64:], tail[:], a, b)
	return m.Truncate(len(data))
}

// Below marks the bytes of data that are less than limit, which is from 1 to
// 128, reusing m.
func (m Mask) Below(data []byte, limit byte) Mask {
	m, whole, tail := m.prepare(data)
	below(m, whole, limit)
	below(m[len(whole)/64:], tail[:], limit)
	return m.Truncate(len(data))
}

// prepare sizes m for data, and parts data into whole words and a padded rest.
func (m Mask) prepare(data []byte) (_ Mask, whole []byte, tail [64]byte) {
	whole = data[:len(data)&^63]
	copy(tail[:], data[len(whole):])
	words := len(data)/64 + 2
	return slices.Grow(m[:0], words)[:words], whole, tail
}

// Truncate returns the mask of the first n bytes.
func (m Mask) Truncate(n int) Mask {
	m = m[:n/64+2]
	m[n/64] &= 1<<(n%64) - 1
	m[n/64+1] = 0
	return m
}

// Set marks a byte.
func (m Mask) Set(at int) { m[at/64] |= 1 << (at % 64) }

// Clear takes the mark off a byte.
func (m Mask) Clear(at int) { m[at/64] &^= 1 << (at % 64) }

// Count returns how many bytes are marked from start up to end.
func (m Mask) Count(start, end int) (n int) {
	for ; end-start >= 64; start += 64 {
		n += bits.OnesCount64(m.Window(uint32(start)))
	}
	return n + bits.OnesCount64(m.Window(uint32(start))&(1<<(end-start)-1))
}

// Window returns the marks of the 64 bytes from byte at.
func (m Mask) Window(at uint32) uint64 {
	word, shift := at/64, at%64
	return m[word]>>shift | m[word+1]<<1<<(63-shift)
}

// Next returns the first marked byte at or after from, or -1.
func (m Mask) Next(from int) int {
	word := from >> 6
	if word >= len(m) {
		return -1
	}
	if rest := m[word] >> (from & 63); rest != 0 {
		return from + bits.TrailingZeros64(rest)
	}
	for word++; word < len(m); word++ {
		if m[word] != 0 {
			return word*64 + bits.TrailingZeros64(m[word])
		}
	}
	return -1
}

// NextBefore returns the first marked byte from start up to end, or else end.
func (m Mask) NextBefore(start, end int) int {
	for ; start < end; start += 64 {
		if window := m.Window(uint32(start)); window != 0 {
			return min(start+bits.TrailingZeros64(window), end)
		}
	}
	return end
}

// Last returns the last marked byte, or -1.
func (m Mask) Last() int {
	for word := len(m) - 1; word >= 0; word-- {
		if m[word] != 0 {
			return word*64 + bits.Len64(m[word]) - 1
		}
	}
	return -1
}

// Positions lists the marked bytes in order, reusing dst.
func (m Mask) Positions(dst []uint32) []uint32 {
	const stride = 256 // words for which room is made at once
	dst = dst[:0]
	for word := 0; word < len(m); word += stride {
		part := m[word:min(word+stride, len(m))]
		dst = slices.Grow(dst, len(part)*64+4)
		dst = dst[:len(dst)+positions(dst[len(dst):cap(dst)], part, uint32(word*64))]
	}
	return dst
}
