//go:build !purego

package snappy

import (
	"encoding/binary"
	"errors"
)

var errCorrupt = errors.New("corrupt input")

// The kinds of element, by the two lowest bits of the tag that starts one.
const (
	literal = iota
	copy1   // with an offset of 11 bits
	copy2   // of 16
	copy4   // of 32
)

// longestInTag is the longest literal whose tag holds its length.
const longestInTag = 60

// decodeElements reads those that follow a block's size.
func decodeElements(dst, _, src []byte) error {
	written := 0
	for len(src) > 0 {
		if written >= margin {
			var read int
			written, read = decodeShort(dst, src, written, &tags)
			src = src[read:]
		}
		length, offset, size := element(src)
		if size > len(src) || length > len(dst)-written {
			return errCorrupt
		}
		switch to := dst[written : written+length]; {
		case src[0]&3 == literal:
			copy(to, src[size-length:size])
		case offset == 0 || offset > written:
			return errCorrupt
		default: // it may overlap itself, and then repeats its first offset bytes
			for done := 0; done < length; {
				done += copy(to[done:], dst[written-offset:written+done])
			}
		}
		written, src = written+length, src[size:]
	}
	if written != len(dst) {
		return errCorrupt
	}
	return nil
}

// element reads the one that starts src. Its size counts a literal's bytes too.
func element(src []byte) (length, offset, size int) {
	var after [4]byte
	copy(after[:], src[1:])
	tag, next := int(src[0]), int(binary.LittleEndian.Uint32(after[:]))
	length = 1 + tag>>2
	switch tag & 3 {
	case copy1:
		return 4 + tag>>2&7, tag>>5<<8 | next&0xff, 2
	case copy2:
		return length, next & 0xffff, 3
	case copy4:
		return length, next, 5
	}
	if length <= longestInTag {
		return length, 0, 1 + length
	}
	lengthSize := length - longestInTag
	length = 1 + next&(1<<(8*lengthSize)-1)
	return length, 0, 1 + lengthSize + length
}

// margin is how far decodeShort stays from the ends of both buffers, since it moves 16 bytes at a time.
const margin = 80

// A tagTable says what each tag means. An element's offset is the bytes after its tag, under the mask, plus the base.
type tagTable struct{ lengths, masks, bases [256]uint32 }

// tags gives a short literal an offset that passes decodeShort's tests, and a rare element one that fails them.
var tags = func() (t tagTable) {
	for tag := range 256 {
		length, base, _ := element([]byte{byte(tag)})
		t.lengths[tag] = uint32(length)
		switch kind := tag & 3; {
		case kind == copy1 || kind == copy2:
			t.masks[tag], t.bases[tag] = 1<<(8*kind)-1, uint32(base)
		case kind == literal && tag>>2 < longestInTag:
			t.bases[tag] = margin
		}
	}
	return t
}()

// decodeShort decodes elements of up to 64 bytes that do not overlap themselves. It stops
// before any other, and within margin of an end. Written must be at least margin.
//
//go:noescape
func decodeShort(dst, src []byte, written int, tags *tagTable) (nowWritten, read int)
