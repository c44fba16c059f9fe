// Package message writes errors and notes, which may hold file names and other
// text of users.
//
// In a Streaming task, a line of standard error that starts with "reporter:" is
// a command to Hadoop, and a terminal obeys control characters. No message can
// be either.
package message

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printf writes a message of the named program to w.
func Printf(w io.Writer, program, format string, args ...any) {
	fmt.Fprintf(w, "%s: %s\n", program, Escape(fmt.Sprintf(format, args...)))
}

// Escape writes control characters and bytes that are not UTF-8 as Go does. It
// keeps tabs, and a line break that two spaces follow: that is how a message
// goes on in another line.
func Escape(text string) string {
	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		kept := r == '\t' || strings.HasPrefix(text, "\n  ")
		if invalid || unicode.IsControl(r) && !kept {
			escaped.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}
	return escaped.String()
}
