package command

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets f, if it is a pipe, hold a few blocks instead of half of one,
// so that its two ends seldom wait for each other.
func widenPipe(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, 1<<20) }
