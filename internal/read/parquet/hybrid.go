package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/bitpack"
)

// A hybrid reads the encoding of levels and dictionary indexes: runs of one value,
// and runs of packed bits. Unlike the library's, it reads only as many as it is asked
// for, since six bytes can stand for two billion.
type hybrid struct {
	data  []byte // scan.Padded
	width uint   // of a value, in bits

	repeats int // left in a run of value
	value   uint32
	packed  int // values left in a run of bits, which starts data

	group    [packedGroup]uint32
	buffered []uint32 // the end of group
}

// packedGroup is how many packed values end on a whole byte.
const packedGroup = 8

const errShortPage = damage("a page has fewer values than it claims")

// startRun reads the header of the next run, if the last has ended.
func (h *hybrid) startRun() error {
	for h.repeats == 0 && h.packed == 0 && len(h.buffered) == 0 {
		header, size := binary.Uvarint(h.data)
		if size <= 0 || header > math.MaxUint32 {
			return errShortPage
		}
		h.data = h.data[size:]
		if header&1 == 1 {
			h.packed = int(header>>1) * packedGroup
			if h.width > 0 { // some writers leave out the padding of the last run
				h.packed = min(h.packed, 8*len(h.data)/int(h.width))
			}
			continue
		}
		size = bitpack.ByteCount(h.width)
		if size > len(h.data) {
			return errShortPage
		}
		var value [4]byte
		copy(value[:], h.data[:size])
		h.repeats, h.value, h.data = int(header>>1), binary.LittleEndian.Uint32(value[:]), h.data[size:]
	}
	return nil
}

// skipAll passes over the next n values if they are one run of this value, and reports whether it has.
func (h *hybrid) skipAll(n int, value uint32) bool {
	if h.startRun() != nil || h.repeats < n || h.value != value {
		return false
	}
	h.repeats -= n
	return true
}

func (h *hybrid) read(dst []uint32) error {
	for len(dst) > 0 {
		if err := h.startRun(); err != nil {
			return err
		}
		var n int
		switch {
		case len(h.buffered) > 0:
			n = copy(dst, h.buffered)
			h.buffered = h.buffered[n:]
		case h.repeats > 0:
			n = min(h.repeats, len(dst))
			fill(dst[:n], h.value)
			h.repeats -= n
		case min(h.packed, len(dst)) >= packedGroup:
			n = min(h.packed, len(dst)) / packedGroup * packedGroup
			h.unpack(dst[:n])
		default:
			h.buffered = h.group[:min(h.packed, packedGroup)]
			h.unpack(h.buffered)
		}
		dst = dst[n:]
	}
	return nil
}

func (h *hybrid) unpack(dst []uint32) {
	if h.width == 0 {
		clear(dst)
	} else {
		bitpack.Unpack(dst, h.data[:cap(h.data)], h.width)
	}
	h.packed -= len(dst)
	h.data = h.data[bitpack.ByteCount(h.width*uint(len(dst))):]
}

func fill[E any](list []E, value E) {
	for i := range list {
		list[i] = value
	}
}
