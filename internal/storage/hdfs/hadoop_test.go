//go:build hadoop

package hdfs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"
	"golang.org/x/sync/errgroup"

	"unskew/internal/hadoop/hadooptest"
	"unskew/internal/storage/files"
)

const smallBlock = 1 << 20

// scratch returns a new directory's URI, and its cluster, which writes small blocks.
func scratch(t *testing.T) (string, *cluster) {
	t.Helper()
	hadooptest.NeedHDFS(t)
	fsys := newFileSystem(loadConfig, defaultTimeouts)
	files.Register("hdfs", fsys)
	dir := fmt.Sprintf("hdfs:///tmp/unskew-test-%x", rand.Uint64())
	must(t, files.MkdirAll(dir))
	t.Cleanup(func() { must(t, files.RemoveAll(dir)) })
	c, _, err := fsys.locate(dir)
	must(t, err)
	c.defaults.BlockSize = smallBlock
	return dir, c
}

func put(name string, data []byte) error {
	return files.WriteFile(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func get(f files.File, offset int64) ([]byte, error) {
	r, err := f.Open(offset)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func TestRangesInParallel(t *testing.T) {
	dir, c := scratch(t)
	for _, size := range []int{0, 1, 2 * smallBlock, 5*smallBlock + 777} {
		name, data := fmt.Sprint(dir, "/", size), noise(size)
		must(t, put(name, data))
		entry, err := files.Stat(name)
		must(t, err)
		if entry.Size != int64(size) || entry.BlockSize != smallBlock || entry.Replication < 1 || !strings.HasPrefix(entry.Path, "hdfs://"+c.host+"/") {
			t.Errorf("%d bytes are listed as %+v", size, entry)
		}
		var group errgroup.Group
		for _, offset := range []int{0, 1, 511, 512, smallBlock - 1, smallBlock, smallBlock + 1, size - 1, size} {
			offset = max(0, min(offset, size))
			group.Go(func() error {
				if got, err := get(entry.File, int64(offset)); err != nil || !bytes.Equal(got, data[offset:]) {
					return errors.Join(fmt.Errorf("from %d of %d: got %d bytes", offset, size, len(got)), err)
				}
				return nil
			})
		}
		must(t, group.Wait())
	}
}

func TestJavaReadsWhatWeWrite(t *testing.T) {
	dir, _ := scratch(t)
	data := noise(3*smallBlock + 5)
	must(t, put(dir+"/ours", data))
	if got, err := exec.Command("hadoop", "fs", "-cat", dir+"/ours").Output(); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %d bytes of %d, %v", len(got), len(data), err)
	}
}

// So many small files meet ErrReplicating.
func TestOutputOfManyParts(t *testing.T) {
	dir, _ := scratch(t)
	out := dir + "/new/out"
	output, err := files.NewOutput(out)
	must(t, err)
	var group errgroup.Group
	group.SetLimit(8)
	for i := range 200 {
		group.Go(func() error {
			w, err := output.Create(fmt.Sprintf("part-%05d", i))
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(w, i)
			return errors.Join(err, w.Close())
		})
	}
	must(t, group.Wait())
	if _, err := files.List([]string{out}); err == nil {
		t.Error("an unfinished output was listed")
	}
	must(t, output.Commit())
	if _, err := files.NewOutput(out); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second output gave %v", err)
	}
	for input, want := range map[string]int{out: 200, dir + "/*/{out,none}/part-000?[0-4]": 50} {
		list, err := files.List([]string{input})
		must(t, err)
		if got, err := get(list[3], 0); len(list) != want || string(got) != "3" {
			t.Errorf("%s: %d files, the fourth holds %q, %v", input, len(list), got, err)
		}
	}
	_, err = files.Stat(out + "/_SUCCESS")
	must(t, err)
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := files.ReadDir(dir)
	must(t, err)
	if !slices.EqualFunc(entries, want, func(e files.Entry, name string) bool { return e.Name() == name }) {
		t.Errorf("%s holds %v, want %q", dir, entries, want)
	}
}

func TestRefusalsLeaveNoTrace(t *testing.T) {
	dir, _ := scratch(t)
	must(t, put(dir+"/a", []byte("first")))
	must(t, put(dir+"/b c%20#", nil))
	_, err := files.Create(dir + "/a")
	for _, err := range []error{err, files.Rename(dir+"/b c%20#", dir+"/a")} {
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("overwriting gave %v", err)
		}
	}
	for _, input := range []string{dir + "/none", dir + "/a/*", dir + "/a/b"} {
		if _, err := files.List([]string{input}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v", input, err)
		}
	}
	output, err := files.NewOutput(dir + "/new/out")
	must(t, err)
	w, err := output.Create("part-00000")
	must(t, err)
	_, err = w.Write(noise(100_000))
	must(t, err)
	output.Abort()
	if w.Close() == nil {
		t.Error("closed a part of an aborted output")
	}
	wantNames(t, dir, "a", "b c%20#")
}

