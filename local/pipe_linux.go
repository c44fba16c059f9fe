package local

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold several blocks, so that its two sides rarely wait for
// each other. If the system refuses, the pipe is only slower.
func widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 4*blockSize) })
	}
}
