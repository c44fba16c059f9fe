package local

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"unskew/internal/hadoop/partition"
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

// unpack undoes pack and counts groups. A group is a stretch of equal keys under
// any order: Task.ValuesIterator compares them as Text.
func (o *keyOrder) unpack(sorted record.Source, groups *record.Tally) record.Source {
	return func(out record.Sink) error {
		var last []byte
		return sorted(func(key, value []byte) error {
			if o.appendOrder != nil {
				size, n := binary.Uvarint(value)
				key, value = value[n:][:size], value[n:][size:]
			}
			if groups.N == 0 || !bytes.Equal(key, last) {
				groups.N++
				last = append(last[:0], key...)
			}
			return out(key, value)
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
