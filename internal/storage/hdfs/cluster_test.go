package hdfs

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"unskew/internal/hadoop/conf"
)

var hasty = timeouts{contact: 200 * time.Millisecond, silence: 5 * time.Second}

func configOf(values map[string]string) config { return config{conf.New(values)} }

func fixed(conf config) func() (config, error) { return func() (config, error) { return conf, nil } }

// silentServer listens, and never answers.
func silentServer(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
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
