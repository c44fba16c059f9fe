package local

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"unskew/internal/partition"
	"unskew/local/internal/record"
)

// A keyOrder says where and in which order keys arrive.
//
// The shuffle knows byte order only. Under any other order it is given bytes
// that sort rightly as the key, and the real key travels in the value.
type keyOrder struct {
	reducers    int
	hash        func(key []byte) uint32
	appendOrder func(dst, key []byte) []byte // nil for byte order
}

func (o *keyOrder) partition(key []byte) int {
	if o.reducers == 1 {
		return 0
	}
	return partition.Of(o.hash(key), o.reducers)
}

// pack turns records into the shuffle's.
func (o *keyOrder) pack(out record.Sink) record.Sink {
	if o.appendOrder == nil {
		return out
	}
	var order, both []byte
	return func(key, value []byte) error {
		order = o.appendOrder(order[:0], key)
		both = append(append(binary.AppendUvarint(both[:0], uint64(len(key))), key...), value...)
		return out(order, both)
	}
}

// unpack undoes pack and counts groups. Keys that tie are one group, all of
// whose records carry the first key (Task.ValuesIterator).
func (o *keyOrder) unpack(sorted record.Source, groups *record.Tally) record.Source {
	return func(out record.Sink) error {
		var groupOrder, groupKey []byte
		return sorted(func(order, value []byte) error {
			isNew := groups.N == 0 || !bytes.Equal(order, groupOrder)
			if isNew {
				groups.N++
				groupOrder = append(groupOrder[:0], order...)
			}
			if o.appendOrder == nil {
				return out(order, value)
			}
			size, n := binary.Uvarint(value)
			if value = value[n:]; isNew {
				groupKey = append(groupKey[:0], value[:size]...)
			}
			return out(groupKey, value[size:])
		})
	}
}

// The identity mapper's keys are offsets, which are LongWritables on Hadoop.

func hashOffset(digits []byte) uint32 {
	offset, _ := strconv.ParseInt(string(digits), 10, 64)
	return uint32(offset)
}

func appendOffsetOrder(dst, digits []byte) []byte {
	return append(append(dst, byte(len(digits))), digits...)
}
