package transfer

import (
	"bufio"
	"bytes"
	"container/heap"
	"io"

	"unskew/internal/storage/files"
)

// Interleave merges parts by key. Each part's own order stays, whatever it is.
func Interleave(parts []files.File, w io.Writer) error {
	const readSize, writeSize, longestLine = 128 << 10, 256 << 10, 1 << 30
	var open cursors
	for _, part := range parts {
		if part.Size == 0 {
			continue
		}
		source, err := openPart(part)
		if err != nil {
			return err
		}
		defer source.Close()
		c := &cursor{Scanner: bufio.NewScanner(source)}
		c.Buffer(make([]byte, min(part.Size+1, readSize)), longestLine)
		if c.next() {
			heap.Push(&open, c)
		} else if c.Err() != nil {
			return c.Err()
		}
	}
	out := bufio.NewWriterSize(w, writeSize)
	for len(open) > 0 {
		c := open[0]
		if _, err := out.Write(append(append(out.AvailableBuffer(), c.Bytes()...), '\n')); err != nil {
			return err
		}
		if c.next() {
			heap.Fix(&open, 0)
			continue
		}
		if c.Err() != nil {
			return c.Err()
		}
		heap.Pop(&open)
	}
	return out.Flush()
}

type cursor struct {
	*bufio.Scanner
	key []byte
}

func (c *cursor) next() bool {
	more := c.Scan()
	c.key, _, _ = bytes.Cut(c.Bytes(), []byte{'\t'})
	return more
}

type cursors []*cursor

func (h cursors) Len() int           { return len(h) }
func (h cursors) Less(i, j int) bool { return bytes.Compare(h[i].key, h[j].key) < 0 }
func (h cursors) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)        { *h = append(*h, c.(*cursor)) }
func (h *cursors) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }
