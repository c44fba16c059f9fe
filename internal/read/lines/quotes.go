package lines

import (
	"bytes"
	"math/bits"
)

// A Dialect is how the rows of a table are written.
type Dialect struct {
	Separator   byte `json:",omitempty"`
	Blanks      bool `json:",omitempty"` // in place of a Separator, spaces and tabs part the fields
	Quoted      bool `json:",omitempty"` // as in CSV: a row goes on through its quoted fields
	Backslashes bool `json:",omitempty"` // in a quoted field, a backslash escapes a quote or a backslash
	Trim        bool `json:",omitempty"` // spaces around a field do not count, so they may stand before its quote
	// InnerBOMs drops a byte order mark at the start of any line, where cat
	// leaves those of the files that it joins.
	InnerBOMs bool `json:",omitempty"`
}

// hideQuoted takes the bytes inside quoted fields out of Ends and Separators.
// A quote opens a field only at its start; elsewhere, as in 5" disk, it is text.
func (b *Block) hideQuoted(dialect Dialect) {
	b.Quotes = b.Quotes.Match(b.Data, '"', '"')
	if dialect.Backslashes {
		b.hideEscapedQuotes()
	}
	ends, separators := b.Ends[:len(b.Quotes)], b.Separators[:len(b.Quotes)]
	var open, folded, hidden uint64 // open is all ones while a field is open
	afterStop := uint64(1)
	for i, quotes := range b.Quotes {
		var inside, stops uint64
		for mayOpen := afterStop; ; {
			inside = runningParity(quotes) ^ open
			stops = ends[i] | separators[i] | quotes&^inside
			misplaced := quotes & inside &^ (stops<<1 | mayOpen)
			if misplaced == 0 {
				break
			}
			first := misplaced & -misplaced
			if b.startsField(i*64+bits.TrailingZeros64(first), dialect) {
				mayOpen |= first
			} else {
				quotes &^= first
				b.Strays = true
			}
		}
		folded, hidden = folded|ends[i]&inside, hidden|separators[i]&inside
		b.Quotes[i], ends[i], separators[i] = quotes, ends[i]&^inside, separators[i]&^inside
		open, afterStop = uint64(int64(inside)>>63), stops>>63
	}
	b.Folded = folded != 0
	b.controls = b.controls || b.Folded || hidden != 0 && dialect.Separator < '\r'
}

// startsField reports whether the dialect drops all that its field holds before
// the byte at.
func (b *Block) startsField(at int, dialect Dialect) bool {
	before := b.Data[:at]
	if dialect.Trim {
		before = bytes.TrimRight(before, " ")
	}
	if len(before) > 0 && before[len(before)-1] == dialect.Separator {
		return true
	}
	if dialect.InnerBOMs {
		before = bytes.TrimSuffix(before, []byte(BOM))
	}
	return len(before) == 0 || before[len(before)-1] == '\n' || before[len(before)-1] == '\r'
}

// hideEscapedQuotes takes each quote after an odd number of backslashes out of Quotes.
func (b *Block) hideEscapedQuotes() {
	for at := b.Quotes.Next(0); at >= 0; at = b.Quotes.Next(at + 1) {
		backslashes := at - len(bytes.TrimRight(b.Data[:at], `\`))
		if backslashes%2 == 1 {
			b.Quotes.Clear(at)
		}
	}
}

// runningParity sets each bit that has an odd number of bits at or below it.
func runningParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}

// Unquote appends the contents of a quoted field. It reports false if field is
// not one: if it has no quote at its start, or goes on after the closing one.
func Unquote(dst, field []byte, backslashes bool) (_ []byte, ok bool) {
	if len(field) == 0 || field[0] != '"' {
		return dst, false
	}
	for at := 1; at < len(field); at++ {
		c := field[at]
		if at == len(field)-1 {
			return dst, c == '"'
		}
		next := field[at+1]
		switch {
		case c == '"' && next != '"':
			return dst, false
		case c == '"', c == '\\' && backslashes && (next == '"' || next == '\\'):
			c = next
			at++
		}
		dst = append(dst, c)
	}
	return dst, false
}

// IsQuoted reports whether field is a whole quoted one.
func IsQuoted(field []byte) bool {
	_, ok := Unquote(nil, field, false)
	return ok
}
