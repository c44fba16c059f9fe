// Package java imitates the habits of Java's strings and doubles that show in
// Hadoop's output.
package java

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Recode returns text as it is after a round trip through a Java String, which
// turns each malformed sequence into U+FFFD. Valid text is not copied.
func Recode(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var valid []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			size = malformedLength(text)
		}
		valid, text = utf8.AppendRune(valid, r), text[size:]
	}
	return valid
}

// malformedLength is how many bytes Java replaces at once: the start of a
// character that was cut short, or an encoded surrogate.
func malformedLength(text []byte) int {
	if len(text) > 1 && text[0] == 0xED && !utf8.RuneStart(text[1]) {
		if len(text) > 2 && !utf8.RuneStart(text[2]) {
			return 3
		}
		return 2
	}
	n := 1
	for n < len(text) && !utf8.FullRune(text[:n+1]) {
		n++
	}
	return n
}

func units(text []byte) []uint16 { return utf16.Encode(bytes.Runes(text)) }

// HashCode is String.hashCode of valid UTF-8.
func HashCode(text []byte) uint32 {
	var hash uint32
	for _, unit := range units(text) {
		hash = 31*hash + uint32(unit)
	}
	return hash
}

// Compare is String.compareTo of valid UTF-8. It differs from byte order in
// putting characters past U+FFFF before U+E000.
func Compare(a, b []byte) int { return slices.Compare(units(a), units(b)) }

// Trim is String.trim, which removes control characters as well as spaces.
func Trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' })
}

var double = regexp.MustCompile(`^[+-]?(NaN|Infinity|((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|0[xX][[:xdigit:].]+[pP][+-]?\d+)[fFdD]?)$`)

// ParseDouble is Double.parseDouble.
func ParseDouble(s string) (float64, error) {
	s = Trim(s)
	if !double.MatchString(s) {
		return 0, strconv.ErrSyntax
	}
	if strings.HasSuffix(s, "NaN") {
		return math.NaN(), nil
	}
	x, err := strconv.ParseFloat(strings.TrimRight(s, "fFdD"), 64)
	if errors.Is(err, strconv.ErrRange) {
		return x, nil
	}
	return x, err
}

// FormatDouble is Double.toString with the shortest digits, as Java 19 defines it.
func FormatDouble(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case size == 0 || 1e-3 <= size && size < 1e7:
		return withPoint(strconv.FormatFloat(x, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(digits) + "E" + strconv.Itoa(power)
}

func withPoint(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + ".0"
}
