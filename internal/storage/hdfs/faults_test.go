//go:build hadoop

package hdfs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"
	"golang.org/x/sync/errgroup"

	"unskew/internal/hadoop/hadooptest"
	"unskew/internal/storage/files"
)

// A relay stands before the real NameNode, so that its faults hit no other test.
type relay struct {
	net.Listener
	paused  sync.RWMutex
	down    atomic.Bool
	standby atomic.Bool
	toLose  sync.Map // methods whose next answer it drops
}

func newRelay(t *testing.T, nameNode string) *relay {
	r := &relay{Listener: silentServer(t)}
	go func() {
		for conn, err := r.Accept(); err == nil; conn, err = r.Accept() {
			go r.serve(conn, nameNode)
		}
	}()
	return r
}

func (r *relay) serve(client net.Conn, nameNode string) {
	defer client.Close()
	server, err := net.Dial("tcp", nameNode)
	if err != nil {
		return
	}
	defer server.Close()
	_, _ = io.CopyN(server, client, int64(len(saslGreeting)))
	greeting, _ := readPacket(client)
	_, _ = server.Write(greeting)
	for {
		call, err := readPacket(client)
		if err != nil || r.down.Load() {
			return
		}
		id, method := call.message(0).number(requestCallID)/2, string(call.message(1).bytes(methodName))
		r.paused.RLock()
		answer := newPacket(message{}.withNumber(1, id).withNumber(answerStatus, 1).withBytes(answerException, []byte("org.apache.hadoop.ipc.StandbyException")))
		if !r.standby.Load() {
			answer, err = exchange(server, call)
		}
		r.paused.RUnlock()
		if _, loses := r.toLose.LoadAndDelete(method); loses {
			return
		}
		if _, writeErr := client.Write(answer); err != nil || writeErr != nil {
			return
		}
	}
}

// behind returns a directory's name on a name service of relays, and a file system that knows it.
func behind(t *testing.T, dir string, limits timeouts, relays ...*relay) (string, *fileSystem) {
	t.Helper()
	settings := map[string]string{"dfs.nameservices": "ns", "dfs.ha.namenodes.ns": "0,1"[:2*len(relays)-1]}
	for i, r := range relays {
		settings[fmt.Sprint("dfs.namenode.rpc-address.ns.", i)] = r.Addr().String()
	}
	return "hdfs://ns" + files.Parse(dir).Path, newFileSystem(fixed(configOf(settings)), limits)
}

func wantContent(t *testing.T, name string, want []byte) {
	t.Helper()
	entry, err := files.Stat(name)
	must(t, err)
	if got, err := get(entry.File, 0); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s: got %d bytes, want %d; %v", name, len(got), len(want), err)
	}
}

func TestPausedNameNodeIsAwaited(t *testing.T) {
	dir, c := scratch(t)
	r := newRelay(t, c.host)
	name, fsys := behind(t, dir, timeouts{contact: 200 * time.Millisecond, silence: 500 * time.Millisecond, outage: time.Minute}, r)
	for _, child := range []string{"/at first contact", "/later"} {
		r.paused.Lock()
		time.AfterFunc(time.Second, r.paused.Unlock)
		must(t, fsys.Mkdir(name+child))
	}
	wantNames(t, dir, "at first contact", "later")
}

func TestFailoverIsAwaited(t *testing.T) {
	dir, c := scratch(t)
	first, second := newRelay(t, c.host), newRelay(t, c.host)
	second.standby.Store(true)
	name, fsys := behind(t, dir, defaultTimeouts, first, second)
	w, err := fsys.Create(name + "/a")
	must(t, err)
	first.down.Store(true)
	time.AfterFunc(1500*time.Millisecond, func() { second.standby.Store(false) })
	_, err = w.Write([]byte("text"))
	must(t, errors.Join(err, w.Close()))
	wantContent(t, dir+"/a", []byte("text"))
}

func TestNameNodeIsGivenUpInTheEnd(t *testing.T) {
	dir, c := scratch(t)
	r := newRelay(t, c.host)
	name, fsys := behind(t, dir, timeouts{contact: time.Minute, silence: time.Minute, outage: time.Second / 2}, r)
	w, err := fsys.Create(name + "/a")
	must(t, err)
	r.down.Store(true)
	_, err = w.Write([]byte("text"))
	if err == nil || !strings.Contains(err.Error(), "no NameNode has answered for 500ms") || errors.Is(err, io.EOF) || w.Close() == nil {
		t.Errorf("got %v", err)
	}
}

