package local

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"unskew/internal/read/lines"
	"unskew/internal/storage/codec"
	"unskew/local/internal/record"
)

// input holds the settings of the input format.
type input struct {
	patterns                 []string
	recursive, ignoreSubdirs bool

	maps, minSplitSize, localBlockSize int64
	linesPerMap                        int64 // 0 unless NLineInputFormat

	delimiter    []byte // replaces the line ends
	maxLineSize  int64  // records of this size are skipped
	keySeparator []byte // KeyValueTextInputFormat's; without it keys are offsets
	needsOffsets bool
}

// A lineSink takes a line and the offsets of its first byte and of the next line's.
type lineSink func(line []byte, start, end int64) error

// records returns the records of a split, as LineRecordReader does.
func (in *input) records(ctx context.Context, s split) record.Source {
	return func(out record.Sink) error {
		var offset []byte
		return in.read(ctx, s, func(line []byte, start, end int64) error {
			if start == 0 {
				if rest, found := bytes.CutPrefix(line, []byte(lines.BOM)); found {
					line, end = rest, end-int64(len(lines.BOM))
				}
			}
			switch {
			case end == start, end-start >= in.maxLineSize:
				return nil
			case in.keySeparator != nil:
				key, value, _ := bytes.Cut(line, in.keySeparator)
				return out(key, value)
			case in.needsOffsets:
				offset = strconv.AppendInt(offset[:0], start, 10)
			}
			return out(offset, line)
		})
	}
}

func (in *input) read(ctx context.Context, s split, each lineSink) error {
	source, err := s.file.Open(s.start)
	if err != nil {
		return err
	}
	defer source.Close()
	end := s.start + s.length
	if isCompressed(s.file) {
		if source, err = codec.NewReader(s.file.Path, source); err != nil {
			return err
		}
		defer source.Close()
		end = math.MaxInt64 / 2
	}
	metered := &meteredReader{ctx: ctx, source: source}
	if in.delimiter != nil {
		err = readDelimited(metered, in.delimiter, s.start, end, each)
	} else {
		err = readLines(metered, s.start, end, each)
	}
	if errors.Is(err, errTooLong) {
		return fmt.Errorf("%v: %w", s, err)
	}
	return err
}

// readLines reads the lines that the split from start to end owns.
func readLines(r *meteredReader, start, end int64, each lineSink) error {
	return eachBlock(r, lines.Options{Start: start, End: max(end, 1)}, func(block *lines.Block) error {
		// The reader gives an end to a last line that has none.
		blockEnd := min(block.Offset+int64(len(block.Data)), start+r.count)
		for i, line := range block.Lines {
			lineStart, lineEnd := block.Offset+int64(line.Start), blockEnd
			if i+1 < len(block.Lines) {
				lineEnd = block.Offset + int64(block.Lines[i+1].Start)
			}
			if lineStart > end {
				break
			}
			if err := each(line.In(block.Data), lineStart, lineEnd); err != nil {
				return err
			}
		}
		return nil
	})
}

// readDelimited reads the records that follow a delimiter which begins in the
// split, and the file's first (UncompressedSplitLineReader).
func readDelimited(r io.Reader, delimiter []byte, start, end int64, each lineSink) error {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, blockSize), maxRecord)
	searched := 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		size := len(data)
		if i := bytes.Index(data[searched:], delimiter); i >= 0 {
			size = searched + i + len(delimiter)
		} else if !atEOF || size == 0 {
			searched = max(size-len(delimiter)+1, 0)
			return 0, nil, nil
		}
		searched = 0
		return size, data[:size], nil
	})
	for at := start; at < end+int64(len(delimiter)) && scanner.Scan(); {
		next := at + int64(len(scanner.Bytes()))
		if at > start || start == 0 {
			if err := each(bytes.TrimSuffix(scanner.Bytes(), delimiter), at, next); err != nil {
				return err
			}
		}
		at = next
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	return scanner.Err()
}

// A meteredReader counts bytes, and stops when its context ends.
type meteredReader struct {
	ctx    context.Context
	source io.Reader
	count  int64
}

func (r *meteredReader) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p)
	r.count += int64(n)
	return n, err
}
