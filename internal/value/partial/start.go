package partial

import "bytes"

// StartsWithLine reports whether data starts with a whole line of a key, a tab and a partial.
func StartsWithLine(data []byte) bool {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	_, text, _ := bytes.Cut(line, []byte("\t"))
	if len(text) == 0 || len(line) == len(data) {
		return false
	}
	format, _, _ := describe(text)
	return format.Kinds != nil
}