// The NameNode has done each call whose answer is lost, and must not do it again.
func TestLostAnswersChangeNothingTwice(t *testing.T) {
	dir, c := scratch(t)
	r := newRelay(t, c.host)
	name, fsys := behind(t, dir, defaultTimeouts, r)
	lossy, _, err := fsys.locate(name)
	must(t, err)
	lossy.defaults.BlockSize = smallBlock
	lose := func(methods ...string) {
		for _, method := range methods {
			r.toLose.Store(method, true)
		}
	}

	data := noise(smallBlock + 5)
	lose("create", "append", "rename2", "delete")
	must(t, fsys.Mkdir(name+"/d"))
	w, err := fsys.Create(name + "/d/a")
	must(t, err)
	_, err = w.Write(data[:smallBlock])
	must(t, err)
	lose("complete", "addBlock")
	_, err = w.Write(data[smallBlock:])
	must(t, errors.Join(err, w.Close(), fsys.Rename(name+"/d/a", name+"/b"), fsys.Remove(name+"/d")))
	wantNames(t, dir, "b")
	wantContent(t, dir+"/b", data)
	if failures := w.(*writer).failures; failures > 0 {
		t.Errorf("the last block failed %d times", failures)
	}
	for method := range r.toLose.Range {
		t.Errorf("no answer to %s was lost", method)
	}
}

// A block that the NameNode keeps, though the writer has given it up, is cut off.
func TestRewindAfterAWholeBlock(t *testing.T) {
	dir, _ := scratch(t)
	data := noise(2*smallBlock + 5)
	created, err := files.Create(dir + "/a")
	must(t, err)
	w := created.(*writer)
	_, err = w.Write(data[:smallBlock+5])
	must(t, errors.Join(err, retry(time.Minute, gohdfs.IsErrReplicating, w.file.Close)))
	w.mend(errors.New("no answer came"))
	_, err = w.Write(data[smallBlock+5:])
	must(t, errors.Join(err, w.Close()))
	wantContent(t, dir+"/a", data)
}

// A cutConn breaks after some bytes in either direction.
type cutConn struct {
	net.Conn
	left atomic.Int64
}

func (c *cutConn) pass(p []byte, move func([]byte) (int, error)) (int, error) {
	n, err := move(p)
	if c.left.Add(-int64(n)) < 0 {
		c.Close()
	}
	return n, err
}

func (c *cutConn) Read(p []byte) (int, error)  { return c.pass(p, c.Conn.Read) }
func (c *cutConn) Write(p []byte) (int, error) { return c.pass(p, c.Conn.Write) }

// cutConnections gives each connection to a DataNode that many bytes.
func cutConnections(c *cluster, after func() int64) {
	dial := private(reflect.ValueOf(c.client), "options").FieldByName("DatanodeDialFunc").Addr().Interface().(*dialFunc)
	whole := *dial
	*dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := whole(ctx, network, address)
		if err != nil {
			return nil, err
		}
		cut := &cutConn{Conn: conn}
		cut.left.Store(after())
		return cut, nil
	}
}

func TestBrokenTransfersLoseNothing(t *testing.T) {
	dir, c := scratch(t)
	c.defaults.BlockSize = 2 * spoolHead
	rng, dials := rand.New(rand.NewPCG(1, 2)), 0
	cutConnections(c, func() int64 {
		if dials++; dials%2 == 0 {
			return maxFileSize
		}
		return []int64{0, rng.Int64N(spoolHead), spoolHead + rng.Int64N(spoolHead), c.defaults.BlockSize}[dials/2%4]
	})
	data := noise(9*int(c.defaults.BlockSize) + 777)
	w, err := files.Create(dir + "/a")
	must(t, err)
	for rest := data; len(rest) > 0; {
		n, err := w.Write(rest[:min(len(rest), rng.IntN(spoolHead))])
		must(t, err)
		rest = rest[n:]
	}
	must(t, w.Close())
	if dials < 18 {
		t.Errorf("only %d connections were made", dials)
	}
	wantContent(t, dir+"/a", data)
}

