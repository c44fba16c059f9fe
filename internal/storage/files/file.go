package files

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"unskew/internal/storage/hive"
)

// Stdin is the Path of standard input.
const Stdin = "-"

// ErrCutShort reports a file that ended before the size it was listed with.
var ErrCutShort = errors.New("the file was cut short while it was read")

// A File is an input as it was when it was listed.
type File struct {
	Path        string // a local path, Stdin, or a URI with its host
	Size        int64  // -1 for a stream, which is read once, from its start
	BlockSize   int64  // as Hadoop sees it: 32 MiB on a local disk
	Replication int
	Identity    Identity `json:",omitzero"`
	Foreign     bool     `json:",omitempty"` // only Hadoop can open it, and only from its start: another scheme, or erasure coding
	Unclosed    bool     `json:"-"`          // Size includes flushed bytes that Hadoop's own splits would leave out

	// Partition comes from the path as it was listed, and stays with a copy or another name of the file.
	Partition hive.Partition `json:",omitempty"`

	tape *tape // see Record
}

// An Entry is a file or a directory.
type Entry struct {
	File
	IsDir bool
}

// Name returns the last element of the path.
func (f File) Name() string { return path.Base(f.Path) }

// Hidden reports whether Hadoop would skip the file for its name.
func (f File) Hidden() bool { return hidden(f.Name()) }

func hidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// Open returns the file's bytes from offset up to Size, unbuffered. What was
// appended since the listing is left out, so that all ranges see one file. If
// it ends early, the error matches ErrCutShort, and if it has been replaced or
// rewritten, ErrChanged.
func (f File) Open(offset int64) (io.ReadCloser, error) { return f.open(offset, FileSystem.Open) }

func (f File) open(offset int64, open func(FileSystem, string, int64) (io.ReadCloser, error)) (io.ReadCloser, error) {
	switch {
	case offset < 0 || f.Size < 0 && offset > 0:
		return nil, fmt.Errorf("%s: cannot start reading at byte %d", f.Path, offset)
	case f.isTaped():
		return &tapeReader{tape: f.tape}, nil
	case f.Path == Stdin:
		return io.NopCloser(os.Stdin), nil
	}
	offset = min(offset, max(f.Size, 0))
	r, err := on(f.Path, func(fsys FileSystem, name string) (io.ReadCloser, error) {
		if f.Foreign && foreign != nil {
			fsys = foreign
		}
		return open(fsys, name, offset)
	})
	if err != nil || f.Size < 0 {
		return r, err
	}
	if err := f.checkOpened(r); err != nil {
		r.Close()
		return nil, err
	}
	return &sizedReader{r, f, offset}, nil
}

// A sizedReader holds a file to its listed size and identity.
type sizedReader struct {
	io.ReadCloser
	file   File
	offset int64
}

func (r *sizedReader) Read(p []byte) (int, error) {
	left := r.file.Size - r.offset
	if left == 0 {
		return 0, io.EOF
	}
	n, err := r.ReadCloser.Read(p[:min(int64(len(p)), left)])
	r.offset += int64(n)
	if errors.Is(err, io.EOF) && int64(n) < left {
		return n, r.file.errCutShort(r.offset)
	}
	if onDisk, ok := r.ReadCloser.(*os.File); ok && r.file.Identity.Inode != 0 {
		if err := r.file.checkOnDisk(onDisk); err != nil {
			return 0, err
		}
	}
	return n, err
}

// TotalSize returns the stored bytes of some files, or -1 if one is a stream.
func TotalSize(list []File) (size int64) {
	for _, file := range list {
		if file.Size < 0 {
			return -1
		}
		size += file.Size
	}
	return size
}
