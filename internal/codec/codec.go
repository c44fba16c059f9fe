// Package codec decompresses input files. As on Hadoop, a file's suffix
// chooses the codec.
//
// A reader returns io.EOF only after whole data. A file that is cut off is an
// error that matches ErrCutOff, and neither io.EOF nor io.ErrUnexpectedEOF,
// which a caller of io.ReadFull would take for the end.
package codec

import (
	"bufio"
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

// Decoders and their buffers are pooled: for a small file they cost more than the data.
var sources = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// NewReader returns the decompressed contents of r, which is the file of that
// name, or r's own bytes if the name has no compression suffix. Its errors name
// the file. Close does not close r.
func NewReader(name string, r io.Reader) (io.ReadCloser, error) {
	format, ok := formats[strings.ToLower(path.Ext(name))]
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
