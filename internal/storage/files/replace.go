package files

import (
	"errors"
	"fmt"
	"io/fs"
)

// NewReplacement is NewOutput for a directory that may hold an earlier output.
// That stays as it is until Commit: the new one is made beside it, under a
// hidden name.
func NewReplacement(dir string) (*Output, error) {
	if !exists(dir) {
		return NewOutput(dir)
	}
	if err := CheckReplaceable(dir); err != nil {
		return nil, err
	}
	earlier, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	o, err := NewOutput(draftName(earlier))
	if err != nil {
		return nil, err
	}
	o.replaces = earlier
	return o, nil
}

// CheckReplaceable fails if dir exists, and is anything but the output of a job,
// finished or not.
func CheckReplaceable(dir string) error {
	refuse := func(reason string) error {
		return fmt.Errorf("%s is not a job's output, so --overwrite leaves it alone: %s; remove it yourself, or choose another name", dir, reason)
	}
	switch entry, err := Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !entry.IsDir:
		return refuse("it is a file")
	}
	entries, err := ReadDir(dir)
	if err != nil {
		return err
	}
	if !holds(entries, successName) && !holds(entries, temporaryName) {
		return refuse("it has no " + successName)
	}
	for _, entry := range entries {
		isJobsFile := !entry.IsDir && (entry.Hidden() || IsPart(entry.Name()))
		if !isJobsFile && entry.Name() != temporaryName {
			return refuse("it holds " + entry.Name())
		}
	}
	return nil
}

// replace puts the finished output in the place of the earlier one.
func (o *Output) replace() error {
	if err := CheckReplaceable(o.replaces); err != nil { // It may have changed during the job.
		return err
	}
	aside := draftName(o.replaces)
	if err := Rename(o.replaces, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := Rename(o.dir, o.replaces); err != nil {
		return errors.Join(err, Rename(aside, o.replaces))
	}
	_ = RemoveAll(aside) // The new output is in place, and what is left is hidden.
	return nil
}
