package files

import "io"

// OpenRange is Open for size bytes of a stored file.
func (f File) OpenRange(offset, size int64) (io.ReadCloser, error) {
	r, err := f.Open(offset)
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(r, size), r}, err
}
