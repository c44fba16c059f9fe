package group

import (
	"encoding/binary"
	"fmt"
	"slices"

	"unskew/internal/group/sets"
	"unskew/internal/memory/spill"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// A run is rows in order, each key once, in memory or in a spill file.
//
// It is a chain of pages. A page is its size and the offset of its last entry,
// four bytes each, and then entries. An entry is the sizes of its key and its
// state as uvarints, the key, and the state: packed cells and then packed sets, of
// which a member may have none.
type run struct {
	pages    []byte
	file     *spill.File // in place of pages
	pageSize int         // of the largest
	level    int         // how many merges of spill files made it
}

const (
	pageHeader = 8
	memoryPage = 1024
	filePage   = 16 << 10
	fileWrite  = 256 << 10
)

// write adds rows to r, and their large sets to store. They must follow the rows that r has.
func (r *run) write(rows partial.Rows, store *sets.Store) error {
	size := memoryPage
	if r.file != nil {
		size = filePage
	}
	pages, page, last := r.pages, -1, 0
	endPage := func() {
		binary.LittleEndian.PutUint32(pages[page:], uint32(len(pages)-page-pageHeader))
		binary.LittleEndian.PutUint32(pages[page+4:], uint32(last-page-pageHeader))
		r.pageSize, page = max(r.pageSize, len(pages)-page), -1
	}
	for b := range rows {
		for i := range b.Packed {
			if err := store.Lighten(&b.Packed[i]); err != nil {
				return err
			}
		}
		for i := range b.Keys {
			if page < 0 {
				page, pages = len(pages), append(pages, make([]byte, pageHeader)...)
			}
			last = len(pages)
			pages = appendEntry(pages, b, i)
			if len(pages)-page >= size {
				endPage()
			}
		}
	}
	if page >= 0 {
		endPage()
	}
	r.pages = pages
	if r.file != nil && len(pages) >= fileWrite {
		return r.flush()
	}
	return nil
}

// oneByte is the first size that takes more as a uvarint.
const oneByte = 0x80

// appendEntry leaves a byte for each size, which is nearly always enough.
func appendEntry(dst []byte, b *partial.Batch, i int) []byte {
	start, key := len(dst), b.Keys[i]
	dst = scan.Room(dst, 2+key.Len())
	dst = dst[:start+int(scan.TextOf(b.Data).CopyTo(scan.TextAfter(dst), 2, key))]
	for _, column := range b.Cells {
		dst = column.Pack(dst, i)
	}
	for set := range b.Packed {
		dst = b.Packed[set].AppendSized(dst, i)
	}
	keySize, cellsSize := key.Len(), len(dst)-start-2-key.Len()
	if keySize|cellsSize < oneByte {
		dst[start], dst[start+1] = byte(keySize), byte(cellsSize)
		return dst
	}
	var room [2 * binary.MaxVarintLen64]byte
	sizes := binary.AppendUvarint(binary.AppendUvarint(room[:0], uint64(keySize)), uint64(cellsSize))
	return slices.Replace(dst, start, start+2, sizes...)
}

// flush moves r's pages to its file.
func (r *run) flush() error {
	_, err := r.file.Write(r.pages)
	r.pages = r.pages[:0]
	return err
}

// entryAt locates the key of the entry at data[at:], and the entry after it.
// The cells lie between the two.
func entryAt(data []byte, at int) (key scan.Span, next int) {
	keySize, cellsSize := uint64(data[at]), uint64(data[at+1])
	at += 2
	if keySize|cellsSize >= oneByte {
		var n, m int
		keySize, n = binary.Uvarint(data[at-2:])
		cellsSize, m = binary.Uvarint(data[at-2+n:])
		at += n + m - 2
	}
	return scan.Span{Start: uint32(at), End: uint32(at + int(keySize))}, at + int(keySize+cellsSize)
}

// A cursor reads a run a page at a time.
type cursor struct {
	run
	entries []byte // what is left of the current page
	lastKey []byte // of that page
	offset  int64  // in the file, of the byte after those in pages
	buffer  []byte
}

// advance moves to the next page, and leaves no entries at the end.
func (c *cursor) advance() error {
	c.entries = nil
	if c.file != nil {
		if err := c.load(); err != nil {
			return err
		}
	}
	if len(c.pages) == 0 {
		return nil
	}
	end, last := pageHeader+binary.LittleEndian.Uint32(c.pages), binary.LittleEndian.Uint32(c.pages[4:])
	c.entries, c.pages = c.pages[pageHeader:end], c.pages[end:]
	key, _ := entryAt(c.entries, int(last))
	c.lastKey = key.In(c.entries)
	return nil
}

// load reads from the file until c.pages starts with a whole page.
func (c *cursor) load() error {
	for c.offset < c.file.Size() {
		need := pageHeader
		if len(c.pages) >= pageHeader {
			need += int(binary.LittleEndian.Uint32(c.pages))
		}
		if len(c.pages) >= need {
			break
		}
		size := int(min(int64(need+pageHeader-len(c.pages)), c.file.Size()-c.offset))
		c.buffer = slices.Grow(append(c.buffer[:0], c.pages...), size)
		c.pages = c.buffer[:len(c.buffer)+size]
		if _, err := c.file.ReadAt(c.pages[len(c.buffer):], c.offset); err != nil {
			return fmt.Errorf("cannot read a spill file back: %w", err)
		}
		c.offset += int64(size)
	}
	return nil
}
