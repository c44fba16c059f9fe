package files

import (
	"io"
	"os"
	"strings"
)

// diskBlockSize is Hadoop's fs.local.block.size.
const diskBlockSize = 32 << 20

// disk is the local file system. Its names are plain paths.
type disk struct{}

func (disk) Stat(name string) (Entry, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Entry{}, err
	}
	entry := diskStream(name)
	entry.Identity = diskIdentity(info)
	switch {
	case info.IsDir():
		entry.IsDir, entry.Size = true, 0
	case info.Mode().IsRegular() && sizeIsTrue(name, info.Size()):
		entry.Size = info.Size()
	}
	return entry, nil
}

func diskStream(name string) Entry {
	if name == Stdin {
		name = "./" + name
	}
	return Entry{File: File{Path: name, Size: -1, BlockSize: diskBlockSize, Replication: 1}}
}

// sizeIsTrue tells a stored file from one that only looks regular: an
// inherited descriptor, whose offset may be shared, or the kernel's files,
// which claim a page in /sys and nothing in /proc.
func sizeIsTrue(name string, size int64) bool {
	if strings.HasPrefix(name, "/dev/std") || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/sys/") {
		return false
	}
	if size > 0 {
		return true
	}
	f, err := os.Open(name)
	if err != nil {
		return true // Open will report it.
	}
	defer f.Close()
	n, _ := f.Read(make([]byte, 1))
	return n == 0
}

func (d disk) ReadDir(name string) ([]Entry, error) {
	children, err := os.ReadDir(name)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(children))
	for i, child := range children {
		path := Join(name, child.Name())
		entries[i], err = d.Stat(path)
		if err != nil {
			if child.Type()&os.ModeSymlink == 0 && !os.IsNotExist(err) {
				return nil, err
			}
			entries[i] = diskStream(path)
		}
	}
	return entries, nil
}

func (disk) Open(name string, offset int64) (io.ReadCloser, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		if _, err := f.Seek(offset, io.SeekStart); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (disk) Create(name string) (io.WriteCloser, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (disk) Mkdir(name string) error        { return os.Mkdir(name, 0o777) }
func (disk) MkdirAll(name string) error     { return os.MkdirAll(name, 0o777) }
func (disk) MkdirPrivate(name string) error { return os.Mkdir(name, 0o700) }
func (disk) Remove(name string) error       { return os.Remove(name) }
func (disk) RemoveAll(name string) error    { return os.RemoveAll(name) }
func (disk) Rename(from, to string) error   { return os.Rename(from, to) }
