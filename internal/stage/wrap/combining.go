package wrap

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"unskew/internal/hadoop/shuffle"
	"unskew/internal/memory/sorter"
)

// combining runs the job's combiner on each memory's worth of sorted records, as
// Hadoop does at a spill. Hadoop's own run of it would come after the salts and the checksum.
type combining struct {
	Mapper
	ctx   context.Context
	next  router
	space *sorter.Space

	sortKey, order, line []byte
}

func (c *combining) add(records []shuffle.Record) (err error) {
	if c.space == nil {
		if c.space, err = sorter.NewSpace(sorter.Options{Size: c.Memory / 2, Partitions: 1}); err != nil {
			return err
		}
	}
	for i, r := range records {
		c.sortKey, c.line = appendSortKey(c.sortKey[:0], &c.order, c.Rules, r.Key), r.AppendLine(c.line[:0])
		if c.space.Add(0, c.sortKey, c.line) {
			continue
		}
		err = c.combine()
		if err == nil && !c.space.Add(0, c.sortKey, c.line) {
			err = c.next.add(records[i:][:1]) // As on Hadoop, one that never fits is not combined.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *combining) combine() error {
	if c.space == nil || c.space.Len() == 0 {
		return nil
	}
	feed := func(stdin io.Writer) error {
		w := bufio.NewWriterSize(stdin, writeSize)
		err := c.space.Drain(func(_ int, sorted sorter.Source) error {
			return sorted(func(_, line []byte) error {
				_, err := w.Write(line)
				return err
			})
		})
		return cmp.Or(err, w.Flush())
	}
	return runFed(c.ctx, c.Combiner, feed, parsing(c.Rules.ForResults(), c.next))
}

func (c *combining) close(err error) (int64, error) {
	if err == nil {
		err = c.combine()
	}
	if c.space != nil && err == nil { // After an error its feeder may still be reading, and the task ends.
		c.space.Close()
	}
	return c.next.close(err)
}
