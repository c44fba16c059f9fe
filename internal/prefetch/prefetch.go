// Package prefetch brings memory into the cache just before it is used.
//
// A loop that does real work on scattered items waits for each cache miss in
// turn. Touching a few hundred of them first, in a loop that does nothing else,
// lets the misses overlap.
package prefetch

import "unsafe"

const (
	cacheLine = 64
	most      = 4 * cacheLine // of one item; the processor sees for itself where more is going
)

// Rows touches items[i*width:][:width] for each i in indexes.
func Rows[E any](items []E, width int, indexes []uint32) {
	size := int(unsafe.Sizeof(items[0]))
	touch(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*size), width*size, width*size, indexes)
}

// Text touches about size bytes of data from each of starts, which may be anything.
func Text(data []byte, size int, starts []uint32) { touch(data, 1, size, starts) }

// touch returns what it read, so that the compiler keeps the reads.
//
//go:noinline
func touch(data []byte, stride, size int, indexes []uint32) (sum byte) {
	size = min(size, most)
	for offset := 0; offset < size; offset += cacheLine {
		for _, index := range indexes {
			if at := uint(int(index)*stride + offset); at < uint(len(data)) {
				sum += data[at]
			}
		}
	}
	if size > 1 && (stride == 1 || size > cacheLine/2) { // it may well end in one more line
		sum += touch(data[min(size-1, len(data)):], stride, 1, indexes)
	}
	return sum
}
