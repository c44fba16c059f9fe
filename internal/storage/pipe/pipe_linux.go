package pipe

import (
	"os"

	"golang.org/x/sys/unix"
)

// Widen lets f, if it is a pipe, hold several blocks, so that its two ends
// seldom wait for each other. If the system refuses, the pipe is only slower.
func Widen(f *os.File) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 512<<10) })
	}
}
