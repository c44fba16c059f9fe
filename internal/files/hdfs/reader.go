package hdfs

import (
	"errors"
	"fmt"
	"io"

	gohdfs "github.com/colinmarc/hdfs/v2"

	"unskew/internal/files"
)

func (c *cluster) open(path string, offset int64) (*gohdfs.FileReader, error) {
	file, err := c.client.Open(path)
	if err != nil {
		return nil, err
	}
	if err := refuseErasureCoding(file.Stat(), "copy the file to a replicated directory with hdfs dfs -cp, or pipe it in with hdfs dfs -cat"); err != nil {
		return nil, err
	}
	if offset > file.Stat().Size() {
		return nil, fmt.Errorf("%w; run again when nothing is changing it", files.ErrCutShort)
	}
	// An empty read fetches the block locations, so that Read needs no NameNode.
	if _, err := file.Read(nil); err != nil && (file.Stat().Size() > 0 || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	_, err = file.Seek(offset, io.SeekStart)
	return file, err
}

// A reader streams from the DataNodes straight into its caller's buffer. The
// client verifies checksums, and moves to another replica when one fails.
type reader struct {
	cluster *cluster
	name    string
	file    *gohdfs.FileReader
}

func (r *reader) Read(p []byte) (n int, err error) {
	r.cluster.transfer(func() {
		// A DataNode hangs up on a reader that pauses for long; a second Read dials again.
		if n, err = r.file.Read(p); n == 0 && err != nil {
			n, err = r.file.Read(p)
		}
	})
	if err == nil || err == io.EOF { //nolint:errorlint // Only the bare value means the end.
		return n, err
	}
	return n, fmt.Errorf("%w; check that this machine can reach the DataNodes (see dfs.client.use.datanode.hostname), and the file with hdfs fsck",
		explain("read", r.name, err))
}

func (r *reader) Close() error { return explain("close", r.name, r.file.Close()) }
