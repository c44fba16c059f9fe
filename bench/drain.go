package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const blockSize = 128 << 10

// drain decompresses a file on one thread with the library that unskew uses, and keeps nothing.
func drain(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	compressed := bufio.NewReaderSize(f, blockSize)
	var r io.Reader
	if filepath.Ext(name) == ".gz" {
		r, err = gzip.NewReader(compressed)
	} else {
		r, err = zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false))
	}
	if err != nil {
		return err
	}
	// Hiding Discard's ReadFrom keeps it from reading in small pieces.
	_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, r, make([]byte, blockSize))
	return err
}
