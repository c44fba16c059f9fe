package codec

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// maxZstdWindow is the most history that the zstd tool keeps unless it is told otherwise.
const maxZstdWindow = 128 << 20

// The starts of the formats that share a suffix with Hadoop's blocks.
const (
	snappyStream   = "\xff\x06\x00\x00"
	lz4Frame       = "\x04\x22\x4d\x18"
	lz4LegacyFrame = "\x02\x21\x4c\x18"
)

const errRandomised = bzip2.StructuralError("deprecated randomized files")

var gzipReaders, zstdReaders sync.Pool

// pooled is a decoder that is given back when it is closed.
type pooled struct {
	io.Reader
	release func()
}

func (p pooled) Close() error {
	p.release()
	return nil
}

func openGzip(src *bufio.Reader) (io.Reader, error) {
	z, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		z = new(gzip.Reader)
	}
	return pooled{z, func() { gzipReaders.Put(z) }}, z.Reset(src)
}

func openBzip2(src *bufio.Reader) (io.Reader, error) { return bzip2.NewReader(src), nil }

// openZstd decodes on the caller's goroutine, in memory of about twice the file's window.
func openZstd(src *bufio.Reader) (io.Reader, error) {
	z, ok := zstdReaders.Get().(*zstd.Decoder)
	if !ok {
		var err error
		z, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
	}
	return pooled{z, func() { zstdReaders.Put(z) }}, z.Reset(src)
}

func isWindowTooLarge(err error) bool {
	return errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded)
}

func openZlib(src *bufio.Reader) (io.Reader, error) {
	z, err := zlib.NewReader(src)
	return zlibStreams{z, src}, err
}

// zlibStreams reads on past the end of a stream, as Hadoop's DecompressorStream
// does, so that files joined with cat lose nothing.
type zlibStreams struct {
	stream io.Reader
	src    *bufio.Reader
}

func (z zlibStreams) Read(p []byte) (int, error) {
	for {
		n, err := z.stream.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if _, err := z.src.Peek(1); err != nil {
			return n, err
		}
		if err := z.stream.(zlib.Resetter).Reset(z.src, nil); err != nil || n > 0 {
			return n, err
		}
	}
}

// openSnappy reads Hadoop's blocks, or Snappy's own stream format.
func openSnappy(src *bufio.Reader) (io.Reader, error) {
	if startsWith(src, snappyStream) {
		return s2.NewReader(src, s2.ReaderMaxBlockSize(64<<10)), nil
	}
	return &blockReader{src: src, decode: decodeSnappy}, nil
}

func decodeSnappy(dst, chunk []byte) (int, error) {
	n, err := s2.DecodedLen(chunk)
	if err != nil {
		return 0, err
	}
	if n > len(dst) {
		return 0, errors.New("a chunk is longer than its block")
	}
	_, err = s2.Decode(dst, chunk)
	return n, err
}

// openLZ4 reads Hadoop's blocks, or the frames of the lz4 tool, present or legacy.
func openLZ4(src *bufio.Reader) (io.Reader, error) {
	if startsWith(src, lz4Frame) || startsWith(src, lz4LegacyFrame) {
		return lz4.NewReader(src), nil
	}
	return &blockReader{src: src, decode: decodeLZ4}, nil
}

func decodeLZ4(dst, chunk []byte) (int, error) { return lz4.UncompressBlock(chunk, dst) }

func startsWith(src *bufio.Reader, magic string) bool {
	head, _ := src.Peek(len(magic)) // A file this short fails later.
	return string(head) == magic
}
