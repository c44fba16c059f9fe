package hdfs

import (
	"fmt"
	"io/fs"

	gohdfs "github.com/colinmarc/hdfs/v2"
)

// create makes a file with the NameNode's block size and replication.
func (c *cluster) create(path string) (*gohdfs.FileWriter, error) {
	file, err := c.client.CreateFile(path, c.defaults.Replication, c.defaults.BlockSize, 0o666&^c.umask)
	if err != nil {
		return nil, err
	}
	info, err := c.client.Stat(path)
	if err == nil {
		err = refuseErasureCoding(info, "write to a replicated directory")
	}
	if err != nil {
		_ = c.client.Remove(path)
		return nil, err
	}
	return file, nil
}

// A writer leaves a whole file or none: its first failure removes the file.
type writer struct {
	cluster    *cluster
	name, path string
	file       *gohdfs.FileWriter // nil once closed
	room       int64              // in the current block
	err        error
}

func (w *writer) Write(p []byte) (int, error) {
	if w.file == nil && w.err == nil {
		return 0, explain("write", w.name, fs.ErrClosed)
	}
	written := 0
	for written < len(p) && w.err == nil {
		if w.room == 0 {
			w.check(w.nextBlock())
			continue
		}
		w.cluster.transfer(func() {
			rest := p[written:]
			n, err := w.file.Write(rest[:min(int64(len(rest)), w.room)])
			written += n
			w.room -= int64(n)
			w.check(err)
		})
	}
	return written, w.err
}

// nextBlock completes the file and opens it again. Left to itself, the client
// asks for a block before the NameNode has heard of the earlier ones, and
// cannot recover from the NotReplicatedYetException that a busy one throws.
func (w *writer) nextBlock() error {
	err := w.complete()
	if err == nil {
		w.file, err = w.cluster.client.Append(w.path)
		w.room = w.cluster.defaults.BlockSize
	}
	return err
}

// complete waits until the NameNode has heard from the DataNodes.
func (w *writer) complete() error {
	file := w.file
	w.file = nil
	return retry(w.cluster.timeouts.silence, gohdfs.IsErrReplicating, file.Close)
}

func (w *writer) Close() error {
	if w.file != nil {
		w.check(w.complete())
	}
	return w.err
}

func (w *writer) check(err error) {
	if err == nil {
		return
	}
	if w.file != nil {
		_ = w.file.Abandon() // It ends the connection; the file goes anyway.
	}
	_ = w.cluster.client.Remove(w.path)
	w.file = nil
	w.err = fmt.Errorf("%w; check the DataNodes with hdfs dfsadmin -report, and run again", explain("write", w.name, err))
}
