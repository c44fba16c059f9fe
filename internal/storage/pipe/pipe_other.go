//go:build !linux

package pipe

import "os"

// Widen does nothing where pipes have a fixed size.
func Widen(*os.File) {}
