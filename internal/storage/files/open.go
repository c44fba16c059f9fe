package files

import "io"

// OpenAt reads the file with a name from an offset on.
func OpenAt(name string, offset int64) (io.ReadCloser, error) {
	entry, err := Stat(name)
	if err != nil {
		return nil, err
	}
	return entry.Open(offset)
}
