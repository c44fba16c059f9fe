// Package transfer moves bytes to and from Streaming jobs: copies of files for
// their tasks, and the part files that they write.
package transfer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"unskew/internal/read/input"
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

// A Copy is a file or a directory to put where tasks can read it.
type Copy struct {
	From       files.File
	IsDir      bool
	To         string
	Decompress bool // the copy holds the text
}

// CopyAll makes copies, a few files at a time, and counts their bytes in copied.
func CopyAll(ctx context.Context, copies []Copy, copied *atomic.Int64) error {
	const atOnce = 8
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	var start func(Copy) error
	start = func(c Copy) error {
		if !c.IsDir {
			group.Go(func() error { return c.write(ctx, copied) })
			return nil
		}
		children, err := files.ReadDir(c.From.Path)
		err = cmp.Or(err, files.MkdirAll(c.To))
		for i := 0; i < len(children) && err == nil; i++ {
			err = start(Copy{From: children[i].File, IsDir: children[i].IsDir, To: files.Join(c.To, children[i].Name())})
		}
		return err
	}
	var err error
	for i := 0; i < len(copies) && err == nil; i++ {
		err = start(copies[i])
	}
	return cmp.Or(group.Wait(), err)
}

func (c Copy) write(ctx context.Context, copied *atomic.Int64) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	write := copyFile
	if c.Decompress {
		write = CopyText
	}
	w, err := files.Create(c.To)
	if err == nil {
		counted := &countingWriter{w: w, total: copied}
		err = write(ctx, counted, c.From)
		if err != nil && !counted.failed { // the fault is the input's
			w.Close()
			return err
		}
		err = cmp.Or(err, w.Close())
	}
	switch {
	case err == nil:
		return nil
	case files.IsLocal(c.To):
		return fmt.Errorf("cannot copy %s for the tasks: %w; if the disk is full, set TMPDIR to a directory with room", c.From.Path, err)
	}
	return fmt.Errorf("cannot upload %s: %w", c.From.Path, err)
}

type countingWriter struct {
	w      io.Writer
	failed bool
	total  *atomic.Int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.failed = err != nil
	c.total.Add(int64(n))
	return n, err
}
