package files

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// List turns the inputs of a command into files, in the order given.
//
//   - "-" is standard input.
//   - A name that exists is taken literally; any other may be a glob, whose
//     wildcards pass over hidden names (those that start with _ or .).
//   - A directory gives its files in name order, at any depth, without hidden
//     names. Symbolic links are followed, but never into a directory that the
//     same input has already given.
//
// An input that names nothing is an error that matches fs.ErrNotExist. The
// output of an unfinished job is refused.
func List(inputs []string) ([]File, error) {
	var l listing
	for _, input := range inputs {
		entries, err := find(input)
		if err != nil {
			return nil, err
		}
		l.entered = map[string]bool{}
		for _, entry := range entries {
			if err := l.add(entry); err != nil {
				return nil, err
			}
		}
	}
	return l.files, nil
}

// find returns the files and directories that one input names.
func find(input string) ([]Entry, error) {
	if input == Stdin {
		return []Entry{{File: File{Path: Stdin, Size: -1}}}, nil
	}
	switch entry, err := Stat(input); {
	case err == nil:
		return []Entry{entry}, nil
	case !isMissing(err):
		return nil, err
	case !HasWildcard(input):
		return nil, explained{fs.ErrNotExist, input + ": no such file or directory; check the name, or give - to read standard input"}
	}
	matches, err := glob(input, func(dir, component string) ([]Entry, error) {
		if hidden(component) {
			return ReadDir(dir)
		}
		return readVisible(dir)
	})
	if err == nil && len(matches) == 0 {
		err = explained{fs.ErrNotExist, input + ": no file has this name or matches it; check the pattern (wildcards skip names that start with _ or .)"}
	}
	return matches, err
}

// readVisible returns a directory's entries without the hidden ones.
func readVisible(dir string) ([]Entry, error) {
	entries, err := ReadDir(dir)
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e Entry) bool { return e.Name() == name })
	}
	if holds(temporaryName) && !holds(successName) {
		return nil, fmt.Errorf("%s holds %s but no %s, so the job that writes it is running or has failed; wait for that job, or run it again",
			dir, temporaryName, successName)
	}
	return slices.DeleteFunc(entries, Entry.Hidden), err
}

type listing struct {
	files   []File
	entered map[string]bool // local directories, by their real paths
}

func (l *listing) add(entry Entry) error {
	if !entry.IsDir {
		l.files = append(l.files, entry.withChecksum())
		return nil
	}
	if IsLocal(entry.Path) {
		real, err := realPath(entry.Path)
		if err != nil || l.entered[real] {
			return err
		}
		l.entered[real] = true
	}
	children, err := readVisible(entry.Path)
	if err != nil {
		return err
	}
	for _, child := range children {
		if child.Size < 0 {
			return fmt.Errorf("%s is a broken link, a pipe or a device; move it away, or name the files to read", child.Path)
		}
		if err := l.add(child); err != nil {
			return err
		}
	}
	return nil
}

func realPath(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		here, err := filepath.Abs(".")
		if err != nil {
			return "", err
		}
		dir = Join(here, dir)
	}
	return filepath.EvalSymlinks(dir)
}

// explained is a standard error in better words.
type explained struct {
	kind    error
	message string
}

func (e explained) Error() string { return e.message }
func (e explained) Unwrap() error { return e.kind }
