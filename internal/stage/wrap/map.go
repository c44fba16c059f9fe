package wrap

import (
	"bytes"
	"context"
	"io"
	"os"

	"unskew/internal/hadoop/partition"
	"unskew/internal/read/lines"
	"unskew/internal/salt"
	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// Map runs a mapper on stdin, and writes its lines to w with their keys salted.
// It returns how many of them had a hot key.
func Map(ctx context.Context, mapper []string, opt salt.Options, memory int64, stdin *os.File, w io.Writer) (spread int64, err error) {
	opt.Mark = key.Separator
	m := &mapping{w: w, reducers: max(opt.Reducers, 1), announced: map[string]bool{}}
	m.stream = salt.NewStream(opt, memory/2, m.write)
	err = run(ctx, mapper, stdin, m.add)
	err = m.stream.Close(m.lines, err)
	return m.spread, err
}

type mapping struct {
	stream *salt.Stream
	values [salt.Slots][]byte // of each window's records, each with its line end
	flat   []byte
	keys   []scan.Span
	lines  int64

	// The rest belongs to write.
	w         io.Writer
	text      []byte
	reducers  int
	aimer     *salt.Aimer
	announced map[string]bool
	spread    int64
}

func (m *mapping) add(block *lines.Block) error {
	values := &m.values[m.stream.Slot()]
	before := len(*values)
	m.flat, m.keys = m.flat[:0], m.keys[:0]
	for _, line := range block.Lines {
		text, value, _ := bytes.Cut(line.In(block.Data), []byte{'\t'})
		start := uint32(len(m.flat))
		m.flat = key.Flatten(m.flat, text)
		m.keys = append(m.keys, scan.Span{Start: start, End: uint32(len(m.flat))})
		*values = append(append(*values, value...), '\n')
	}
	m.flat, m.lines = scan.Padded(m.flat), m.lines+int64(len(block.Lines))
	return m.stream.Add(m.flat, m.keys, len(*values)-before)
}

func (m *mapping) write(slot int, hand *salt.Hand) error {
	const writeSize = 256 << 10
	values := m.values[slot]
	m.values[slot], m.spread = values[:0], m.spread+hand.Spread
	for _, salted := range hand.Keys {
		if flat, _, split := bytes.Cut(salted.In(hand.Data), []byte{key.Separator}); split {
			m.announce(flat)
		}
	}
	for i, id := range hand.Of {
		end := bytes.IndexByte(values, '\n') + 1
		m.text = append(append(scan.Append(m.text, hand.Data, hand.Keys[id]), '\t'), values[:end]...)
		values = values[end:]
		if len(m.text) >= writeSize || i == len(hand.Of)-1 {
			if _, err := m.w.Write(m.text); err != nil {
				return err
			}
			m.text = m.text[:0]
		}
	}
	return nil
}

// announce tells a key's home reducer that the key is split, with a line whose
// salt follows key.Reserved. Other mappers may send it their records unsalted,
// and it could not know that those are only a share.
func (m *mapping) announce(flat []byte) {
	const remembered = 1 << 16
	if m.announced[string(flat)] {
		return
	}
	if len(m.announced) == remembered {
		clear(m.announced)
	}
	m.announced[string(flat)] = true
	if m.aimer == nil {
		m.aimer = salt.NewAimer(m.reducers, key.Reserved)
	}
	hash := partition.Hash(flat)
	m.text = m.aimer.Aim(hash, partition.Of(hash, m.reducers)).Append(append(m.text, flat...), key.Reserved)
	m.text = append(m.text, '\t', '\n')
}
