package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	// maxChunk bounds one chunk, packed or not. Hadoop's are 256 KiB unless a
	// job raises its codec's buffer size.
	maxChunk = 64 << 20
	// maxRatio bounds how much LZ4 expands, and Snappy expands less.
	maxRatio = 255
)

// A blockReader reads the framing of Hadoop's BlockCompressorStream. A block
// is its decoded length, then chunks until that length is reached; a chunk is
// its packed length, then its bytes. Lengths are 32 bits, big-endian.
//
// There is no end mark, so a file cut exactly between two blocks cannot be
// told from a whole one. An empty block, where Hadoop stops, is passed over:
// it is what an empty part leaves in files joined with cat.
type blockReader struct {
	src    *bufio.Reader
	decode func(dst, chunk []byte) (int, error)

	blockLeft int          // decoded bytes that the block's chunks still owe
	chunk     bytes.Buffer // grows as bytes arrive, whatever a header claims
	decoded   []byte
	unread    []byte // the end of decoded
}

func (b *blockReader) Read(p []byte) (int, error) {
	for len(b.unread) == 0 {
		if err := b.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// advance reads the next block header or chunk.
func (b *blockReader) advance() (err error) {
	if b.blockLeft == 0 {
		b.blockLeft, err = b.readLength(math.MaxInt32)
		return err
	}
	if err := b.readChunk(); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	room := int(min(int64(b.blockLeft), int64(b.chunk.Len())*maxRatio, maxChunk))
	b.decoded = slices.Grow(b.decoded[:0], room)
	n, err := b.decode(b.decoded[:room:room], b.chunk.Bytes())
	if err != nil {
		return err
	}
	b.unread = b.decoded[:n]
	b.blockLeft -= n
	return nil
}

func (b *blockReader) readChunk() error {
	size, err := b.readLength(maxChunk)
	if err != nil {
		return err
	}
	b.chunk.Reset()
	_, err = io.CopyN(&b.chunk, b.src, int64(size))
	return err
}

func (b *blockReader) readLength(limit uint32) (int, error) {
	var word [4]byte
	if _, err := io.ReadFull(b.src, word[:]); err != nil {
		return 0, err
	}
	length := binary.BigEndian.Uint32(word[:])
	if length > limit {
		return 0, fmt.Errorf("a header claims %d bytes, over the limit of %d", length, limit)
	}
	return int(length), nil
}
