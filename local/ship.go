package local

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"unskew/internal/storage/files"
)

// A shippedFile appears under its name in each task's working directory.
type shippedFile struct{ source, name string }

func (p *plan) planFiles(job Job) {
	entries := slices.Clone(job.Files)
	if cached := p.props.text("mapreduce.job.cache.files", ""); cached != "" {
		for entry := range strings.SplitSeq(cached, ",") {
			entries = append(entries, p.resolve(entry))
		}
	}
	for _, entry := range entries {
		source, name, _ := strings.Cut(entry, "#")
		source, sourceErr := url.PathUnescape(source)
		name, nameErr := url.PathUnescape(name)
		file := shippedFile{source, cmp.Or(name, path.Base(source))}
		switch {
		case sourceErr != nil || nameErr != nil || strings.Contains(entry, " "):
			p.props.failf("-files %q is not a URI; write a space as %%20 and %% as %%25", entry)
		case file.name != filepath.Base(file.name) || !filepath.IsLocal(file.name) || file.name == "." || file.name == taskTempDir:
			p.props.failf("-files %s: %q cannot be its name in the task's directory; give another after #", entry, file.name)
		case slices.Contains(p.shipped, file):
		case p.ships(file.name):
			p.props.failf("-files %s: another file is already called %s; give one a new name after #", entry, file.name)
		default:
			p.shipped = append(p.shipped, file)
		}
	}
}

func (p *plan) ships(name string) bool {
	return slices.ContainsFunc(p.shipped, func(file shippedFile) bool { return file.name == name })
}

// localize copies the shipped files to dir, as YARN does: executable and
// read-only, and out of reach of changes to the originals.
func localize(shipped []shippedFile, dir string) error {
	for _, file := range shipped {
		entry, err := files.Stat(file.source)
		if err == nil {
			err = copyTree(entry, filepath.Join(dir, file.name))
		}
		if err != nil {
			return fmt.Errorf("cannot ship %s: %w", file.source, err)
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
