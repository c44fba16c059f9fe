// Package checksum shows that every line of a shuffle arrived exactly once.
//
// Hadoop runs a map task again when its output is lost, though some reducers may
// have fetched their part already. If the second attempt writes its records in
// another order, salts that follow position take them to other reducers, and some
// are lost and others doubled. So mappers and reducers each add up hashes of the
// lines that pass, in counters, and the two sums must be equal.
package checksum

import (
	"bytes"
	"errors"
	"io"

	"github.com/zeebo/xxh3"
)

// A Sum of lines does not depend on their order. It wraps around, as Hadoop's counters do.
type Sum int64

// Add adds a line, without its end.
func (s *Sum) Add(line []byte) { *s += Sum(xxh3.Hash(line)) }

// A Writer adds up the lines that it passes on to To.
type Writer struct {
	To    io.Writer
	Sum   Sum
	start []byte // of a line whose end is yet to come
}

func (w *Writer) Write(text []byte) (int, error) {
	for rest := text; ; {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			w.start = append(w.start, rest...)
			return w.To.Write(text)
		}
		line := rest[:end]
		if len(w.start) > 0 {
			line, w.start = append(w.start, line...), w.start[:0]
		}
		w.Sum.Add(line)
		rest = rest[end+1:]
	}
}

// Compare fails if the reducers did not receive what the mappers sent.
func Compare(sent, received Sum) error {
	if sent == received {
		return nil
	}
	return errors.New("the reducers did not get exactly the records that the mappers wrote, so the rows would be wrong; " +
		"most likely Hadoop ran a map task twice, and it printed other lines or in another order. " +
		"Run the job again, and have the mapper print the same lines in the same order each time: sort a set before printing it")
}
