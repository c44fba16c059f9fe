package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"unskew/internal/files"
	"unskew/internal/plan"
)

// copyFile gives up when ctx ends, even if from is a pipe that stays silent.
func copyFile(ctx context.Context, w io.Writer, from files.File) error {
	buffer := make([]byte, 1<<20)
	if from.Size >= 0 {
		buffer = buffer[:min(from.Size+1, int64(len(buffer)))]
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	defer context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })()
	go func() {
		source, err := from.Open(0)
		if err == nil {
			defer source.Close()
			_, err = io.CopyBuffer(writer, struct{ io.Reader }{source}, make([]byte, len(buffer)))
		}
		writer.CloseWithError(err)
	}()
	_, err := io.CopyBuffer(struct{ io.Writer }{w}, reader, buffer)
	return err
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

// file starts a copy. Once it is done, to has its size.
func (c *copier) file(from files.File, to *files.File) {
	c.group.Go(func() error {
		w, err := files.Create(to.Path)
		if err == nil {
			counted := &countingWriter{w: w, total: c.copied}
			err = cmp.Or(copyFile(c.ctx, counted, from), w.Close())
			to.Size = counted.size
		}
		if err != nil && files.IsLocal(to.Path) {
			return fmt.Errorf("cannot copy %s for the tasks: %w; if the disk is full, set TMPDIR to a directory with room", from.Path, err)
		} else if err != nil {
			return fmt.Errorf("cannot upload %s: %w", from.Path, err)
		}
		return nil
	})
}

// upload starts to copy a file or a whole directory.
func (c *copier) upload(u plan.Upload) error {
	entry, err := files.Stat(u.Path)
	if err != nil {
		return err
	}
	if !entry.IsDir {
		c.file(entry.File, &files.File{Path: u.To})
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
	w     io.Writer
	size  int64
	total *atomic.Int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.size += int64(n)
	c.total.Add(int64(n))
	return n, err
}
