package match

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"

	"unskew/internal/job"
	"unskew/internal/join/row"
	"unskew/internal/memory/spill"
	"unskew/internal/value/scan"
)

const (
	fanOut = 64
	// A block of a spill file is its size in four bytes, and packed rows.
	blockHeader           = 4
	leastBlock, mostBlock = 1 << 10, 256 << 10
)

// partitions are the rows of both sides in spill files, parted by a hash of their keys.
type partitions struct {
	*crew
	hasher    row.Hasher
	blockSize int
	parts     [fanOut]partition
	pending   []pending // by thread
}

// pending rows are those of one side that a thread has not written yet.
type pending struct {
	side   job.Side
	blocks [fanOut][]byte
}

type partition struct {
	mu    sync.Mutex
	files [2]*spill.File
	key   []byte // the first
	mixed bool   // it has another key too
}

func newPartitions(c *crew, budget int64) *partitions {
	const growth = 2 // a buffer may be that much larger than its block
	blockSize := min(max(budget/int64(growth*fanOut*c.Threads), leastBlock), mostBlock)
	return &partitions{crew: c, hasher: row.NewHasher(), blockSize: int(blockSize), pending: make([]pending, c.Threads)}
}

func (p *partitions) add(w *worker, side job.Side, rows *row.Rows) error {
	own := &p.pending[w.thread]
	if own.side != side {
		if err := p.flush(own); err != nil {
			return err
		}
		own.side = side
	}
	for first := 0; first < rows.Len(); first += stride {
		keys := rows.Keys[first:min(first+stride, rows.Len())]
		p.hasher.Hash(w.search.hashes[:], rows.Data, keys)
		for i, hash := range w.search.hashes[:len(keys)] {
			part := row.Range(hash, fanOut)
			own.blocks[part] = rows.Append(own.blocks[part], first+i)
			if len(own.blocks[part]) < p.blockSize {
				continue
			}
			if err := p.write(own, int(part)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *partitions) flush(own *pending) error {
	for part := range own.blocks {
		if err := p.write(own, part); err != nil {
			return err
		}
	}
	return nil
}

// write moves a pending block to its file.
func (p *partitions) write(own *pending, number int) (err error) {
	part, block := &p.parts[number], own.blocks[number]
	if len(block) == 0 {
		return nil
	}
	own.blocks[number] = block[:0]
	if len(block) > 2*p.blockSize { // a long row has made it so large
		own.blocks[number] = nil
	}
	part.mu.Lock()
	defer part.mu.Unlock()
	part.noteKeys(block, p.Pieces[own.side])
	if part.files[own.side] == nil {
		if part.files[own.side], err = spill.Create(); err != nil {
			return err
		}
	}
	file := part.files[own.side]
	if _, err = file.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(block)))); err == nil {
		_, err = file.Write(block)
	}
	return err
}

// noteKeys finds out whether the partition still has a single key.
func (p *partition) noteKeys(block []byte, pieces int) {
	for text, at := scan.TextOf(block), uint32(0); int(at) < len(block) && !p.mixed; {
		span := row.SpanAt(text, at)
		if p.key == nil {
			p.key = bytes.Clone(span.In(block))
		}
		p.mixed = !bytes.Equal(p.key, span.In(block))
		for range pieces {
			span = row.SpanAt(text, span.End)
		}
		at = span.End
	}
}

func (p *partition) size(side job.Side) int64 {
	if p.files[side] == nil {
		return 0
	}
	return p.files[side].Size()
}

// join joins each partition, on all threads.
func (p *partitions) join() error {
	for thread := range p.pending {
		if err := p.flush(&p.pending[thread]); err != nil {
			return err
		}
	}
	p.pending = nil
	for i := range p.parts {
		part, build := &p.parts[i], job.Right
		if part.size(job.Left) < part.size(job.Right) {
			build = job.Left
		}
		join := p.joinMixed
		if !part.mixed && part.size(build) > 0 {
			join = p.joinOneKey
		}
		if err := join(part, build); err != nil {
			return err
		}
		part.close()
	}
	return nil
}

func (p *partitions) joinMixed(part *partition, build job.Side) error {
	m := newMatcher(p.crew, build)
	defer m.Close()
	if err := p.eachSpilled(part, build, m.add); err != nil {
		return err
	}
	if err := m.Seal(); err != nil {
		return err
	}
	if err := p.eachSpilled(part, build.Other(), m.add); err != nil {
		return err
	}
	return m.Finish()
}

// joinOneKey joins rows that are all partners.
func (p *partitions) joinOneKey(part *partition, build job.Side) error {
	switch p.Type {
	case job.Anti:
		return nil
	case job.Semi:
		return p.eachSpilled(part, job.Left, func(w *worker, side job.Side, rows *row.Rows) error {
			return w.emitAlone(side, rows, w.chooseAll(rows))
		})
	}
	m := newMatcher(p.crew, build)
	defer m.Close()
	probe := func() error {
		defer m.table.free()
		if err := m.Seal(); err != nil {
			return err
		}
		return p.eachSpilled(part, build.Other(), m.add)
	}
	blocks, rows := &blockReader{file: part.files[build]}, row.New(p.Pieces[build])
	for buffer := []byte(nil); ; {
		if err := blocks.read(&buffer, rows); errors.Is(err, io.EOF) {
			return probe()
		} else if err != nil {
			return err
		}
		for fits := false; !fits; {
			var err error
			if fits, err = m.table.add(rows); !fits && err == nil {
				err = probe()
			}
			if err != nil {
				return err
			}
		}
	}
}

// eachSpilled passes on one side of a partition, on all threads.
func (p *partitions) eachSpilled(part *partition, side job.Side, do func(*worker, job.Side, *row.Rows) error) error {
	if part.files[side] == nil {
		return nil
	}
	blocks := &blockReader{file: part.files[side]}
	return p.each(p.Threads, func(w *worker, _ int) (err error) {
		for err == nil && p.ctx.Err() == nil {
			if err = blocks.read(&w.block, w.read[side]); errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				err = do(w, side, w.read[side])
			}
		}
		return err
	})
}

// A blockReader gives the blocks of a file to several threads.
type blockReader struct {
	file *spill.File
	mu   sync.Mutex
	at   int64
}

// read unpacks the next block, which it keeps in buffer, or returns io.EOF.
func (r *blockReader) read(buffer *[]byte, rows *row.Rows) error {
	start, size, err := r.claim()
	if err != nil {
		return err
	}
	*buffer = slices.Grow((*buffer)[:0], int(size)+scan.Slack)[:size]
	if n, err := r.file.ReadAt(*buffer, start); n < len(*buffer) {
		return errors.Join(row.ErrDamaged, errors.New(err.Error())) // not io.EOF, which ends the file
	}
	return rows.Unpack(*buffer, 0, size, 0)
}

func (r *blockReader) claim() (start int64, size uint32, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var header [blockHeader]byte
	if _, err := r.file.ReadAt(header[:], r.at); err != nil {
		return 0, 0, err
	}
	start, size = r.at+blockHeader, binary.LittleEndian.Uint32(header[:])
	r.at = start + int64(size)
	return start, size, nil
}

func (p *partition) close() {
	for side, file := range p.files {
		if file != nil {
			file.Close()
			p.files[side] = nil
		}
	}
}

func (p *partitions) close() {
	for i := range p.parts {
		p.parts[i].close()
	}
}
