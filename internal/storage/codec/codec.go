// Package codec decompresses input files. NewReader chooses the codec by a
// file's suffix, as Hadoop does, and Detect by its first bytes.
//
// A reader returns io.EOF only after whole data. A file that is cut off is an
// error that matches ErrCutOff, and neither io.EOF nor io.ErrUnexpectedEOF,
// which a caller of io.ReadFull would take for the end.
package codec

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
)

// ErrCutOff reports compressed data that stops before its end.
var ErrCutOff = errors.New("the file is cut off")

// A decoder starts to decompress src. If the result is an io.Closer, it is
// closed once, and not used again.
type decoder func(src *bufio.Reader) (io.Reader, error)

type format struct {
	name string
	open decoder
}

var formats = map[string]format{
	".gz":      {"gzip", openGzip},
	".bz2":     {"bzip2", openBzip2},
	".zst":     {"zstd", openZstd},
	".zstd":    {"zstd", openZstd},
	".deflate": {"zlib", openZlib},
	".snappy":  {"Snappy", openSnappy},
	".lz4":     {"LZ4", openLZ4},
}

// Suffix returns the compression suffix of name as it is written there, such
// as ".gz" or ".GZ", or "" if it has none.
func Suffix(name string) string {
	suffix := path.Ext(name)
	if _, ok := formats[strings.ToLower(suffix)]; ok {
		return suffix
	}
	return ""
}

// magicNumbers are the starts of compressed data, with the suffixes of their formats.
// Hadoop's own framing of Snappy and LZ4 has none.
var magicNumbers = []struct{ magic, suffix string }{
	{"\x1f\x8b\x08", ".gz"},
	{"\x28\xb5\x2f\xfd", ".zst"},
	{"\x50\x2a\x4d\x18", ".zst"}, // the skippable frame that pzstd starts with
	{"\x78\x9c", ".deflate"},     // at the default level; text may start as the others do
	{snappyStream, ".snappy"},
	{lz4Frame, ".lz4"},
	{lz4LegacyFrame, ".lz4"},
}

// Detect returns the suffix of the format whose data starts with head, or "".
func Detect(head []byte) string {
	for _, known := range magicNumbers {
		if bytes.HasPrefix(head, []byte(known.magic)) {
			return known.suffix
		}
	}
	if isBzip2(head) {
		return ".bz2"
	}
	return ""
}

// isBzip2 looks for BZh, a level, and the mark of a block or of the stream's end.
func isBzip2(head []byte) bool {
	rest, found := bytes.CutPrefix(head, []byte("BZh"))
	if !found || len(rest) == 0 {
		return false
	}
	return bytes.HasPrefix(rest[1:], []byte("1AY&SY")) || bytes.HasPrefix(rest[1:], []byte("\x17rE8P\x90"))
}

// Decoders and their buffers are pooled: for a small file they cost more than the data.
var sources = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// NewReader returns the decompressed contents of r, which is the file of that
// name, or r's own bytes if the name has no compression suffix. Its errors name
// the file. Close does not close r.
func NewReader(name string, r io.Reader) (io.ReadCloser, error) {
	return NewReaderFor(Suffix(name), name, r)
}

// NewReaderFor is NewReader for data in the format of suffix, whatever its name.
func NewReaderFor(suffix, name string, r io.Reader) (io.ReadCloser, error) {
	format, ok := formats[strings.ToLower(suffix)]
	if !ok {
		return io.NopCloser(r), nil
	}
	z := &reader{name: name, format: format.name, src: sources.Get().(*bufio.Reader)}
	z.src.Reset(markedReader{r})
	_, err := z.src.Peek(1)
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s: %w: it has no bytes, and even empty %s data has some; fetch it again, or remove it", name, ErrCutOff, z.format)
	} else if err == nil {
		if z.data, err = format.open(z.src); err != nil {
			err = z.explain(err)
		}
	}
	if err != nil {
		z.Close()
		return nil, err
	}
	return z, nil
}

type reader struct {
	name, format string
	src          *bufio.Reader
	data         io.Reader
	err          error
}

func (z *reader) Read(p []byte) (int, error) {
	if z.err != nil {
		return 0, z.err
	}
	n, err := z.data.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // Only the bare value means the end.
		err = z.explain(err)
	}
	z.err = err
	return n, err
}

func (z *reader) Close() error {
	if z.src == nil {
		return nil
	}
	if c, ok := z.data.(io.Closer); ok {
		c.Close() // It could only repeat an error of Read.
	}
	z.src.Reset(nil)
	sources.Put(z.src)
	z.src, z.data, z.err = nil, nil, fs.ErrClosed
	return nil
}

func (z *reader) explain(err error) error {
	if failure, ok := errors.AsType[sourceError](err); ok {
		return failure.error
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: %w in the middle of its %s data; fetch or write it again", z.name, ErrCutOff, z.format)
	case isWindowTooLarge(err):
		return fmt.Errorf("%s: it needs a zstd window over the limit of %d MiB; pipe it in through zstd -dc --long=31", z.name, maxZstdWindow>>20)
	case errors.Is(err, errRandomised):
		return fmt.Errorf("%s: it has a randomised bzip2 block, which Hadoop writes for repetitive data and Go cannot decode; pipe it in through bzip2 -dc", z.name)
	case Suffix(z.name) == "":
		return fmt.Errorf("%s: not valid %s data (%w); fetch it again", z.name, z.format, err)
	}
	return fmt.Errorf("%s: not valid %s data (%w); fetch it again or, if it is not %[2]s, drop %[4]s from its name",
		z.name, z.format, err, Suffix(z.name))
}

// A sourceError is a failure to read the file, which says nothing about its data.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

// A markedReader marks its failures, so that they are known after a decoder has passed them on.
type markedReader struct{ io.Reader }

func (r markedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = sourceError{err}
	}
	return n, err
}
