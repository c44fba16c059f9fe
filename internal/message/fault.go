package message

import (
	"strconv"
	"unicode/utf8"
)

// A Fault is something wrong with one record of a block. Whoever knows the
// block's place adds the file's name and the number of the line or row.
type Fault struct {
	At    uint32 // where the block has the record
	Cause string
	Cure  string
	Stray bool // the record may be junk: nothing points to a header, a format or a missing value
}

func (f *Fault) Error() string { return f.Cause + "; " + f.Cure }

// Quote shows users' text in a message: harmless, on one line, and cut short.
func Quote(text []byte) string {
	const most = 80
	if len(text) <= most {
		return strconv.Quote(string(text))
	}
	end := most
	for end > most-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return strconv.Quote(string(text[:end])) + "…"
}

// MostListed is how many names a message shows.
const MostListed = 100
