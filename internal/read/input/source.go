package input

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/klauspost/readahead"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/columnar"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
	"unskew/internal/value/partial"
)

// A Description is what the start of a file tells about it.
type Description struct {
	Layout  *layout.Layout
	Codec   string // the suffix of its compression format, whatever its name; "" if it has none
	UTF16   bool
	Foreign bool  // only Hadoop can open it
	Rows    int64 // known only for Parquet
}

// Seekable reports whether the file's records can be read from any offset.
func (d Description) Seekable() bool { return d.Codec == "" && !d.UTF16 && !d.Foreign }

// IsParquet is false for a stream that has not been described.
func (d Description) IsParquet() bool { return d.Layout != nil && d.Layout.Format == job.Parquet }

// HadoopDecodes reports whether Hadoop, which goes by a file's name, would choose its codec.
func (d Description) HadoopDecodes(name string) bool { return d.Codec == codec.Suffix(name) }

// A source is an open split.
type source struct {
	Description
	stream  io.Reader
	lines   *lines.Reader
	table   columnar.File // in place of the two above
	closers []io.Closer
}

func (s *source) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer.Close()
	}
}

// A decompressor is the slowest step, so it runs ahead on a goroutine of its own.
const (
	aheadBuffers = 3
	aheadSize    = 1 << 20
)

func (r *Reading) open(split Split) (*source, error) {
	s, err := r.openStream(split)
	if err != nil || s.table != nil {
		return s, err
	}
	if s.Codec != "" && split.File.Size > aheadSize/4 && !r.Sparing {
		ahead, _ := readahead.NewReaderSize(s.stream, aheadBuffers, aheadSize) // it refuses only wrong sizes
		s.stream, s.closers = ahead, append(s.closers, ahead)
	}
	options := s.Layout.Lines()
	options.BlockSize, options.Stored = r.BlockSize, split.File.Size >= 0 && s.Seekable()
	if r.Spec == nil {
		options.MaxLine = partial.MaxLine
	}
	if split.Layout != nil {
		options.Start, options.End = split.Start-s.Layout.Body, split.End-s.Layout.Body
		options.EndsAtRow = s.Layout.Quoted && split.End < split.File.Size
	}
	s.lines = lines.NewReader(s.stream, options)
	return s, nil
}

// openStream returns a source whose stream stands at the split's start or, in a
// whole file, at its first record.
func (r *Reading) openStream(split Split) (*source, error) {
	s := &source{Description: Description{Layout: split.Layout, Foreign: split.File.Foreign}}
	err := r.start(split, s)
	if err == nil {
		err = r.Survey.add(split.File, r.name(split), s.Layout)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// start opens a split's file, and describes it unless the split does.
func (r *Reading) start(split Split, s *source) (err error) {
	isParquet := split.Layout != nil && split.Layout.Format == job.Parquet
	if split.Layout == nil {
		if isParquet, err = startsAsParquet(split.File); err != nil {
			return err
		}
	}
	if isParquet {
		return r.openParquet(split.File, s, nil)
	}
	file, err := split.File.Open(split.Start)
	if err != nil {
		return err
	}
	s.stream, s.closers = file, []io.Closer{file}
	if r.Progress != nil {
		s.stream = &countingReader{file, r.Progress}
	}
	if s.Layout != nil {
		return nil
	}
	return r.describe(split.File, s)
}

// describe decodes a file from its start, and reads on to its first record.
func (r *Reading) describe(file files.File, s *source) error {
	fromHadoop := file.Path == files.Stdin && r.Origin.File != ""
	head := layout.Head{Name: r.name(Split{File: file}), Framed: fromHadoop, Midway: fromHadoop && r.Origin.Start > 0}
	head.Partition = r.partitionOf(file)
	if err := extend(&head, s.stream); err != nil {
		return err
	}
	if !r.isParquet(head) { // Parquet compresses its pages, whatever its name says
		if err := s.decompress(&head); err != nil {
			return err
		}
	}
	switch {
	case r.isParquet(head) && file.Size > smallTable && s.Codec == "":
		return r.openParquet(file, s, nil)
	case r.isParquet(head):
		return r.openParquet(file, s, rejoin(head, 0, s.stream))
	case r.expectsParquet(head.Name) && fromHadoop:
		return errInStage(head.Name)
	case r.expectsParquet(head.Name):
		return errNotParquet(head.Name)
	case isDamagedParquet(head):
		return fmt.Errorf("%s: this is a damaged Parquet file; copy or write it again", head.Name)
	}
	if r.Spec == nil {
		s.Layout, s.stream = &layout.Layout{}, rejoin(head, 0, s.stream)
		return nil
	}
	if err := s.transcode(&head); err != nil {
		return err
	}
	s.Layout = r.Layout
	if s.Layout == nil {
		if err := s.sniff(r.Spec, &head); err != nil {
			return err
		}
	}
	s.stream = rejoin(head, s.Layout.Body, s.stream)
	return nil
}

// decompress makes head and the stream those of the file's text, or refuses a
// file that has none.
func (s *source) decompress(head *layout.Head) error {
	if !head.Framed {
		s.Codec = codecOf(*head)
	}
	if s.Codec != "" {
		plain, err := codec.NewReaderFor(s.Codec, head.Name, rejoin(*head, 0, s.stream))
		if err != nil {
			return err
		}
		s.closers = append(s.closers, plain)
		if err := s.restart(head, plain); err != nil {
			return err
		}
	}
	if head.Midway {
		return nil
	}
	return refuseForeign(*head)
}

func (s *source) transcode(head *layout.Head) error {
	s.UTF16 = !head.Midway && isUTF16(head.Data)
	if !s.UTF16 {
		return nil
	}
	if head.Framed {
		return fmt.Errorf("%s: Hadoop's line reader cannot read UTF-16; use unskew run --engine hadoop, which reads such files itself", head.Name)
	}
	return s.restart(head, transform.NewReader(rejoin(*head, 0, s.stream), unicode.BOMOverride(transform.Nop)))
}

// restart takes a new head from a stream that decodes the old one.
func (s *source) restart(head *layout.Head, decoded io.Reader) error {
	s.stream, head.Data = decoded, nil
	return extend(head, decoded)
}

func (s *source) sniff(spec *record.Spec, head *layout.Head) (err error) {
	for {
		s.Layout, err = layout.Sniff(spec, *head)
		if fault, ok := errors.AsType[*message.Fault](err); ok {
			return faultInHead(*head, fault)
		}
		if err == nil {
			return nil
		}
		if !errors.Is(err, layout.ErrShortHead) {
			return fmt.Errorf("%s: %w", head.Name, err)
		}
		if err := extend(head, s.stream); err != nil {
			return err
		}
	}
}

func faultInHead(head layout.Head, fault *message.Fault) error {
	line := 1 + lines.Breaks(head.Data[:fault.At])
	if head.Midway {
		return fmt.Errorf("%s, line %d of a later split: %w", head.Name, line, fault)
	}
	return fmt.Errorf("%s:%d: %w", head.Name, line, fault)
}

// OpenText returns a file's bytes, decompressed. It refuses a format that is not
// lines of text.
func OpenText(file files.File) (io.ReadCloser, error) {
	s, err := (&Reading{}).openStream(Split{File: file})
	if err != nil {
		return nil, err
	}
	return textReader{s.stream, s}, nil
}

type textReader struct {
	io.Reader
	source *source
}

func (t textReader) Close() error {
	t.source.close()
	return nil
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
