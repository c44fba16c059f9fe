package files

import "io"

// A RangeOpener is a FileSystem that saves work if it knows where reading will end.
type RangeOpener interface {
	OpenRange(name string, offset, end int64) (io.ReadCloser, error)
}

// OpenRange is Open for size bytes of a stored file.
func (f File) OpenRange(offset, size int64) (io.ReadCloser, error) {
	r, err := f.open(offset, func(fsys FileSystem, name string, offset int64) (io.ReadCloser, error) {
		if ranges, ok := fsys.(RangeOpener); ok {
			return ranges.OpenRange(name, offset, offset+size)
		}
		return fsys.Open(name, offset)
	})
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(r, size), r}, err
}
