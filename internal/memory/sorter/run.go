package sorter

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"

	"unskew/internal/memory/spill"
	"unskew/internal/value/scan"
)

// A Run is records on disk, readable from any Space until its own is closed.
//
// A record is two uvarints, the key and the value. The first is the key's
// length plus one, or 0 for a repeat of the last key, which is then left out.
// The second is the value's length.
type Run struct {
	file         *spill.File
	offset, size int64
	longest      int // bytes of the largest record
}

// IsEmpty reports whether the run has no records.
func (r Run) IsEmpty() bool { return r.size == 0 }

const (
	writeSize = 256 << 10
	maxHeader = 2 * binary.MaxVarintLen32
)

// Write stores records in the order given.
func (s *Space) Write(ctx context.Context, records Source) (Run, error) {
	run := Run{file: s.file, offset: s.file.Size()}
	out := s.out[:0]
	var last []byte // the previous key, while it lies in out
	flush := func() error {
		_, err := s.file.Write(out)
		out, last = out[:0], nil
		return cmp.Or(err, context.Cause(ctx))
	}
	err := records(func(key, value []byte) error {
		if last != nil && bytes.Equal(key, last) {
			out = binary.AppendUvarint(append(out, 0), uint64(len(value)))
		} else {
			out = binary.AppendUvarint(out, uint64(len(key))+1)
			out = binary.AppendUvarint(out, uint64(len(value)))
			out = append(out, key...)
			last = out[len(out)-len(key):]
		}
		out = append(out, value...)
		run.longest = max(run.longest, maxHeader+len(key)+len(value))
		if len(out) >= writeSize {
			return flush()
		}
		return nil
	})
	if err == nil {
		err = flush()
	}
	if cap(out) <= 2*writeSize {
		s.out = out
	}
	run.size = s.file.Size() - run.offset
	return run, err
}

// A cursor reads a Run through a buffer that can hold its largest record.
type cursor struct {
	unread     Run
	buffer     []byte // with scan.Slack to spare
	data       []byte // the part of buffer not yet decoded
	key, value []byte // key is padded too
	savedKey   []byte // holds key while the buffer is refilled
	repeats    bool
	done       bool
}

// next moves to the next record, or sets done.
func (c *cursor) next(ctx context.Context) error {
	if len(c.data) < c.unread.longest && c.unread.size > 0 {
		if err := c.refill(ctx); err != nil {
			return err
		}
	}
	data := c.data
	if len(data) == 0 {
		c.done, c.repeats = true, false
		return nil
	}
	keySize, valueSize, header := uint64(data[0]), uint64(data[1]), 2
	if keySize|valueSize >= 0x80 {
		var n int
		keySize, header = binary.Uvarint(data)
		valueSize, n = binary.Uvarint(data[header:])
		header += n
	}
	data = data[header:]
	c.repeats = keySize == 0
	if !c.repeats {
		c.key, data = data[:keySize-1], data[keySize-1:]
	}
	c.value, c.data = data[:valueSize], data[valueSize:]
	return nil
}

func (c *cursor) refill(ctx context.Context) error {
	c.savedKey = scan.Padded(append(c.savedKey[:0], c.key...))
	c.key = c.savedKey
	kept := copy(c.buffer, c.data)
	n := min(int64(len(c.buffer)-kept), c.unread.size)
	c.data = c.buffer[:kept+int(n)]
	if _, err := c.unread.file.ReadAt(c.data[kept:], c.unread.offset); err != nil {
		return fmt.Errorf("cannot read back a spill file: %w", err)
	}
	c.unread.offset += n
	c.unread.size -= n
	return context.Cause(ctx)
}
