// Package lines cuts a stream into blocks of whole lines.
//
// It follows Hadoop's LineRecordReader: LF, CRLF and a lone CR each end a line,
// the last line needs no end, and the splits of a file own each line exactly
// once. Blocks depend on the bytes alone, never on how reads deliver them.
package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"unskew/internal/value/scan"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\xef\xbb\xbf"

// The errors for input that cannot be cut into lines. The line at fault is the
// first that Read has not returned.
var (
	ErrTooLong   = errors.New("the line is too long")
	ErrTooWide   = errors.New("the row has too many fields")
	ErrOpenQuote = errors.New("a quoted field is never closed")
	// ErrEscapedQuote is an ErrOpenQuote in a field that holds \".
	ErrEscapedQuote = fmt.Errorf("%w", ErrOpenQuote)
	// ErrCutInRow is for Options.EndsAtRow.
	ErrCutInRow = errors.New("the file was cut for its tasks inside a quoted field")
)

// MaxFields is the most that a row of a table may have.
const MaxFields = 1 << 20

// Options say which lines a Reader returns. The zero value means all.
type Options struct {
	// Start is the offset in the file at which the stream begins, and End, if
	// positive, that at which the split ends. The split owns the lines whose
	// first byte p has Start < p ≤ End, and the file's first line if Start is 0.
	Start, End int64
	EndsAtRow  bool // End is taken for a row's end by the next split, so it must be one

	Dialect
	Stored    bool // the stream is a file's own bytes, so that reads are quick
	DropBOM   bool // drop a byte order mark at offset 0
	BlockSize int  // default about 128 KiB
	MaxLine   int  // in bytes without the line end; default 1 GiB
}

// A Reader returns the lines of one split. Several goroutines may call Read,
// each with a Block of its own.
type Reader struct {
	opt Options

	mu      sync.Mutex
	source  io.Reader
	drained bool
	midway  bool   // in a line that belongs to an earlier split
	carry   []byte // read, but in no block yet
	offset  int64  // of carry in the file
	blocks  int
	err     error
}

// defaultBlockSize is no multiple of a page. If it were, every read would go to
// nearly the same offset in a page as it comes from, and where it is 1 to 31 bytes
// further on, the kernel's copy is four times slower on AMD's Zen 3.
const defaultBlockSize = 128<<10 - 320

// NewReader reads source, which must stand at opt.Start.
func NewReader(source io.Reader, opt Options) *Reader {
	if opt.End <= 0 {
		opt.End = math.MaxInt64 / 2
	}
	if opt.BlockSize == 0 {
		opt.BlockSize = defaultBlockSize
	}
	if opt.MaxLine == 0 {
		opt.MaxLine = 1 << 30
	}
	return &Reader{opt: opt, source: source, offset: opt.Start, midway: opt.Start > 0}
}

// Read fills b with one or more lines, or returns io.EOF. After an error,
// b.Index is the number of blocks before it.
func (r *Reader) Read(b *Block) error {
	r.lock()
	b.Index = r.blocks
	if r.err == nil {
		r.err = r.cut(b)
	}
	err := r.err
	if err == nil {
		r.blocks++
	}
	r.mu.Unlock()
	if err != nil {
		return err
	}
	if !b.marked {
		b.mark(r.opt.Dialect)
	}
	b.findLines()
	if r.opt.InnerBOMs {
		b.dropBOMs()
	}
	return nil
}

// A block of a cached file is read in less time than it takes to wake a sleeping
// thread. Two threads on a CSV file were only 1.2 times as fast as one until they
// waited for each other awake, for about that long.
const spinTime = 100 * time.Microsecond

func (r *Reader) lock() {
	if r.mu.TryLock() {
		return
	}
	for start := time.Now(); r.opt.Stored && time.Since(start) < spinTime; {
		if r.mu.TryLock() {
			return
		}
	}
	r.mu.Lock()
}

// Each passes the blocks of source to use, in order, up to the first error.
func Each(source io.Reader, opt Options, use func(*Block) error) error {
	var block Block
	for reader := NewReader(source, opt); ; {
		err := reader.Read(&block)
		if err == io.EOF { //nolint:errorlint // An error that wraps io.EOF is a failure, not the end.
			return nil
		}
		if err != nil {
			return err
		}
		if err := use(&block); err != nil {
			return err
		}
	}
}

