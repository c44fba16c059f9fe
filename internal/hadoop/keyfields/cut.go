package keyfields

import "bytes"

// Cut parts a line after that many fields, as Streaming's TextOutputReader does.
// A line with no more fields than that is all key, and its value is nil.
func Cut(line, separator []byte, fields int) (key, value []byte) {
	for start, n := 0, 1; ; n++ {
		i := bytes.Index(line[start:], separator)
		if i < 0 {
			return line, nil
		}
		start += i + len(separator)
		if n >= fields {
			return line[:start-len(separator)], line[start:]
		}
	}
}
