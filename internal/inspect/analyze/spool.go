package analyze

import (
	"fmt"
	"io"
	"os"

	"unskew/internal/read/lines"
	"unskew/internal/salt/sample"
)

// A spool keeps a mapper's lines on disk, since which keys are hot is known only at the end.
type spool struct {
	file     *os.File
	segments []segment
}

// A segment is some of the file's bytes, which came from one input.
type segment struct {
	input  sample.File
	weight float64
	size   int64
}

func (s *spool) add(mapped sample.Mapped) (err error) {
	if s.file == nil {
		err = s.create()
	}
	if err == nil {
		_, err = s.file.Write(mapped.Data)
	}
	if err != nil {
		return fmt.Errorf("no place for the mapper's output: %w; set TMPDIR to a directory with room, or pass --sample", err)
	}
	s.segments = append(s.segments, segment{mapped.File, mapped.Weight, int64(len(mapped.Data))})
	return nil
}

// create makes a file with no name, which cannot be left behind.
func (s *spool) create() (err error) {
	if s.file, err = os.CreateTemp("", "unskew-analyze-"); err != nil {
		return err
	}
	return os.Remove(s.file.Name())
}

// each passes on the lines as add was given them.
func (s *spool) each(use func(sample.Mapped) error) error {
	var offset int64
	for _, part := range s.segments {
		err := lines.Each(io.NewSectionReader(s.file, offset, part.size), lines.Options{}, func(block *lines.Block) error {
			return use(sample.Mapped{Block: block, File: part.input, Weight: part.weight})
		})
		if err != nil {
			return err
		}
		offset += part.size
	}
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}