// cut reads until b holds a whole line, and carries over what follows its last.
func (r *Reader) cut(b *Block) error {
	b.Data = append(b.Data[:0], r.carry...)
	for r.offset <= r.opt.End {
		if err := r.fill(b); err != nil {
			return err
		}
		if r.midway || r.opt.DropBOM {
			r.dropLead(b)
			if r.midway || r.opt.DropBOM || r.offset > r.opt.End {
				continue
			}
		}
		if r.drained && len(b.Data) == 0 {
			break
		}
		size, err := r.wholeLines(b)
		if err != nil {
			return err
		}
		if size > 0 {
			r.carry = append(r.carry[:0], b.Data[size:]...)
			b.Offset = r.offset
			r.offset += int64(size)
			b.truncate(size)
			return nil
		}
		if r.drained && !r.opt.Backslashes && bytes.Contains(b.Data, []byte(`\"`)) {
			return ErrEscapedQuote
		}
		if r.drained {
			return ErrOpenQuote
		}
	}
	return io.EOF
}

// fill reads on into b: a block, less near the split's end, and more if a line
// has outgrown it. The stream's last line gets an end if it has none.
func (r *Reader) fill(b *Block) error {
	have := len(b.Data)
	if r.drained {
		return nil
	}
	want := int(min(int64(r.opt.BlockSize), r.opt.End-r.offset+1024))
	want = max(min(max(want, have), r.opt.MaxLine+2-have), 1)
	b.Data = slices.Grow(b.Data, want+1+scan.Slack)
	// Not io.ReadFull, which would hide a source's own io.ErrUnexpectedEOF.
	for full := have + want; len(b.Data) < full; {
		n, err := r.source.Read(b.Data[len(b.Data):full])
		b.Data = b.Data[:len(b.Data)+n]
		if err == io.EOF {
			r.drained = true
			if n := len(b.Data); n > 0 && b.Data[n-1] != '\n' {
				b.Data = append(b.Data, '\n')
			}
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// dropLead removes what comes before the split's first line, or as much of it
// as has been read.
func (r *Reader) dropLead(b *Block) {
	drop := 0
	if r.midway {
		r.opt.DropBOM = false
		drop = bytes.IndexAny(b.Data, "\r\n")
		if drop < 0 {
			drop, r.midway = len(b.Data), !r.drained
		} else if next := b.after(drop); next > 0 {
			drop, r.midway = next, false
		}
	} else if len(b.Data) >= len(BOM) || r.drained {
		// The line still counts as starting at 0.
		r.opt.DropBOM = false
		if bytes.HasPrefix(b.Data, []byte(BOM)) {
			drop = len(BOM)
			r.opt.End = max(r.opt.End, int64(drop))
		}
	}
	b.Data = b.Data[:copy(b.Data, b.Data[drop:])]
	r.offset += int64(drop)
}

// wholeLines returns how many bytes the whole lines of b take, up to the split's last.
func (r *Reader) wholeLines(b *Block) (int, error) {
	b.HasQuotes = r.opt.Quoted && bytes.IndexByte(b.Data, '"') >= 0
	b.marked, b.Strays, b.Folded, b.HasBOMs = false, false, false, false
	// Most blocks can be cut at their last LF, and be marked while another thread reads.
	if ordinary := min(r.opt.End-r.offset, int64(r.opt.MaxLine), MaxFields); !b.HasQuotes && int64(len(b.Data)) < ordinary {
		if size := bytes.LastIndexByte(b.Data, '\n') + 1; size > 0 {
			return size, nil
		}
	}
	b.mark(r.opt.Dialect)
	if n := len(b.Data); n > 0 && b.Data[n-1] == '\r' { // perhaps half a CRLF
		b.Ends.Clear(n - 1)
	}
	if first := b.Ends.Next(0); first > r.opt.MaxLine || first < 0 && len(b.Data) > r.opt.MaxLine+1 {
		return 0, ErrTooLong
	}
	size := b.Ends.Last() + 1
	if end := r.opt.End - r.offset; end < int64(size) {
		last := b.Ends.Next(int(end))
		if r.opt.EndsAtRow && last != int(end) {
			return 0, ErrCutInRow
		}
		size = b.after(last)
	}
	if r.opt.Separator == 0 {
		return size, nil
	}
	switch wide := b.firstTooWide(); {
	case wide == 0:
		return 0, ErrTooWide
	case wide > 0:
		return min(size, wide), nil
	}
	return size, nil
}
