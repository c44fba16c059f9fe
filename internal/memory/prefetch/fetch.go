//go:build (amd64 || arm64) && !purego

package prefetch

import "unsafe"

// fetch asks for the byte at start + (i&mask)*size for each i in indexes, and for
// the byte that is last further on.
//
//go:noescape
func fetch(start unsafe.Pointer, indexes []uint32, mask uint32, size, last int)
