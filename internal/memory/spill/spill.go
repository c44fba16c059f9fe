// Package spill gives temporary files for what does not fit in memory.
//
// They are private to the user and have no name, so that none is left behind
// however the process ends.
package spill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A File is written from start to end, and read at any offset.
type File struct {
	file *os.File
	size int64
}

// Create makes a File in the directory that TMPDIR names.
func Create() (*File, error) {
	file, err := os.CreateTemp("", "unskew-spill-")
	if err != nil {
		return nil, explain(err)
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, explain(err)
	}
	return &File{file: file}, nil
}

// Write appends p.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.size += int64(n)
	return n, explain(err)
}

// ReadAt may be called from several goroutines.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.file.ReadAt(p, offset) }

// Size returns the number of bytes written.
func (f *File) Size() int64 { return f.size }

// Close frees the file's space.
func (f *File) Close() error { return f.file.Close() }

func explain(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the name means nothing to the user
	}
	return fmt.Errorf("cannot spill to %s: %w; set TMPDIR to a directory with room, or allow more memory", os.TempDir(), err)
}
