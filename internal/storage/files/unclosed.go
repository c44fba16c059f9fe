package files

// A flushedSizer is a FileSystem that lists a file which a writer still holds
// open with less than its size, as HDFS does.
type flushedSizer interface {
	// FlushedSize returns how many bytes of a file can be read now.
	FlushedSize(name string) (int64, error)
}

// WithFlushed returns f with all the bytes that can be read now. That takes a
// request for each file, so Stat and ReadDir leave it to those who will read f.
func (f File) WithFlushed() (File, error) {
	fsys, ok := schemes[Parse(f.Path).Scheme].(flushedSizer)
	if !ok {
		return f, nil
	}
	size, err := fsys.FlushedSize(f.Path)
	if size > f.Size {
		f.Size, f.Unclosed = size, true
	}
	return f, err
}
