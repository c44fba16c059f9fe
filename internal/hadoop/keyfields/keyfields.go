// Package keyfields partitions and orders keys by ranges of their fields, as
// Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator do.
package keyfields

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"unskew/internal/hadoop/java"
	"unskew/internal/hadoop/partition"
)

// A Spec is a parsed list of options such as "-k2,2nr -k1,1".
type Spec struct {
	separator byte
	ranges    []fieldRange
}

// A position counts from 1. At the end of a range, field 0 is the end of the
// key and char 0 is the end of the field.
type position struct{ field, char int }

type fieldRange struct {
	from, to         position
	numeric, reverse bool
}

var rangeSyntax = regexp.MustCompile(`^([1-9]\d{0,8})(?:\.([1-9]\d{0,8}))?[nr]*(?:,(\d{1,9})(?:\.(\d{1,9}))?[nr]*)?$`)

// Parse reads options as KeyFieldHelper does, which ignores those it does not know.
func Parse(options string, separator byte) (Spec, error) {
	spec := Spec{separator: separator}
	if options == "" {
		return spec, nil
	}
	whole := fieldRange{from: position{1, 1}}
	for words := strings.Fields(options); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-k" && len(words) > 1 {
			words = words[1:]
			word += words[0]
		}
		switch {
		case word == "-n", word == "-r", word == "-nr":
			whole.addFlags(word)
		case strings.HasPrefix(word, "-k") && word != "-k":
			m := rangeSyntax.FindStringSubmatch(word[2:])
			if m == nil {
				return Spec{}, fmt.Errorf("%q is not of the form -kFIELD[.CHAR][nr][,FIELD[.CHAR][nr]], counted from 1", word)
			}
			r := fieldRange{from: position{number(m[1]), max(1, number(m[2]))}, to: position{number(m[3]), number(m[4])}}
			r.addFlags(word)
			spec.ranges = append(spec.ranges, r)
		}
	}
	for i := range spec.ranges {
		if r := &spec.ranges[i]; !r.numeric && !r.reverse {
			r.numeric, r.reverse = whole.numeric, whole.reverse
		}
	}
	if spec.ranges == nil {
		spec.ranges = []fieldRange{whole}
	}
	return spec, nil
}

// number reads digits that the syntax has checked. No digits are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (r *fieldRange) addFlags(word string) {
	r.numeric = r.numeric || strings.Contains(word, "n")
	r.reverse = r.reverse || strings.Contains(word, "r")
}

// IsEmpty reports whether there were no options at all.
func (s Spec) IsEmpty() bool { return s.ranges == nil }

// Hash is KeyFieldBasedPartitioner's hash of key.
func (s Spec) Hash(key []byte) uint32 {
	key = java.Recode(key)
	if s.IsEmpty() {
		return java.HashCode(key)
	}
	var hash uint32
	for _, r := range s.ranges {
		if start, end, ok := s.locate(key, r); ok {
			hash = partition.Extend(hash, key[start:end])
		}
	}
	return hash
}

// AppendPart appends the bytes of key that Hash looks at, if s has options.
func (s Spec) AppendPart(dst, key []byte) []byte {
	key = java.Recode(key)
	for _, r := range s.ranges {
		if start, end, ok := s.locate(key, r); ok {
			dst = append(dst, key[start:end]...)
		}
	}
	return dst
}

// locate finds a range in key. It is missing if it would start past the last byte.
func (s Spec) locate(key []byte, r fieldRange) (start, end int, ok bool) {
	start, _, ok = s.field(key, r.from.field)
	start += r.from.char - 1
	if !ok || start >= len(key) {
		return 0, 0, false
	}
	fieldStart, fieldEnd, ok := s.field(key, r.to.field)
	switch {
	case !ok:
		end = len(key)
	case r.to.char == 0:
		end = fieldEnd
	default:
		end = min(fieldStart+r.to.char, len(key))
	}
	return start, max(start, end), true
}

// field finds the nth field of key, counted from 1.
func (s Spec) field(key []byte, n int) (start, end int, ok bool) {
	for ; n > 0; n-- {
		length := bytes.IndexByte(key[start:], s.separator)
		switch {
		case length < 0:
			return start, len(key), n == 1
		case n == 1:
			return start, start + length, true
		}
		start += length + 1
	}
	return 0, 0, false
}
