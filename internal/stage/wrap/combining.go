package wrap

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"unskew/internal/hadoop/shuffle"
	"unskew/internal/memory/sorter"
	"unskew/internal/message"
)

// combining runs the job's combiner on each memory's worth of sorted records, as
// Hadoop does at a spill. Hadoop's own run of it would come after the salts and the checksum.
type combining struct {
	Mapper
	ctx   context.Context
	next  router
	space *sorter.Space
	given map[uint64]bool // hashes of the groups in space

	sortKey, order, group, line []byte
}

func (c *combining) add(records []shuffle.Record) (err error) {
	if c.space == nil {
		if c.space, err = sorter.NewSpace(sorter.Options{Size: c.Memory / 2, Partitions: 1}); err != nil {
			return err
		}
	}
	for i, r := range records {
		c.sortKey, c.line = appendSortKey(c.sortKey[:0], &c.order, c.Rules, r.Key), c.Rules.AppendLine(c.line[:0], r)
		added := c.space.Add(0, c.sortKey, c.line)
		if !added {
			if err := c.combine(); err != nil {
				return err
			}
			added = c.space.Add(0, c.sortKey, c.line)
		}
		if added {
			c.given[c.hashGroup(r)] = true
		} else if err := c.next.add(records[i:][:1]); err != nil { // As on Hadoop, one that never fits is not combined.
			return err
		}
	}
	return nil
}

func (c *combining) hashGroup(r shuffle.Record) uint64 {
	return xxh3.Hash(c.Rules.Group(&c.group, r.Key))
}

// pass refuses a new key. Hadoop would leave it with the reducer of the old one, which is not known here.
func (c *combining) pass(combined []shuffle.Record) error {
	for _, r := range combined {
		if !c.given[c.hashGroup(r)] {
			return fmt.Errorf("the combiner printed the key %s, which it was not given; "+
				"have it print each key as it came, then a tab and the value, or leave the combiner out", message.Quote(r.Key))
		}
	}
	return c.next.add(combined)
}

func (c *combining) combine() error {
	if c.space == nil || c.space.Len() == 0 {
		return nil
	}
	defer clear(c.given)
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
	return runFed(c.ctx, c.Combiner, feed, parsing(c.Rules.ForResults(), c.pass))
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
