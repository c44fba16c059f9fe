package hdfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"

	"unskew/internal/hadoop/conf"
)

var hasty = timeouts{contact: 200 * time.Millisecond, silence: 5 * time.Second, outage: 100 * time.Millisecond}

func configOf(values map[string]string) config { return config{conf.New(values)} }

func fixed(conf config) func() (config, error) { return func() (config, error) { return conf, nil } }

// silentServer listens, and never answers.
func silentServer(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// The fields are read by name, so a new release of the client could break that unseen.
func TestPrivateFieldsOfTheClient(t *testing.T) {
	endAt(new(gohdfs.FileReader), 1)
	if _, pipeline := currentBlock(new(gohdfs.FileWriter), false); pipeline != nil {
		t.Errorf("got %v", pipeline)
	}
}

func TestSpoolGivesBackWhatItGot(t *testing.T) {
	var s spool
	defer s.close()
	for _, size := range []int{0, 5, 3*spoolHead + 1, spoolHead, spoolHead + 7} {
		s.reset()
		data := noise(size)
		for piece := range slices.Chunk(data, 300_001) {
			s.add(piece)
		}
		if got, err := io.ReadAll(s.reader()); err != nil || !bytes.Equal(got, data) {
			t.Errorf("got %d bytes of %d, %v", len(got), size, err)
		}
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestFindActive(t *testing.T) {
	standby, absent := errors.New("StandbyException"), errors.New("dial tcp: i/o timeout")
	silent, refused := errors.New("read tcp: i/o timeout"), errors.New("SASL handshake: no")
	for _, c := range []struct {
		addresses int
		answers   []error // in the order of the tries, of which there must be no more
		want      error
	}{
		{1, []error{absent}, absent},
		{1, []error{standby}, standby},
		{1, []error{silent, nil}, nil},
		{2, []error{refused, absent}, refused},
		{2, []error{standby, absent, nil}, nil},
	} {
		tries := 0
		_, err := findActive(make([]string, c.addresses), defaultTimeouts, func(string, time.Duration) error {
			tries++
			return c.answers[tries-1]
		})
		if !errors.Is(err, c.want) || tries != len(c.answers) {
			t.Errorf("%v: got %v after %d tries", c.answers, err, tries)
		}
	}
}

func TestUnreachableNameNode(t *testing.T) {
	silent, stopped := silentServer(t), silentServer(t)
	stopped.Close()
	for _, address := range []string{silent.Addr().String(), stopped.Addr().String()} {
		_, err := newFileSystem(fixed(config{}), hasty).Stat("hdfs://" + address + "/a")
		if err == nil || !strings.Contains(err.Error(), "cannot reach the NameNode at "+address) {
			t.Errorf("got %v", err)
		}
	}
}

func TestMissingTicketIsNoMissingFile(t *testing.T) {
	isolate(t)
	must(t, os.WriteFile("empty", nil, 0o600))
	t.Setenv("KRB5_CONFIG", "empty")
	for _, cache := range []string{"FILE:none", "empty"} {
		t.Setenv("KRB5CCNAME", cache)
		_, err := newFileSystem(fixed(configOf(map[string]string{"hadoop.security.authentication": "kerberos"})), hasty).Stat("hdfs://" + silentServer(t).Addr().String() + "/a")
		if err == nil || !strings.Contains(err.Error(), "run kinit") || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
}
