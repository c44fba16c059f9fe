package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"unskew/internal/codec"
	"unskew/internal/lines"
	"unskew/internal/partial"
	"unskew/internal/record"
)

// A source is an open split.
type source struct {
	lines      *lines.Reader
	layout     *record.Layout
	transcoded bool // offsets in lines are not those in the file
	closers    []io.Closer
}

func (s *source) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer.Close()
	}
}

const headSize = 4 << 10

func (r *Reading) open(split Split) (_ *source, err error) {
	file, err := split.File.Open(split.Start)
	if err != nil {
		return nil, err
	}
	s := &source{layout: split.Layout, closers: []io.Closer{file}}
	var stream io.Reader = file
	if r.Progress != nil {
		stream = &countingReader{stream, r.Progress}
	}
	if s.layout == nil {
		if stream, err = r.openWhole(split, s, stream); err != nil {
			s.close()
			return nil, err
		}
	}
	options := s.layout.Lines()
	if options.BlockSize = r.BlockSize; r.Spec == nil {
		options.MaxLine = partial.MaxLine
	}
	if split.Layout != nil {
		options.Start, options.End = split.Start-s.layout.Body, split.End-s.layout.Body
	}
	s.lines = lines.NewReader(stream, options)
	return s, nil
}

// openWhole decodes a file from its start, and reads on to its first record.
func (r *Reading) openWhole(split Split, s *source, stream io.Reader) (io.Reader, error) {
	suffix := codec.Suffix(split.File.Path)
	if suffix != "" {
		plain, err := codec.NewReader(split.File.Path, stream)
		if err != nil {
			return nil, err
		}
		if split.File.Size > aheadSize/4 {
			plain = readAhead(plain)
		}
		stream, s.closers = plain, append(s.closers, plain)
	}
	if r.Spec == nil {
		s.layout = &record.Layout{}
		return stream, nil
	}
	head := record.Head{Name: strings.TrimSuffix(split.File.Path, suffix), Midway: r.Origin.Start > 0}
	if err := extend(&head, stream); err != nil {
		return nil, err
	}
	if what := foreign(head.Data); what != "" && !head.Midway {
		return nil, fmt.Errorf("%s: %s", r.name(split), what)
	}
	if s.transcoded = !head.Midway && isUTF16(head.Data); s.transcoded {
		if r.Spec.Framed {
			return nil, fmt.Errorf("%s: Hadoop's line reader cannot read UTF-16; use unskew run --engine hadoop, which reads such files itself", r.name(split))
		}
		stream = transform.NewReader(io.MultiReader(bytes.NewReader(head.Data), stream), unicode.BOMOverride(transform.Nop))
		head.Data, head.Whole = nil, false
		if err := extend(&head, stream); err != nil {
			return nil, err
		}
	}
	for {
		var err error
		switch s.layout, err = r.Spec.Sniff(head); {
		case err == nil && head.Whole:
			return bytes.NewReader(head.Data[s.layout.Body:]), nil
		case err == nil:
			return io.MultiReader(bytes.NewReader(head.Data[s.layout.Body:]), stream), nil
		case !errors.Is(err, record.ErrShortHead):
			if fault, ok := errors.AsType[*lines.Fault](err); ok {
				return nil, fmt.Errorf("%s:%d: %w", r.name(split), 1+lines.Breaks(head.Data[:fault.At]), err)
			}
			return nil, fmt.Errorf("%s: %w", r.name(split), err)
		}
		if err := extend(&head, stream); err != nil {
			return nil, err
		}
	}
}

// extend doubles head, or takes it to the end of the stream.
func extend(head *record.Head, stream io.Reader) error {
	more := int64(max(len(head.Data), headSize))
	buffer := bytes.NewBuffer(slices.Grow(head.Data, int(more)+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(stream, more))
	head.Data, head.Whole = buffer.Bytes(), n < more
	return err
}

// HasUTF16Mark reports whether a file that starts with head may be UTF-16.
func HasUTF16Mark(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// isUTF16 looks for a byte order mark, and also for a line end in two bytes or
// none at all: keys may be any bytes, FF FE among them.
func isUTF16(head []byte) bool {
	if !HasUTF16Mark(head) {
		return false
	}
	lf, cr := "\n\x00", "\r\x00"
	if head[0] == 0xfe {
		lf, cr = "\x00\n", "\x00\r"
	}
	return bytes.Contains(head, []byte(lf)) || bytes.Contains(head, []byte(cr)) ||
		!bytes.ContainsAny(head, "\r\n") && bytes.IndexByte(head, 0) >= 0
}

// foreign names the files whose bytes would otherwise be counted as odd keys.
func foreign(head []byte) string {
	for _, kind := range []struct{ magic, message string }{
		{"\x1f\x8b\x08", "this is gzip data; decompress it, or give a file whose name ends in .gz"},
		{"\x28\xb5\x2f\xfd", "this is zstd data; decompress it, or give a file whose name ends in .zst"},
		{"BZh91AY&SY", "this is bzip2 data; decompress it, or give a file whose name ends in .bz2"},
		{"\xfd7zXZ\x00", "this is xz data; pipe it in through xz -dc"},
		{"PK\x03\x04", "this is a zip archive or a workbook; unpack it, or save it as CSV"},
		{"PAR1\x15", "this is a Parquet file; export it as CSV or JSON lines"},
		{"SEQ\x06", "this is a SequenceFile; pipe it in through hadoop fs -text"},
		{"\xff\xfe\x00\x00", "this is UTF-32; save it as UTF-8"},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.message
		}
	}
	return ""
}

type countingReader struct {
	source io.Reader
	total  *atomic.Int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.total.Add(int64(n))
	return n, err
}
