package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// Glob returns the files and directories that match a pattern, in byte order
// of their paths, by the rules of Hadoop's Globber: within a component *, ?,
// [a-c], [^a] and [!a]; nested {a,b}, which may hold slashes; and \ to escape.
// Hidden names match like any others. No match is no error.
func Glob(pattern string) ([]Entry, error) {
	return glob(pattern, func(dir, _ string) ([]Entry, error) { return ReadDir(dir) })
}

// HasWildcard reports whether Glob would read name as more than a path.
func HasWildcard(name string) bool { return strings.ContainsAny(name, `*?[{\`) }

// A lister returns the entries of dir that a component of a pattern may match.
type lister func(dir, component string) ([]Entry, error)

func glob(pattern string, list lister) ([]Entry, error) {
	uri := Parse(pattern)
	var matches []Entry
	for _, path := range expandSlashGroups(uri.Path) {
		uri.Path = ""
		if strings.HasPrefix(path, "/") {
			uri.Path = "/"
		}
		components := strings.FieldsFunc(path, func(c rune) bool { return c == '/' })
		found, err := globBelow(uri.String(), components, list)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		matches = append(matches, found...)
	}
	sortByPath(matches)
	return matches, nil
}

// globBelow matches the components of a pattern, one level each, below dir,
// which is empty for the working directory.
func globBelow(dir string, components []string, list lister) ([]Entry, error) {
	names := make([]namePattern, len(components))
	for i, component := range components {
		var err error
		names[i], err = compileName(component)
		if err != nil {
			return nil, err
		}
	}
	level := []Entry{{File: File{Path: dir}}}
	for i, name := range names {
		var next []Entry
		for _, above := range level {
			if name.wildcard == nil {
				next = append(next, Entry{File: File{Path: Join(above.Path, name.literal)}})
				continue
			}
			children, err := list(cmp.Or(above.Path, "."), components[i])
			if err != nil && !isMissing(err) {
				return nil, err
			}
			for _, child := range children {
				if name.wildcard.MatchString(child.Name()) && (child.IsDir || i == len(names)-1) {
					if above.Path == "" && child.Name() != Stdin {
						child.Path = child.Name()
					}
					next = append(next, child)
				}
			}
		}
		level = next
	}
	if len(names) > 0 && names[len(names)-1].wildcard != nil {
		return level, nil
	}
	return statAll(level)
}

// statAll describes those of the guessed paths that exist.
func statAll(guesses []Entry) ([]Entry, error) {
	var found []Entry
	for _, guess := range guesses {
		switch entry, err := Stat(guess.Path); {
		case err == nil:
			found = append(found, entry)
		case !isMissing(err):
			return nil, err
		}
	}
	return found, nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}
