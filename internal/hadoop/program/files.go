package program

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"unskew/internal/storage/files"
)

// A File, or a directory, appears under its Name in each task's working directory.
type File struct{ Path, Name string }

// TempDir is a task's TMPDIR, inside its working directory.
const TempDir = "tmp"

// MakeWorkDir makes a task's directory, with a link to each file that Localize has put in cache.
func MakeWorkDir(dir, cache string, shipped []File) error {
	err := os.MkdirAll(filepath.Join(dir, TempDir), 0o700)
	for _, file := range shipped {
		err = cmp.Or(err, os.Symlink(filepath.Join(cache, file.Name), filepath.Join(dir, file.Name)))
	}
	return err
}

// Localize copies the shipped files to dir, as YARN does: executable and
// read-only, and out of reach of changes to the originals.
func Localize(shipped []File, dir string) error {
	for _, file := range shipped {
		entry, err := files.Stat(file.Path)
		if err == nil {
			err = copyTree(entry, filepath.Join(dir, file.Name))
		}
		if err != nil {
			return fmt.Errorf("cannot ship %s: %w", file.Path, err)
		}
	}
	return nil
}

func copyTree(entry files.Entry, target string) error {
	if !entry.IsDir {
		return copyFile(entry.File, target)
	}
	children, err := files.ReadDir(entry.Path)
	if err != nil {
		return err
	}
	if err := os.Mkdir(target, 0o700); err != nil {
		return err
	}
	for _, child := range children {
		if err := copyTree(child, filepath.Join(target, child.Name())); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(file files.File, target string) error {
	if file.Size < 0 {
		return fmt.Errorf("%s is a pipe, a device or a broken link", file.Path)
	}
	source, err := file.Open(0)
	if err != nil {
		return err
	}
	defer source.Close()
	// A child that another job forked now would hold the copy open for
	// writing, and running it would fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	copied, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o500)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return cmp.Or(err, copied.Close())
}
