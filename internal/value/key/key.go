// Package key gives every key, whatever its bytes and columns, one flat form.
//
// A flat key is its columns with Separator between them, and each byte below
// Limit written as two: Escape, then the byte plus 0x40. Flat keys have no tab
// or line break, compare as their columns do, and for nearly every key of one
// column are the key itself.
package key

import (
	"bytes"
	"iter"

	"unskew/internal/value/scan"
)

const (
	// Reserved occurs in no flat key, so a key followed by it and any bytes
	// sorts right after the key, and before all others.
	Reserved = 0x00
	// Separator stands between columns.
	Separator = 0x01
	// Escape comes before each byte that does not stand for itself.
	Escape = 0x02
	// Limit is the lowest byte that stands for itself.
	Limit = '\r' + 1
)

// Plain reports whether text is its own flat form.
func Plain(text []byte) bool { return !scan.AnyBelow(text, Limit) }

// Flatten appends the flat form of one column.
func Flatten(dst, column []byte) []byte {
	if Plain(column) {
		return append(dst, column...)
	}
	for _, c := range column {
		if c < Limit {
			dst = append(dst, Escape, c+0x40)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// Restore appends the bytes of one flat column.
func Restore(dst, flat []byte) []byte {
	for {
		before, after, found := bytes.Cut(flat, []byte{Escape})
		dst = append(dst, before...)
		if !found {
			return dst
		}
		dst, flat = append(dst, after[0]-0x40), after[1:]
	}
}

// Columns yields the flat columns of a flat key.
func Columns(flat []byte) iter.Seq[[]byte] { return bytes.SplitSeq(flat, []byte{Separator}) }

// Valid reports whether flat is a flat key of that many columns.
func Valid(flat []byte, columns int) bool {
	for i := 0; i < len(flat); i++ {
		switch c := flat[i]; {
		case c >= Limit:
		case c == Separator:
			columns--
		case c == Escape && i+1 < len(flat) && flat[i+1]-0x40 < Limit:
			i++
		default:
			return false
		}
	}
	return columns == 1
}

// Wire appends a key as it travels between stages, and reports whether that is
// its flat form. Only a key with several columns, a tab or a line break must be.
func Wire(dst, flat []byte) (_ []byte, stillFlat bool) {
	if Plain(flat) {
		return append(dst, flat...), false
	}
	if bytes.IndexByte(flat, Separator) < 0 {
		if restored := Restore(dst, flat); !bytes.ContainsAny(restored[len(dst):], "\t\n\r") {
			return restored, false
		}
	}
	return append(dst, flat...), true
}
