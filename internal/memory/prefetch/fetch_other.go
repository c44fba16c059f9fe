//go:build !(amd64 || arm64) || purego

package prefetch

import "unsafe"

// Elsewhere the processor is left to find for itself what comes next.

func fetch(unsafe.Pointer, []uint32, uint32, int, int) {}
