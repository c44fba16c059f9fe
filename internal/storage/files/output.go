package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

// The names that Hadoop's FileOutputCommitter gives to work in progress and to
// the mark of a finished job.
const (
	temporaryName = "_temporary"
	successName   = "_SUCCESS"
)

// The names of files that unskew writes into an output.
const (
	FirstPart = "part-00000"
	// ManifestName is the file that says what the parts hold. It is never an input.
	ManifestName = ".unskew.json"
)

// An Output is a job's result directory. Until Commit it holds only
// _temporary, which List refuses to read, even if the process is killed. Its
// methods are safe for concurrent use.
type Output struct {
	dir        string
	inode      uint64       // of dir
	replaces   string       // the earlier output whose place dir takes at Commit, if any
	parents    []string     // those made for dir, outermost first
	unfinished atomic.Int64 // parts that are open, or failed

	mu    sync.RWMutex
	ended bool
}

// NewOutput makes dir and its missing parents. If dir exists, even empty, it
// is left alone and the error matches fs.ErrExist.
func NewOutput(dir string) (*Output, error) {
	o := &Output{dir: dir}
	if err := o.claim(); err != nil {
		o.removeParents()
		if errors.Is(err, fs.ErrExist) {
			return nil, explained{err, explainTaken(dir)}
		}
		return nil, fmt.Errorf("cannot make output directory %s: %w", dir, err)
	}
	return o, nil
}

func explainTaken(dir string) string {
	if exists(Join(dir, temporaryName)) && !exists(Join(dir, successName)) {
		return fmt.Sprintf("output directory %s already exists, and is unfinished: its job is still running, or was killed; wait for that job, or remove the directory", dir)
	}
	return fmt.Sprintf("output directory %s already exists; remove it or choose another name", dir)
}

func (o *Output) claim() error {
	var missing []string
	for dir := parent(o.dir); dir != ""; dir = parent(dir) {
		if _, err := Stat(dir); err == nil {
			break
		} else if !isMissing(err) {
			return err
		}
		missing = append(missing, dir)
	}
	for _, dir := range slices.Backward(missing) {
		if err := do(dir, FileSystem.Mkdir); err == nil {
			o.parents = append(o.parents, dir)
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := checkFree(o.dir); err != nil {
		return err
	}
	// The directory gets its name with _temporary already in it, so that it never
	// looks finished. Of two racing jobs, only one can rename to that name.
	draft := draftName(o.dir)
	err := MkdirAll(Join(draft, temporaryName))
	if err == nil {
		err = touch(Join(draft, temporaryName, successName))
	}
	var made Entry
	if err == nil {
		made, err = Stat(draft)
	}
	if err == nil {
		err = Rename(draft, o.dir)
		if err != nil && (errors.Is(err, syscall.ENOTDIR) || exists(o.dir)) { // ENOTDIR: a broken link
			err = fs.ErrExist
		}
	}
	if err != nil {
		_ = RemoveAll(draft)
	}
	o.inode = made.Identity.Inode
	return err
}

func touch(name string) error {
	w, err := Create(name)
	if err != nil {
		return err
	}
	return w.Close()
}

func (o *Output) staged(name string) string { return Join(o.dir, temporaryName, name) }

// Create starts the part file of that name. It must be closed before Commit.
func (o *Output) Create(name string) (io.WriteCloser, error) {
	o.mu.RLock()
	defer o.mu.RUnlock()
	if o.ended {
		return nil, o.errEnded()
	}
	w, err := Create(o.staged(name))
	if err != nil {
		return nil, err
	}
	o.unfinished.Add(1)
	return &part{file: w, output: o}, nil
}

// Adopt takes over the files that a finished job has written to dir, which is on
// the same file system, and removes dir.
func (o *Output) Adopt(dir string) error {
	entries, err := ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Hidden() && entry.Name() != ManifestName {
			continue
		}
		if err := Rename(entry.Path, o.staged(entry.Name())); err != nil {
			return err
		}
	}
	return RemoveAll(dir)
}

// Commit moves the parts into place, and then _SUCCESS. It refuses if a part
// is still open or could not be written. When it fails, call Abort.
func (o *Output) Commit() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ended {
		return o.errEnded()
	}
	if n := o.unfinished.Load(); n > 0 {
		return fmt.Errorf("%s: %d of its files were not written to the end", o.dir, n)
	}
	parts, err := ReadDir(o.staged(""))
	if err != nil {
		return err
	}
	for _, part := range parts {
		if part.Name() == successName {
			continue
		}
		if err := o.publish(part.Name()); err != nil {
			return err
		}
	}
	if err := o.publish(successName); err != nil {
		return err
	}
	_ = RemoveAll(o.staged("")) // The result is whole, with or without this empty directory.
	if o.replaces != "" {
		if err := o.replace(); err != nil {
			return err
		}
	}
	o.ended = true
	return nil
}

func (o *Output) publish(name string) error { return Rename(o.staged(name), Join(o.dir, name)) }

// Abort removes all that NewOutput and Create made. After a successful Commit
// it does nothing, so it can be deferred.
func (o *Output) Abort() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ended {
		return
	}
	o.ended = true
	if now, err := Stat(o.dir); err == nil && now.Identity.Inode != o.inode {
		return // Another job has replaced it.
	}
	// Under its own name it might lose _temporary before its parts.
	doomed := draftName(o.dir)
	if Rename(o.dir, doomed) != nil {
		doomed = o.dir
	}
	_ = RemoveAll(doomed)
	o.removeParents()
}

func (o *Output) removeParents() {
	for _, dir := range slices.Backward(o.parents) {
		_ = do(dir, FileSystem.Remove) // It stays if another job has used it since.
	}
}

func (o *Output) errEnded() error {
	return &fs.PathError{Op: "write", Path: o.dir, Err: fs.ErrClosed}
}

// A part tells its Output once it is written and closed without an error.
type part struct {
	file   io.WriteCloser
	output *Output
	err    error // the first failure
	closed bool
}

func (p *part) Write(data []byte) (n int, err error) {
	if p.err == nil {
		n, p.err = p.file.Write(data)
	}
	return n, p.err
}

func (p *part) Close() error {
	if p.closed {
		return p.err
	}
	p.closed = true
	if err := p.file.Close(); p.err == nil {
		p.err = err
	}
	if p.err == nil {
		p.output.unfinished.Add(-1)
	}
	return p.err
}
