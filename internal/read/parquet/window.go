package parquet

import (
	"errors"
	"io"
	"runtime"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"unskew/internal/read/columnar"
	"unskew/internal/value/scan"
)

// A window reads a range of a file from start to end. It keeps its memory from one range to the next.
type window struct {
	stored      columnar.Stored
	stream      io.ReadCloser // open only while there is more to read
	offset, end int64         // of the bytes that are not yet in buffer
	buffer      []byte
	unread      []byte // the end of buffer's bytes
}

const (
	// readAhead is how much is read past what is needed, which mostly holds the next page's header.
	readAhead = 8 << 10
	// longGap is the size from which opening the file again is quicker than reading on.
	longGap = 512 << 10
)

func (w *window) reset(stored columnar.Stored, offset, size int64) {
	w.close()
	w.stored, w.offset, w.end, w.unread = stored, offset, offset+size, nil
}

func (w *window) close() {
	if w.stream != nil {
		w.stream.Close()
		w.stream = nil
	}
}

// left returns how many bytes have not been taken.
func (w *window) left() int64 { return int64(len(w.unread)) + w.end - w.offset }

// fill makes at least size bytes unread, or all that are left.
func (w *window) fill(size int) (err error) {
	kept := len(w.unread)
	if kept >= size || w.offset == w.end {
		return nil
	}
	if w.stream == nil {
		if w.stream, err = w.stored.Open(w.offset, w.end-w.offset); err != nil {
			return err
		}
	}
	w.buffer = sized(w.buffer, int(min(int64(size+readAhead), w.left())))
	copy(w.buffer, w.unread)
	n, err := io.ReadFull(w.stream, w.buffer[kept:])
	w.unread, w.offset = w.buffer[:kept+n], w.offset+int64(n)
	if w.offset == w.end {
		w.close()
	}
	return err
}

// take returns the next bytes. They are scan.Padded, and valid until w is used again.
func (w *window) take(size int) ([]byte, error) {
	if err := w.fill(size); err != nil {
		return nil, err
	}
	taken := w.unread[:size]
	w.unread = w.unread[size:]
	return taken, nil
}

func (w *window) skip(size int) error {
	gap := size - len(w.unread)
	if gap < longGap {
		_, err := w.take(size)
		return err
	}
	w.close()
	w.unread, w.offset = nil, w.offset+int64(gap)
	return nil
}

// sized returns that many items of any value, with room for scan.Slack more. It reuses list if it can.
func sized[E any](list []E, size int) []E {
	if cap(list) < size+scan.Slack {
		return make([]E, size, size+size/8+scan.Slack)
	}
	return list[:size]
}

// decode takes a Thrift struct off w. Its size is not known, or not to be trusted,
// so it is tried on ever more bytes, and nonsense fails in little memory.
func decode[T any](w *window, into *T, usualSize int, what string) error {
	const growth = 8
	for size := usualSize; ; size = growth * len(w.unread) {
		if err := w.fill(size); err != nil {
			return err
		}
		*into = *new(T)
		reader := &shallowReader{bytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(w.unread).(bytesReader)}
		err := thrift.NewDecoder(reader).Decode(into)
		if err == nil {
			w.unread = w.unread[reader.BytesRead():]
			return nil
		}
		ranOut := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if !ranOut || w.offset == w.end || len(w.unread) > maxFooter {
			return damagef("%s cannot be decoded (%v)", what, err)
		}
	}
}

// A shallowReader refuses values that nest absurdly. The library recurses into
// those with no limit, and no program can recover from a full stack.
type shallowReader struct {
	bytesReader
	reads int
}

// A bytesReader is the library's. It skips what it does not know by way of Discard.
type bytesReader interface {
	thrift.BytesReader
	Discard(n int) (int, error)
}

func (r *shallowReader) ReadField() (thrift.Field, error) { return checked(r, r.bytesReader.ReadField) }
func (r *shallowReader) ReadList() (thrift.List, error)   { return checked(r, r.bytesReader.ReadList) }
func (r *shallowReader) ReadSet() (thrift.Set, error)     { return checked(r, r.bytesReader.ReadSet) }
func (r *shallowReader) ReadMap() (thrift.Map, error)     { return checked(r, r.bytesReader.ReadMap) }

// checked looks at the depth of the stack now and then, since a reader is not told where a list ends.
func checked[T any](r *shallowReader, read func() (T, error)) (value T, _ error) {
	const readsPerLook, maxFrames = 256, 256
	r.reads++
	if r.reads%readsPerLook == 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return value, errors.New("its values nest too deeply")
	}
	return read()
}
