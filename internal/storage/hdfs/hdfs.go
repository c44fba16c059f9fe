// Package hdfs serves hdfs:// names to package files, with no JVM.
//
// A name's host is a NameNode (port 8020 unless given), an HA name service
// from the Hadoop configuration, or empty for that configuration's default.
// Nothing is read or dialled until a name is used.
package hdfs

import (
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"sync"
	"syscall"

	gohdfs "github.com/colinmarc/hdfs/v2"

	"unskew/internal/storage/files"
)

// New returns the file system for hdfs:// names.
func New() files.FileSystem { return newFileSystem(loadConfig, defaultTimeouts) }

// Register makes package files understand hdfs:// names. It is for package main,
// since it also gives the process's default HTTP transport a time-out.
func Register() {
	// The client reaches an encryption zone's KMS through the default transport.
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		transport.ResponseHeaderTimeout = defaultTimeouts.silence
	}
	files.Register("hdfs", New())
}

type fileSystem struct {
	config   func() (config, error)
	timeouts timeouts

	mu       sync.Mutex
	clusters map[string]func() (*cluster, error) // by host; a failure is kept too
}

func newFileSystem(load func() (config, error), t timeouts) *fileSystem {
	return &fileSystem{config: sync.OnceValues(load), timeouts: t, clusters: map[string]func() (*cluster, error){}}
}

// locate returns the cluster that holds a name, and the path there.
func (f *fileSystem) locate(name string) (*cluster, string, error) {
	uri := files.Parse(name)
	connection, err := f.connection(uri.Host)
	if err != nil {
		return nil, "", err
	}
	c, err := connection()
	return c, path.Clean(uri.Path), err
}

// connection returns the function that connects to a URI's host once.
func (f *fileSystem) connection(uriHost string) (func() (*cluster, error), error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if known := f.clusters[uriHost]; known != nil {
		return known, nil
	}
	conf, err := f.config()
	if err != nil {
		return nil, err
	}
	host, addresses, err := conf.resolve(uriHost)
	if err != nil {
		return nil, err
	}
	if f.clusters[host] == nil {
		f.clusters[host] = sync.OnceValues(func() (*cluster, error) { return connect(conf, host, addresses, f.timeouts) })
	}
	f.clusters[uriHost] = f.clusters[host]
	return f.clusters[host], nil
}

// do runs an operation on a name, again while the NameNode asks for that, and words its error.
func (f *fileSystem) do(op, name string, run func(c *cluster, path string) error) error {
	c, path, err := f.locate(name)
	if err == nil {
		err = retry(f.timeouts.outage, isPassing, func() error { return run(c, path) })
	}
	return explain(op, name, err)
}

// query is do for an operation that may ask a DataNode for the length of a block.
func (f *fileSystem) query(op, name string, run func(c *cluster, path string) error) error {
	return f.do(op, name, func(c *cluster, path string) error {
		return retry(f.timeouts.replica, isDataNodeLost, func() error { return run(c, path) })
	})
}

func (f *fileSystem) Stat(name string) (entry files.Entry, err error) {
	err = f.do("stat", name, func(c *cluster, path string) error {
		info, err := c.client.Stat(path)
		if err == nil {
			entry = c.entry(path, info)
		}
		return err
	})
	return entry, err
}

func (f *fileSystem) ReadDir(name string) (entries []files.Entry, err error) {
	err = f.do("list", name, func(c *cluster, path string) error {
		dir, err := c.client.Open(path)
		if err != nil {
			return err
		}
		defer dir.Close()
		if !dir.Stat().IsDir() {
			return syscall.ENOTDIR
		}
		infos, err := dir.Readdir(0)
		for _, info := range infos {
			entries = append(entries, c.entry(files.Join(path, info.Name()), info))
		}
		return err
	})
	return entries, err
}

func (c *cluster) entry(path string, info fs.FileInfo) files.Entry {
	return files.Entry{IsDir: info.IsDir(), File: files.File{
		Path:        files.URI{Scheme: "hdfs", Host: c.host, Path: path}.String(),
		Size:        info.Size(),
		BlockSize:   int64(status(info).GetBlocksize()),
		Replication: int(status(info).GetBlockReplication()),
		Foreign:     status(info).GetEcPolicy() != nil,
		Identity:    files.Identity{Device: c.device(path), Inode: status(info).GetFileId()},
	}}
}

var snapshotPath = regexp.MustCompile(`^.*/\.snapshot/[^/]+`)

// device tells apart the places in which a file ID is unique: a cluster, and each of its snapshots.
func (c *cluster) device(path string) uint64 {
	hash := fnv.New64()
	hash.Write([]byte(c.host + snapshotPath.FindString(path)))
	return hash.Sum64()
}

// FlushedSize goes by the DataNodes for a file that is still being written, as
// "hadoop fs -cat" does. The NameNode's length for it is stale.
func (f *fileSystem) FlushedSize(name string) (size int64, err error) {
	err = f.query("open", name, func(c *cluster, path string) error {
		size, err = c.flushedSize(path)
		return err
	})
	return size, err
}

func status(info fs.FileInfo) *gohdfs.FileStatus { return info.Sys().(*gohdfs.FileStatus) }

func (f *fileSystem) Open(name string, offset int64) (io.ReadCloser, error) {
	return f.OpenRange(name, offset, maxFileSize)
}

// OpenRange makes fileSystem a files.RangeOpener.
func (f *fileSystem) OpenRange(name string, offset, end int64) (io.ReadCloser, error) {
	r := &reader{name: name, offset: offset, end: end}
	err := f.query("open", name, func(c *cluster, path string) error {
		r.cluster, r.path = c, path
		return r.open()
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (f *fileSystem) Create(name string) (io.WriteCloser, error) {
	var w *writer
	err := f.do("create", name, func(c *cluster, path string) (err error) {
		w, err = c.create(name, path)
		return err
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (f *fileSystem) Mkdir(name string) error {
	return f.do("mkdir", name, func(c *cluster, path string) error { return c.client.Mkdir(path, 0o777&^c.umask) })
}

func (f *fileSystem) MkdirAll(name string) error {
	return f.do("mkdir", name, func(c *cluster, path string) error { return c.client.MkdirAll(path, 0o777&^c.umask) })
}

func (f *fileSystem) MkdirPrivate(name string) error {
	return f.do("mkdir", name, func(c *cluster, path string) error { return c.client.Mkdir(path, 0o700) })
}

func (f *fileSystem) Remove(name string) error {
	return f.do("remove", name, func(c *cluster, path string) error { return c.client.Remove(path) })
}

// RemoveAll bypasses the trash.
func (f *fileSystem) RemoveAll(name string) error {
	return f.do("remove", name, func(c *cluster, path string) error { return c.client.RemoveAll(path) })
}

// Rename would overwrite, so files.Rename checks the new name first.
func (f *fileSystem) Rename(from, to string) error {
	return f.do("rename", from, func(c *cluster, path string) error {
		target, newPath, err := f.locate(to)
		if err != nil {
			return err
		}
		if target != c {
			return errors.New(to + " is on another cluster")
		}
		return c.client.Rename(path, newPath)
	})
}
