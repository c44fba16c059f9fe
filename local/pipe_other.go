//go:build !linux

package local

import "os"

// widen does nothing: only Linux can resize a pipe.
func widen(*os.File) {}
