package files

import (
	"os"
	"path"
	"path/filepath"
)

// A fileID is the same for all names of a file or directory.
type fileID struct {
	device, inode uint64
	path          string // if the file system gives no inode
}

func (f File) id() fileID {
	if f.Identity.Inode == 0 {
		return fileID{path: f.Path}
	}
	return fileID{device: f.Identity.Device, inode: f.Identity.Inode}
}

func isLink(name string) bool {
	info, err := os.Lstat(Parse(name).Path)
	return IsLocal(name) && err == nil && info.Mode()&os.ModeSymlink != 0
}

// Locate returns the directory that really holds a file, past any symbolic
// links, and its name there. For a pipe, dir is empty.
func Locate(name string) (dir, base string) {
	if name == Stdin {
		name = "/dev/stdin"
	}
	resolved, err := realPath(name)
	if err != nil {
		return "", name
	}
	return parent(resolved), path.Base(resolved)
}

// realPath returns the absolute name, with no links or dots, of a local file
// that exists, or of any other.
func realPath(name string) (string, error) {
	uri := Parse(name)
	if !uri.isLocal() {
		uri.Path = path.Clean(uri.Path)
		return uri.String(), nil
	}
	if filepath.IsAbs(uri.Path) {
		return filepath.EvalSymlinks(uri.Path)
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(Join(here, uri.Path))
}
