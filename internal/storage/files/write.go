package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"path"
)

// WriteFile makes a new file from what write writes. The file appears only
// when it is whole. If the name is taken, the error matches fs.ErrExist.
func WriteFile(name string, write func(io.Writer) error) error {
	if err := checkFree(name); err != nil {
		return err
	}
	return writeDraft(name, write, Rename)
}

// ReplaceFile is WriteFile for a name that may be taken. It makes missing parents.
func ReplaceFile(name string, write func(io.Writer) error) error {
	if resolved, err := realPath(name); err == nil {
		name = resolved
	}
	if dir := parent(name); dir != "" {
		if err := MkdirAll(dir); err != nil {
			return err
		}
	}
	return writeDraft(name, write, func(draft, name string) error {
		return do(draft, func(fsys FileSystem, draft string) error { return fsys.Rename(draft, ownForm(name)) })
	})
}

// ownForm returns a name as its file system takes it.
func ownForm(name string) string {
	if IsLocal(name) {
		return Parse(name).Path
	}
	return name
}

func writeDraft(name string, write func(io.Writer) error, publish func(draft, name string) error) error {
	draft := draftName(name)
	w, err := Create(draft)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			cause.Path = name
		}
		return err
	}
	err = write(w)
	if closeErr := w.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = publish(draft, name)
	}
	if err != nil {
		_ = RemoveAll(draft) // The first error is the one to report.
	}
	return err
}

// draftName returns a new, hidden name beside name.
func draftName(name string) string {
	return Join(parent(name), fmt.Sprintf(".%.50s.%08x", path.Base(name), rand.Uint32()))
}

func checkFree(name string) error {
	_, err := Stat(name)
	switch {
	case err == nil:
		return &fs.PathError{Op: "create", Path: name, Err: fs.ErrExist}
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}
