package hdfs

import (
	"bytes"
	"io"
	"os"
)

// A spool keeps the bytes of the block that is being written, in case it must be written again.
// The first of them stay in memory, and the rest go to a temporary file that has no name.
type spool struct {
	head     []byte
	file     *os.File
	fileSize int64
	err      error // why it is not whole. That matters only if the block fails
}

const spoolHead = 1 << 20

func (s *spool) add(p []byte) {
	n := min(len(p), spoolHead-len(s.head))
	s.head, p = append(s.head, p[:n]...), p[n:]
	if len(p) == 0 || s.err != nil {
		return
	}
	if s.file == nil {
		if s.file, s.err = os.CreateTemp("", "unskew-block-"); s.err != nil {
			return
		}
		_ = os.Remove(s.file.Name())
	}
	n, s.err = s.file.WriteAt(p, s.fileSize)
	s.fileSize += int64(n)
}

func (s *spool) reader() io.Reader {
	return io.MultiReader(bytes.NewReader(s.head), io.NewSectionReader(s.file, 0, s.fileSize))
}

// reset empties it for the next block, which overwrites the same pages.
func (s *spool) reset() { s.head, s.fileSize, s.err = s.head[:0], 0, nil }

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
	*s = spool{}
}
