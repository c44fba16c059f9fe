package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"unskew/internal/read/parquet/snappy"
)

// A codec decompresses a page, whose size is known.
type codec struct {
	// decode writes to dst, and returns how many bytes src stands for.
	decode func(dst, src []byte) (int, error)
	// maxRatio bounds how much the format can expand, if that is worth knowing.
	maxRatio int
}

var codecs = map[format.CompressionCodec]codec{
	format.Uncompressed: {func(dst, src []byte) (int, error) { return copy(dst, src), nil }, 1},
	format.Snappy:       {decodeSnappy, 32},
	format.Gzip:         {decodeGzip, 1032},
	format.Brotli:       {decodeBrotli, maxPage},
	format.Lz4:          {decodeOldLZ4, 255},
	format.Lz4Raw:       {decodeLZ4, 255},
	format.Zstd:         {decodeZstd, 1 << 15},
}

var errTooLong = errors.New("it is longer than it claims")

func decodeSnappy(dst, src []byte) (int, error) { return len(dst), snappy.Decode(dst, src) }

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func decodeGzip(dst, src []byte) (int, error) {
	z := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(z)
	if err := z.Reset(bytes.NewReader(src)); err != nil {
		return 0, err
	}
	return readWhole(dst, z)
}

func decodeBrotli(dst, src []byte) (int, error) {
	return readWhole(dst, brotli.NewReader(bytes.NewReader(src)))
}

// readWhole reads a stream to its end, where its checksum is tested.
func readWhole(dst []byte, stream io.Reader) (int, error) {
	n, err := io.ReadFull(stream, dst)
	if err != nil {
		return n, err
	}
	more, err := io.CopyN(io.Discard, stream, 1)
	if more > 0 {
		return n, errTooLong
	} else if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func decodeZstd(dst, src []byte) (int, error) {
	z, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	page, err := z.DecodeAll(src, dst[:0])
	return len(page), err
}

func decodeLZ4(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }

// decodeOldLZ4 reads the codec that Java's writers frame as Hadoop does, and that old Arrow left bare.
func decodeOldLZ4(dst, src []byte) (int, error) {
	if decodeHadoopLZ4(dst, src) {
		return len(dst), nil
	}
	return decodeLZ4(dst, src)
}

// decodeHadoopLZ4 reads blocks, each of which is its decoded size and then chunks with their sizes.
func decodeHadoopLZ4(dst, src []byte) bool {
	for owed := 0; len(src) >= 4; {
		size := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		if owed == 0 {
			owed = size
			continue
		}
		if size > len(src) || owed > len(dst) {
			return false
		}
		n, err := decodeLZ4(dst[:owed], src[:size])
		if err != nil {
			return false
		}
		dst, src, owed = dst[n:], src[size:], owed-n
	}
	return len(dst) == 0 && len(src) == 0
}