func TestReaderAsksAgainWhenEveryReplicaFails(t *testing.T) {
	dir, c := scratch(t)
	data := noise(smallBlock)
	must(t, put(dir+"/a", data))
	c.timeouts.replica = time.Second
	refusals := 0
	cutConnections(c, func() int64 {
		if refusals++; refusals%8 > 0 {
			return 0
		}
		return smallBlock / 3
	})
	wantContent(t, dir+"/a", data)

	entry, err := files.Stat(dir + "/a")
	must(t, err)
	cutConnections(c, func() int64 { return 0 })
	if _, err := get(entry.File, 0); err == nil || !strings.Contains(err.Error(), "hdfs fsck") {
		t.Errorf("got %v", err)
	}
}

func TestBlockWithNoSpool(t *testing.T) {
	dir, c := scratch(t)
	c.defaults.BlockSize = 4 * spoolHead
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "none"))
	must(t, put(dir+"/whole", noise(3*spoolHead)))
	cutConnections(c, func() int64 { return 2 * spoolHead })
	if err := put(dir+"/cut", noise(3*spoolHead)); err == nil || !strings.Contains(err.Error(), "TMPDIR could not hold") {
		t.Errorf("got %v", err)
	}
	wantNames(t, dir, "whole")
}

func signalDaemon(t *testing.T, name string, signal syscall.Signal) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(os.Getenv("UNSKEW_CLUSTER_DIR"), name+".pid"))
	must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	must(t, syscall.Kill(pid, signal))
}

// Files are read and written while one DataNode freezes, and then while another is killed.
// Those with one replica may be sent to the lost node, and those with three always are.
func TestThreeNodesLoseADataNode(t *testing.T) {
	if os.Getenv("UNSKEW_CLUSTER_NODES") != "3" {
		t.Skip("SKIPPED: this test needs UNSKEW_CLUSTER_NODES=3")
	}
	dir, _ := scratch(t)
	data := noise(3*smallBlock + 5)
	t.Cleanup(func() {
		signalDaemon(t, "datanode3", syscall.SIGCONT)
		if out, err := exec.Command("../../../scripts/cluster.sh", "up").CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	})
	connected := func(replicas int, silence time.Duration) *fileSystem {
		limits := defaultTimeouts
		limits.contact, limits.silence = silence/2, silence
		fsys := newFileSystem(loadConfig, limits)
		c, _, err := fsys.locate(dir)
		must(t, err)
		c.defaults.BlockSize, c.defaults.Replication = smallBlock, replicas
		return fsys
	}
	copyDuring := func(name string, silence time.Duration, fault func()) {
		three := connected(3, silence)
		source, err := three.Create(dir + "/source")
		must(t, err)
		_, err = source.Write(data)
		must(t, errors.Join(err, source.Close()))

		var group errgroup.Group
		struck := make(chan struct{})
		for i, fsys := range slices.Repeat([]*fileSystem{three, connected(1, silence)}, 4) {
			r, err := fsys.Open(dir+"/source", 0)
			must(t, err)
			w, err := fsys.Create(fmt.Sprint(dir, "/", name, i))
			must(t, err)
			_, err = io.CopyN(w, r, int64(i/2)*smallBlock/4) // No block is complete, so none is lost with its only node.
			must(t, err)
			group.Go(func() error {
				<-struck
				_, err := io.Copy(w, r)
				return errors.Join(err, w.Close(), r.Close())
			})
		}
		fault()
		close(struck)
		must(t, errors.Join(group.Wait(), files.RemoveAll(dir+"/source")))
	}

	copyDuring("frozen", 4*time.Second, func() { signalDaemon(t, "datanode3", syscall.SIGSTOP) })
	signalDaemon(t, "datanode3", syscall.SIGCONT)
	for i := range 8 {
		wantContent(t, fmt.Sprint(dir, "/frozen", i), data)
	}
	copyDuring("killed", time.Minute, func() { signalDaemon(t, "datanode2", syscall.SIGKILL) })
	if got := hadooptest.FS(t, "-cat", dir+"/killed*"); got != strings.Repeat(string(data), 8) {
		t.Errorf("Hadoop reads %d bytes, want %d", len(got), 8*len(data))
	}
}
