package input

import "io"

const (
	aheadSize    = 1 << 20
	aheadBuffers = 3
)

// An aheadReader keeps a decompressor, the slowest step, busy on a goroutine of
// its own while its output is parsed.
type aheadReader struct {
	source       io.ReadCloser
	empty, full  chan []byte
	err          error // set before full is closed
	buffer, rest []byte
}

func readAhead(source io.ReadCloser) io.ReadCloser {
	a := &aheadReader{source: source, empty: make(chan []byte, aheadBuffers), full: make(chan []byte, aheadBuffers)}
	for range aheadBuffers {
		a.empty <- make([]byte, aheadSize)
	}
	go func() {
		defer close(a.full)
		for buffer := range a.empty {
			size := 0
			for size < aheadSize && a.err == nil {
				var n int
				n, a.err = source.Read(buffer[size:aheadSize])
				size += n
			}
			if a.full <- buffer[:size]; a.err != nil {
				return
			}
		}
	}()
	return a
}

func (a *aheadReader) Read(p []byte) (int, error) {
	for len(a.rest) == 0 {
		if a.buffer != nil {
			a.empty <- a.buffer
		}
		var more bool
		if a.buffer, more = <-a.full; !more {
			return 0, a.err
		}
		a.rest = a.buffer
	}
	n := copy(p, a.rest)
	a.rest = a.rest[n:]
	return n, nil
}

func (a *aheadReader) Close() error {
	close(a.empty)
	for range a.full {
	}
	return a.source.Close()
}
