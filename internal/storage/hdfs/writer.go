package hdfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"
)

// create makes a file with the NameNode's block size and replication.
func (c *cluster) create(name, path string) (*writer, error) {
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
	return &writer{cluster: c, name: name, path: path, id: status(info).GetFileId(), file: file}, nil
}

// A writer leaves a whole file or none. When a block fails, it cuts the file back to the
// block's start, and writes the block again to other DataNodes. The client's own recovery
// will not do: it neither tells the NameNode of the new pipeline, nor keeps the bytes to resend.
//
// The file is completed after each block, and opened again. Left to itself, the client
// asks for a block before the NameNode has heard of the earlier ones, and
// cannot recover from the NotReplicatedYetException that a busy one throws.
type writer struct {
	cluster    *cluster
	name, path string
	id         uint64
	file       *gohdfs.FileWriter // nil between blocks
	start      int64              // of the current block
	filled     int64              // of its bytes
	spool      spool
	failures   int // of this block
	closed     bool
	err        error
}

const (
	// maxFailures of one block leave a try without each member of a pipeline, and some to spare.
	maxFailures = 8
	// failurePause is multiplied by the earlier failures, so that all the tries outlast a DataNode's restart.
	failurePause = 500 * time.Millisecond
)

var errReplaced = errors.New("another program has replaced or changed the file")

func (w *writer) Write(p []byte) (int, error) {
	if w.closed && w.err == nil {
		return 0, explain("write", w.name, fs.ErrClosed)
	}
	written, blockSize := 0, w.cluster.defaults.BlockSize
	for written < len(p) && w.err == nil {
		if w.filled == blockSize {
			w.nextBlock()
			continue
		}
		piece := p[written:][:min(int64(len(p)-written), blockSize-w.filled)]
		w.spool.add(piece)
		w.filled += int64(len(piece))
		if w.mend(w.send(piece)); w.err == nil {
			written += len(piece)
		}
	}
	return written, w.err
}

func (w *writer) send(p []byte) (err error) {
	w.cluster.transfer(func() { _, err = w.file.Write(p) })
	return err
}

func (w *writer) nextBlock() {
	if last := w.complete(); w.err == nil {
		w.cluster.lastBlocks.Store(w.id, last)
		w.start, w.filled, w.failures = w.start+w.filled, 0, 0
		w.spool.reset()
		w.mend(w.reopen())
	}
}

// complete waits until the NameNode has heard from the DataNodes, and returns the last block.
func (w *writer) complete() (last message) {
	for w.file != nil {
		last, _ = currentBlock(w.file, false)
		err := retry(w.cluster.timeouts.silence, gohdfs.IsErrReplicating, w.file.Close)
		if err == nil {
			w.file = nil
		}
		w.mend(err)
	}
	return last
}

func (w *writer) reopen() (err error) {
	if _, err := w.size(); err != nil {
		return err
	}
	w.file, err = w.cluster.client.Append(w.path)
	return err
}

// size returns the file's length, if it is still our file.
func (w *writer) size() (int64, error) {
	info, err := w.cluster.client.Stat(w.path)
	if err != nil {
		return 0, err
	}
	if status(info).GetFileId() != w.id || info.Size() < w.start {
		return 0, errReplaced
	}
	return info.Size(), nil
}

func (w *writer) Close() error {
	w.complete()
	w.spool.close()
	w.cluster.lastBlocks.Delete(w.id)
	w.closed = true
	return w.err
}

// mend answers an error, if there is one, by writing the block so far again. Failing that, it removes the file.
func (w *writer) mend(err error) {
	first := err
	for err != nil {
		pipeline := w.abandon()
		w.failures++
		if w.failures > maxFailures || w.spool.err != nil || isLasting(err) {
			w.fail(first, err)
			return
		}
		if len(pipeline) > 0 {
			w.cluster.blame(pipeline, w.failures)
		} else { // The NameNode may have had no others to offer.
			w.cluster.shunned.forgive()
		}
		time.Sleep(time.Duration(w.failures-1) * failurePause)
		if err = retry(w.cluster.timeouts.outage, isPassing, w.rewind); err == nil {
			_, err = io.Copy(writerFunc(w.send), w.spool.reader())
		}
	}
}

type writerFunc func(p []byte) error

func (send writerFunc) Write(p []byte) (int, error) { return len(p), send(p) }

// abandon ends the connection of the current block, and returns its DataNodes.
func (w *writer) abandon() (pipeline []dataNode) {
	if w.file != nil {
		_, pipeline = currentBlock(w.file, w.cluster.dataNodesByName)
		_ = w.file.Abandon() // If the NameNode keeps the block, rewind cuts it off.
		w.file = nil
	}
	return pipeline
}

// rewind opens the file at the start of the current block, whatever state a failure has left it in.
func (w *writer) rewind() error {
	if _, err := w.size(); err != nil {
		return err
	}
	client := w.cluster.client
	closed, err := client.RecoverLease(w.path)
	if err == nil && !closed {
		time.Sleep(recoveryPause)
		err = errRecovering
	}
	if err != nil {
		return err
	}
	size, err := w.size()
	if err == nil && size > w.start {
		_, err = client.Truncate(w.path, w.start) // At the end of a block, this takes no time.
	}
	if err != nil {
		return err
	}
	return w.reopen()
}

// recoveryPause is longer than the heartbeat on which a DataNode learns that it is to recover a block.
// Asking the NameNode sooner could start the recovery over.
const recoveryPause = 4 * time.Second

var errRecovering = errors.New("the NameNode is still recovering the last block")

func (w *writer) fail(first, last error) {
	if !errors.Is(last, errReplaced) {
		_ = w.cluster.client.Remove(w.path)
	}
	if isLasting(last) {
		w.err = explain("write", w.name, last)
	} else {
		w.err = fmt.Errorf("%w; check the DataNodes with hdfs dfsadmin -report, and run again", explain("write", w.name, first))
	}
	if w.spool.err != nil {
		w.err = fmt.Errorf("%w (TMPDIR could not hold a copy of the block for a second try: %s)", w.err, w.spool.err.Error())
	}
	w.spool.close()
}
