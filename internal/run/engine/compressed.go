package engine

import (
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

// isCompressed reports whether Hadoop has given a part a codec's suffix. Plans
// turn compression off, but a cluster can force it on.
func isCompressed(part files.File) bool { return path.Ext(part.Path) != "" }

// plainName returns a part's name without its codec's suffix.
func plainName(part files.File) string { return strings.TrimSuffix(part.Name(), path.Ext(part.Path)) }

// openPart returns the lines of a job's part file.
func openPart(part files.File) (io.ReadCloser, error) {
	if isCompressed(part) && codec.Suffix(part.Path) == "" {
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

// copyPart writes the lines of a job's part file to w.
func copyPart(ctx context.Context, w io.Writer, part files.File) error {
	if !isCompressed(part) {
		return copyFile(ctx, w, part)
	}
	lines, err := openPart(part)
	if err != nil {
		return err
	}
	defer lines.Close()
	const chunkSize = 4 << 20 // between two looks at ctx
	for ctx.Err() == nil {
		if _, err := io.CopyN(w, lines, chunkSize); err == io.EOF { //nolint:errorlint // Only the bare value means the end.
			return nil
		} else if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
