// Package files is the one seam between unskew and storage. It is shaped like
// package os, and every name is a local path or a URI: file:///path, or a
// scheme added with Register, such as hdfs://host:port/path.
//
// Nothing here overwrites a file unless its name says so, and no read takes a failure for the end of
// the data.
package files

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A FileSystem serves the names of one URI scheme. Its methods take whole
// URIs, are safe for concurrent use, and report missing and existing names
// with errors that match fs.ErrNotExist and fs.ErrExist.
type FileSystem interface {
	Stat(name string) (Entry, error)
	ReadDir(name string) ([]Entry, error) // in any order
	Open(name string, offset int64) (io.ReadCloser, error)
	Create(name string) (io.WriteCloser, error) // fails if name exists
	Mkdir(name string) error                    // fails if name exists
	MkdirAll(name string) error
	MkdirPrivate(name string) error // as Mkdir, for its owner alone
	Remove(name string) error       // a file or an empty directory
	RemoveAll(name string) error
	Rename(from, to string) error
}

var schemes = map[string]FileSystem{}

// Register makes fsys serve the URIs of a scheme, given in lower case. Call it
// before any other function of this package.
func Register(scheme string, fsys FileSystem) { schemes[scheme] = fsys }

var foreign FileSystem

// RegisterForeign makes fsys serve all other schemes, and the files that their own file system marks as Foreign.
func RegisterForeign(fsys FileSystem) { foreign = fsys }

// ErrForeign is what a FileSystem answers for a file that only Hadoop can make.
var ErrForeign = errors.New("only Hadoop can open it")

// ForeignCure is for a job that cannot read a Foreign file.
const ForeignCure = "copy it to a replicated directory on HDFS, with hadoop distcp"

// IsForeign reports whether a file of that name would be Foreign. It need not exist.
func IsForeign(name string) bool {
	uri := Parse(name)
	if _, known := schemes[uri.Scheme]; uri.isLocal() || !known {
		return !uri.isLocal()
	}
	for ; name != ""; name = parent(name) {
		if entry, err := Stat(name); err == nil {
			return entry.Foreign
		}
	}
	return false
}

// on calls op with the file system that serves name, and that system's form of the name.
func on[T any](name string, op func(FileSystem, string) (T, error)) (T, error) {
	uri := Parse(name)
	if uri.isLocal() {
		return op(disk{}, uri.Path)
	}
	if fsys, ok := schemes[uri.Scheme]; ok {
		return op(fsys, name)
	}
	var none T
	if uri.Scheme == "file" {
		return none, fmt.Errorf("%s: a file URI cannot name another host; write file:///path, with three slashes", name)
	}
	if foreign != nil {
		return op(foreign, name)
	}
	return none, fmt.Errorf("%s: %s:// is not supported here; copy the data to a local disk, or pipe it in", name, uri.Scheme)
}

// do is on for an operation with no result.
func do(name string, op func(FileSystem, string) error) error {
	_, err := on(name, func(fsys FileSystem, name string) (struct{}, error) { return struct{}{}, op(fsys, name) })
	return err
}

// Stat describes a file or directory, following symbolic links.
func Stat(name string) (Entry, error) { return on(name, FileSystem.Stat) }

// ReadDir returns all entries of a directory in byte order of their names,
// following symbolic links. A broken link is listed as a file of Size -1.
func ReadDir(name string) ([]Entry, error) {
	entries, err := on(name, FileSystem.ReadDir)
	sortByPath(entries)
	return entries, err
}

func sortByPath(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}

// Create makes a new file in an existing directory, and fails with
// fs.ErrExist if the name is taken. The data is safe once Close returns nil.
func Create(name string) (io.WriteCloser, error) {
	w, err := on(name, FileSystem.Create)
	if errors.Is(err, ErrForeign) && foreign != nil {
		return foreign.Create(name)
	}
	return w, err
}

// MkdirAll makes a directory and its missing parents.
func MkdirAll(name string) error { return do(name, FileSystem.MkdirAll) }

// MkdirPrivate makes a new directory that only its owner can enter, and its
// missing parents. It fails with fs.ErrExist if the name is taken.
func MkdirPrivate(name string) error {
	if dir := parent(name); dir != "" {
		if err := MkdirAll(dir); err != nil {
			return err
		}
	}
	return do(name, FileSystem.MkdirPrivate)
}

// RemoveAll removes name and all that it holds. A missing name is no error.
func RemoveAll(name string) error { return do(name, FileSystem.RemoveAll) }

// Rename moves a file or directory within its file system. Unlike os.Rename,
// it fails with fs.ErrExist if it finds the new name taken.
func Rename(from, to string) error {
	source, target := Parse(from), Parse(to)
	if source.isLocal() && target.isLocal() {
		to = target.Path
	} else if source.Scheme != target.Scheme {
		return fmt.Errorf("cannot rename %s to %s: they are on different file systems", from, to)
	}
	if err := checkFree(to); err != nil {
		return err
	}
	return do(from, func(fsys FileSystem, from string) error { return fsys.Rename(from, to) })
}
