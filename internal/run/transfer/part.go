package transfer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"unskew/internal/read/lines"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

// IsCompressed reports whether Hadoop has given a part a codec's suffix. Plans
// turn compression off, but a cluster can force it on.
func IsCompressed(part files.File) bool { return path.Ext(part.Path) != "" }

// PlainName returns a part's name without its codec's suffix.
func PlainName(part files.File) string { return strings.TrimSuffix(part.Name(), path.Ext(part.Path)) }

// openPart returns the lines of a job's part file.
func openPart(part files.File) (io.ReadCloser, error) {
	if IsCompressed(part) && codec.Suffix(part.Path) == "" {
		return nil, fmt.Errorf("the cluster compresses each job's output as %s, which unskew cannot read; "+
			"add -D mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec", path.Ext(part.Path))
	}
	stored, err := part.Open(0)
	if err != nil {
		return nil, err
	}
	plain, err := codec.NewReader(part.Path, stored)
	if err != nil {
		stored.Close()
		return nil, err
	}
	return partReader{plain, stored}, nil
}

type partReader struct {
	io.ReadCloser
	stored io.Closer
}

func (r partReader) Close() error {
	r.ReadCloser.Close()
	return r.stored.Close()
}

// CopyPart writes the lines of a job's part file to w.
func CopyPart(ctx context.Context, w io.Writer, part files.File) error {
	if !IsCompressed(part) {
		return copyFile(ctx, w, part)
	}
	text, err := openPart(part)
	if err != nil {
		return err
	}
	defer text.Close()
	const chunkSize = 4 << 20 // between two looks at ctx
	for ctx.Err() == nil {
		if _, err := io.CopyN(w, text, chunkSize); err == io.EOF { //nolint:errorlint // Only the bare value means the end.
			return nil
		} else if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// KeepBOM prepares the parts in dir for another job. Hadoop drops a byte order
// mark at the start of a file, so a part whose first key starts with those bytes
// is given one to drop.
func KeepBOM(ctx context.Context, dir string) error {
	parts, err := files.Parts(dir)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := keepBOM(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func keepBOM(ctx context.Context, part files.File) error {
	head, err := FirstBytes(part, len(lines.BOM))
	if err != nil || head != lines.BOM {
		return err
	}
	err = files.WriteFile(strings.TrimSuffix(part.Path, codec.Suffix(part.Path))+"-bom", func(w io.Writer) error {
		_, err := io.WriteString(w, lines.BOM)
		return cmp.Or(err, CopyPart(ctx, w, part))
	})
	if err != nil {
		return err
	}
	return files.RemoveAll(part.Path)
}

// PartsSize returns the stored bytes of the parts in dir.
func PartsSize(dir string) (int64, error) {
	parts, err := files.Parts(dir)
	return files.TotalSize(parts), err
}

// FirstBytes returns up to n bytes from the start of a file.
func FirstBytes(file files.File, n int) (string, error) {
	stored, err := file.Open(0)
	if err != nil {
		return "", err
	}
	defer stored.Close()
	head, err := io.ReadAll(io.LimitReader(stored, int64(n)))
	return string(head), err
}

// CopyStored writes a file's bytes to w.
func CopyStored(ctx context.Context, w io.Writer, path string) error {
	entry, err := files.Stat(path)
	if err != nil {
		return err
	}
	return copyFile(ctx, w, entry.File)
}
