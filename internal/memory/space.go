package memory

import (
	"fmt"
	"math"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	// heapSpace is for a small heap, which Go reserves 64 MiB at a time, and at first twice that to align it.
	heapSpace = 128 << 20
	// spaceForEach is the address space that a byte of budget may take, with garbage and untouched buffers.
	spaceForEach = 4
)

// Allowed returns the largest budget that ulimit -v has room for, which may be less
// than 0. Go's runtime cannot recover once its heap finds no room.
var Allowed = sync.OnceValue(func() int64 {
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) != nil || space.Cur >= math.MaxInt64 {
		return math.MaxInt64
	}
	var pages int64 // that the runtime has reserved; only Linux says so, and only Linux enforces the limit
	if status, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(status), &pages)
	}
	return (int64(space.Cur) - pages*int64(unix.Getpagesize()) - heapSpace) / spaceForEach
})
