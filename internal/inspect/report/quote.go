package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"unskew/internal/inspect/analyze"
)

const (
	// A longer label is cut to its two ends.
	maxLabel = 48
	labelEnd = 12
)

// label shows a key. Different keys get different labels.
func label(k analyze.Key) string {
	var columns []string
	for _, column := range k.Columns {
		columns = append(columns, quoteColumn(string(column)))
	}
	return strings.Join(columns, " | ")
}

func quoteColumn(text string) string {
	if len(text) <= utf8.UTFMax*maxLabel && utf8.RuneCountInString(quote(text)) <= maxLabel {
		return quote(text)
	}
	head, tail := 0, len(text)
	for range labelEnd {
		_, first := utf8.DecodeRuneInString(text[head:tail])
		head += first
		_, last := utf8.DecodeLastRuneInString(text[head:tail])
		tail -= last
	}
	if head == tail {
		return quote(text)
	}
	return fmt.Sprintf("%s…%s (%s, #%08x)", quote(text[:head]), quote(text[tail:]), size(int64(len(text))), uint32(xxh3.HashString(text)))
}

// quote leaves a plain word as it is, and writes any other text as a Go string.
func quote(text string) string {
	switch {
	case strings.ContainsFunc(text, invisible) || !norm.NFC.IsNormalString(text):
		return strconv.QuoteToASCII(text) // or it would look like another
	case text == "" || strings.ContainsAny(text, ` ,|"…`) || !printable(text):
		return strconv.Quote(text)
	}
	return text
}

// invisible reports the characters that count as printable, and draw nothing.
func invisible(r rune) bool {
	return unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) || r == '\u2800'
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// shellWord quotes a word for a shell, in printable characters alone.
func shellWord(word string) string {
	if printable(word) {
		return shellescape.Quote(word)
	}
	var escaped strings.Builder
	for _, c := range []byte(word) {
		if c < ' ' || c > '~' || strings.IndexByte(`\'%-`, c) >= 0 {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if strings.HasSuffix(word, "\n") { // which $( ) would drop; only recent shells know this form
		return "$'" + escaped.String() + "'"
	}
	return `"$(printf '` + escaped.String() + `')"`
}