func TestShrunkenFile(t *testing.T) {
	dir, _ := scratch(t)
	must(t, put(dir+"/a", []byte("short")))
	for _, offset := range []int64{0, 5, 7} {
		if _, err := get(files.File{Path: dir + "/a", Size: 10}, offset); !errors.Is(err, files.ErrCutShort) {
			t.Errorf("from %d: got %v", offset, err)
		}
	}
}

func TestErasureCodingIsRefused(t *testing.T) {
	dir, _ := scratch(t)
	if out, err := exec.Command("hdfs", "ec", "-setPolicy", "-path", files.Parse(dir).Path, "-policy", "RS-6-3-1024k").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	hadooptest.FS(t, "-touchz", dir+"/striped")
	list, err := files.List([]string{dir})
	must(t, err)
	_, readErr := get(list[0], 0)
	_, writeErr := files.NewOutput(dir + "/out")
	for _, err := range []error{readErr, writeErr} {
		if err == nil || !strings.Contains(err.Error(), "erasure coding is not supported") {
			t.Errorf("got %v", err)
		}
	}
	wantNames(t, dir, "striped")
}

func TestNameServiceSkipsNameNodesThatDoNotAnswer(t *testing.T) {
	dir, c := scratch(t)
	_, port, _ := strings.Cut(c.host, ":")
	silent, stopped := silentServer(t), silentServer(t)
	stopped.Close()
	conf := configOf(map[string]string{
		"dfs.nameservices":              "ns",
		"dfs.ha.namenodes.ns":           "a,b,c",
		"dfs.namenode.rpc-address.ns.a": silent.Addr().String(),
		"dfs.namenode.rpc-address.ns.b": stopped.Addr().String(),
		"dfs.namenode.rpc-address.ns.c": "localhost:" + port, // It sorts last.
	})
	name := "hdfs://ns" + files.Parse(dir).Path
	if entry, err := newFileSystem(fixed(conf), defaultTimeouts).Stat(name); err != nil || entry.Path != name {
		t.Errorf("got %+v, %v", entry, err)
	}
}

// The NameNode knows an open file's length only as of its last block's start, or its last hsync.
func TestAnUnclosedFileIsReadWhole(t *testing.T) {
	dir, c := scratch(t)
	for _, known := range []int{0, 700, smallBlock} {
		name, data := fmt.Sprint(dir, "/", known), noise(known+5000)
		w, err := c.client.CreateFile(files.Parse(name).Path, 1, smallBlock, 0o644)
		must(t, err)
		defer w.Close()
		if known > 0 {
			_, err = w.Write(data[:known])
			must(t, errors.Join(err, w.Hsync()))
		}
		_, err = w.Write(data[known:])
		must(t, errors.Join(err, w.Sync()))

		if got := hadooptest.FS(t, "-cat", name); got != string(data) {
			t.Fatalf("Hadoop reads %d bytes of %d", len(got), len(data))
		}
		list, err := files.List([]string{name})
		must(t, err)
		if !list[0].Unclosed {
			t.Errorf("%+v is not marked as unclosed", list[0])
		}
		for _, offset := range []int{0, known, known + 1, len(data)} {
			if got, err := get(list[0], int64(offset)); err != nil || !bytes.Equal(got, data[offset:]) {
				t.Errorf("from %d of %d: got %d bytes, %v", offset, len(data), len(got), err)
			}
		}
	}
}

func TestAReplacedFileIsAnError(t *testing.T) {
	dir, c := scratch(t)
	name := dir + "/a"
	must(t, put(name, []byte("first")))
	list, err := files.List([]string{dir})
	must(t, err)

	w, err := c.client.Append(files.Parse(name).Path)
	must(t, err)
	_, err = w.Write([]byte(" and more"))
	must(t, errors.Join(err, retry(time.Minute, gohdfs.IsErrReplicating, w.Close)))
	if got, err := get(list[0], 0); err != nil || string(got) != "first" {
		t.Errorf("a file that grew gave %q, %v", got, err)
	}

	must(t, files.RemoveAll(name))
	must(t, put(name, []byte("other")))
	if got, err := get(list[0], 0); !errors.Is(err, files.ErrChanged) {
		t.Errorf("a replaced file gave %q, %v", got, err)
	}
}

// A snapshot's file has the ID of the live one, but may hold other bytes.
func TestSnapshotsHaveIdentitiesOfTheirOwn(t *testing.T) {
	dir, c := scratch(t)
	path := files.Parse(dir).Path
	must(t, put(dir+"/a", []byte("first")))
	must(t, c.client.AllowSnapshots(path))
	for _, snapshot := range []string{"monday", "tuesday"} {
		_, err := c.client.CreateSnapshot(path, snapshot)
		must(t, err)
		defer func() { must(t, c.client.DeleteSnapshot(path, snapshot)) }()
	}
	seen := map[files.Identity]bool{}
	for _, name := range []string{"/a", "/./a", "/.snapshot/monday/a", "/.snapshot/tuesday/a"} {
		entry, err := files.Stat(dir + name)
		must(t, err)
		seen[entry.Identity] = true
	}
	if len(seen) != 3 {
		t.Errorf("got the identities %v, want three", seen)
	}
}
