package hdfs

import (
	"fmt"
	"io"
	"math"
	"sort"

	gohdfs "github.com/colinmarc/hdfs/v2"

	"unskew/internal/storage/files"
)

func (c *cluster) open(path string, offset int64) (*gohdfs.FileReader, error) {
	file, err := c.client.Open(path)
	if err != nil {
		return nil, err
	}
	if err := refuseErasureCoding(file.Stat(), "copy the file to a replicated directory with hdfs dfs -cp, or pipe it in with hdfs dfs -cat"); err != nil {
		return nil, err
	}
	if err := fetchBlocks(file); err != nil {
		return nil, err
	}
	if _, err := file.Seek(offset, io.SeekStart); err != nil { // Only an offset past the end fails.
		return nil, fmt.Errorf("%w; run again when nothing is changing it", files.ErrCutShort)
	}
	return file, nil
}

// fetchBlocks gets the locations of all a file's blocks, so that Read needs no
// NameNode. If the file is still being written, the client also asks a DataNode
// for the length of the last block.
func fetchBlocks(file *gohdfs.FileReader) error {
	// The client asks only for the blocks within the length that the NameNode
	// gave, which may end where the open block starts.
	listed := status(file.Stat())
	defer func(length *uint64) { listed.Length = length }(listed.Length)
	listed.Length = new(uint64(maxFileSize))
	_, err := file.Read(nil)
	return err
}

const maxFileSize = 1 << 60

// flushedSize returns how many bytes of a file can be read now.
func (c *cluster) flushedSize(path string) (int64, error) {
	file, err := c.client.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	listed := file.Stat().Size()
	if status(file.Stat()).GetEcPolicy() != nil { // open refuses it
		return listed, nil
	}
	if err := fetchBlocks(file); err != nil {
		return 0, err
	}
	// The client tells the true size only by refusing to seek past it, which costs no request.
	unlisted := sort.Search(math.MaxInt/2, func(n int) bool {
		_, err := file.Seek(listed+int64(n)+1, io.SeekStart)
		return err != nil
	})
	return listed + int64(unlisted), nil
}

// A reader streams from the DataNodes straight into its caller's buffer. The client verifies
// checksums, and moves to another replica when one fails. When all have, the reader asks the
// NameNode again, as the block may have moved, or its access token expired.
type reader struct {
	cluster     *cluster
	name, path  string
	offset, end int64
	file        *gohdfs.FileReader
}

// open replaces r.file, and fails if that would be another file.
func (r *reader) open() error {
	file, err := r.cluster.open(r.path, r.offset)
	if err != nil {
		return err
	}
	if r.file != nil {
		if status(file.Stat()).GetFileId() != status(r.file.Stat()).GetFileId() {
			return files.ErrChanged
		}
		r.file.Close()
	}
	endAt(file, uint64(r.end))
	r.file = file
	return nil
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.read(p)
	mayPass := func(err error) bool { return isFailure(err) && !isLasting(err) && r.offset < r.end }
	if mayPass(err) {
		err = retry(r.cluster.timeouts.replica, mayPass, func() (err error) {
			if err = retry(r.cluster.timeouts.outage, isPassing, r.open); err != nil {
				return explain("open", r.name, err)
			}
			n, err = r.read(p)
			return err
		})
	}
	switch {
	case !isFailure(err):
		return n, err
	case isLasting(err):
		return 0, explain("read", r.name, err)
	}
	return 0, fmt.Errorf("%w; check that this machine can reach the DataNodes (see dfs.client.use.datanode.hostname), and the file with hdfs fsck",
		explain("read", r.name, err))
}

// read returns bytes or an error, and never both.
func (r *reader) read(p []byte) (n int, err error) {
	r.cluster.transfer(func() { n, err = r.file.Read(p) })
	r.offset += int64(n)
	if n > 0 {
		return n, nil
	}
	return 0, err
}

func isFailure(err error) bool { return err != nil && err != io.EOF } //nolint:errorlint // Only the bare value means the end.

func (r *reader) Close() error { return explain("close", r.name, r.file.Close()) }
