package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"unskew/internal/read/input"
	"unskew/internal/run/plan"
	"unskew/internal/storage/files"
)

func copyFile(ctx context.Context, w io.Writer, from files.File) error {
	return copyWith(ctx, w, from, func(file files.File) (io.ReadCloser, error) { return file.Open(0) })
}

// CopyText writes a file's text, decompressed, to w.
func CopyText(ctx context.Context, w io.Writer, from files.File) error {
	return copyWith(ctx, w, from, input.OpenText)
}

// copyWith gives up when ctx ends, even if from is a pipe that stays silent.
func copyWith(ctx context.Context, w io.Writer, from files.File, open func(files.File) (io.ReadCloser, error)) error {
	buffer := make([]byte, 1<<20)
	if from.Size >= 0 {
		buffer = buffer[:min(from.Size+4<<10, int64(len(buffer)))]
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	defer context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })()
	go func() {
		source, err := open(from)
		if err == nil {
			defer source.Close()
			_, err = io.CopyBuffer(writer, struct{ io.Reader }{source}, make([]byte, len(buffer)))
		}
		writer.CloseWithError(err)
	}()
	_, err := io.CopyBuffer(struct{ io.Writer }{w}, reader, buffer)
	return err
}

// copyTo makes a file in the scratch directory, and sets its size.
func copyTo(ctx context.Context, in *plan.Input, copied *atomic.Int64) error {
	from, to, write := in.Source, &in.File, copyFile
	if in.Decompress {
		write = CopyText
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	w, err := files.Create(to.Path)
	if err == nil {
		counted := &countingWriter{w: w, total: copied}
		err = write(ctx, counted, from)
		if err != nil && !counted.failed { // the fault is the input's
			w.Close()
			return err
		}
		err = cmp.Or(err, w.Close())
		to.Size = counted.size
	}
	switch {
	case err == nil:
		return nil
	case files.IsLocal(to.Path):
		return fmt.Errorf("cannot copy %s for the tasks: %w; if the disk is full, set TMPDIR to a directory with room", from.Path, err)
	}
	return fmt.Errorf("cannot upload %s: %w", from.Path, err)
}

// A copier fills the scratch directory, a few files at a time.
type copier struct {
	ctx    context.Context
	group  *errgroup.Group
	copied *atomic.Int64
}

func newCopier(ctx context.Context, copied *atomic.Int64) *copier {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	return &copier{ctx, group, copied}
}

func (c *copier) file(in plan.Input) {
	c.group.Go(func() error { return copyTo(c.ctx, &in, c.copied) })
}

// upload starts to copy a file or a whole directory.
func (c *copier) upload(u plan.Upload) error {
	entry, err := files.Stat(u.Path)
	if err != nil {
		return err
	}
	if !entry.IsDir {
		c.file(plan.Input{Source: entry.File, File: files.File{Path: u.To}})
		return nil
	}
	children, err := files.ReadDir(u.Path)
	err = cmp.Or(err, files.MkdirAll(u.To))
	for i := 0; i < len(children) && err == nil; i++ {
		err = c.upload(plan.Upload{Shipped: plan.Shipped{Path: children[i].Path}, To: files.Join(u.To, children[i].Name())})
	}
	return err
}

func (c *copier) wait() error { return c.group.Wait() }

type countingWriter struct {
	w      io.Writer
	size   int64
	failed bool
	total  *atomic.Int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.size, c.failed = c.size+int64(n), err != nil
	c.total.Add(int64(n))
	return n, err
}
