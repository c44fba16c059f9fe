package local

import (
	"errors"
	"io"

	"unskew/internal/hadoop/keyfields"
	"unskew/internal/read/lines"
	"unskew/local/internal/record"
)

// blockSize is how much is written to a pipe or a part file at a time.
const blockSize = 128 << 10

// A lineFormat says how records become lines, for a process or a part file.
type lineFormat struct {
	separator      string
	noKey, noValue bool
}

// write sends records to w, one to a line.
func (f lineFormat) write(w io.Writer, records record.Source) error {
	var block []byte
	err := records(func(key, value []byte) (err error) {
		switch {
		case f.noKey:
			block = append(block, value...)
		case f.noValue:
			block = append(block, key...)
		case len(f.separator) == 1:
			block = append(append(append(block, key...), f.separator[0]), value...)
		default:
			block = append(append(append(block, key...), f.separator...), value...)
		}
		block = append(block, '\n')
		if len(block) >= blockSize {
			_, err = w.Write(block)
			block = block[:0]
		}
		return err
	})
	if err == nil && len(block) > 0 {
		_, err = w.Write(block)
	}
	return err
}

// A keyFormat says how the lines of a process become records (TextOutputReader).
type keyFormat struct {
	separator []byte
	fields    int  // the key ends at this separator, counted from 1
	keyOnly   bool // there is no value, not even an empty one
}

// nullValue is what a reducer is shown for a value that is not there.
var nullValue = []byte("(null)")

func (f *keyFormat) cut(line []byte) (key, value []byte) {
	if f.keyOnly {
		return line, nullValue
	}
	return keyfields.Cut(line, f.separator, f.fields)
}

// read sends the lines of r to out.
func (f *keyFormat) read(r io.Reader, out record.Sink) error {
	return eachBlock(r, lines.Options{}, func(block *lines.Block) error {
		for _, line := range block.Lines {
			if err := out(f.cut(line.In(block.Data))); err != nil {
				return err
			}
		}
		return nil
	})
}

// maxRecord is the longest line that is read: room for a record of 64 MiB that
// a stage has escaped.
const maxRecord = 256 << 20

var errTooLong = errors.New("a line is longer than 256 MiB, the limit of the local runner")

func eachBlock(r io.Reader, options lines.Options, each func(*lines.Block) error) error {
	options.MaxLine = maxRecord
	err := lines.Each(r, options, each)
	if errors.Is(err, lines.ErrTooLong) {
		return errTooLong
	}
	return err
}
