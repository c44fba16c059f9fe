package hdfs

import (
	"context"
	"io/fs"
	"net"
	"sync"
	"sync/atomic"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"
)

// The client has no time-outs of its own.
type timeouts struct {
	contact  time.Duration // for a dial, and for a NameNode's first answer
	silence  time.Duration // for any later answer; an idle write is acknowledged every 30 s
	failover time.Duration // for a NameNode to take over; the client shuns a failed one for 5 s
}

var defaultTimeouts = timeouts{contact: 4 * time.Second, silence: time.Minute, failover: 12 * time.Second}

// A cluster is a connection to one name service, shared until the process ends.
type cluster struct {
	host     string
	client   *gohdfs.Client
	defaults gohdfs.ServerDefaults
	umask    fs.FileMode
	timeouts timeouts

	firstTransfer sync.Once
}

func connect(conf config, host string, addresses []string, t timeouts) (*cluster, error) {
	options := gohdfs.ClientOptionsFromConf(conf.forClient())
	nameNodes, dataNodes := newDialer(t.contact, t.contact), newDialer(t.contact, t.silence)
	options.Addresses, options.NamenodeDialFunc, options.DatanodeDialFunc = addresses, nameNodes.dial, dataNodes.dial
	if err := logIn(&options, conf, host); err != nil {
		return nil, err
	}

	c := &cluster{host: host, umask: conf.umask(), timeouts: t}
	client, err := gohdfs.NewClient(options)
	if err != nil {
		return nil, explainContact(addresses, err)
	}
	c.client = client
	// This first call also fills a cache that has no lock. A NameNode that
	// hangs fails the call, and only the next one moves on to another.
	for range addresses {
		c.defaults, err = client.ServerDefaults()
		if err == nil {
			nameNodes.patience.Store(int64(t.silence))
			return c, nil
		}
	}
	client.Close()
	return nil, explainContact(addresses, err)
}

// transfer runs an exchange with a DataNode. The first runs alone, because it
// fetches the key for wire encryption into another cache with no lock.
func (c *cluster) transfer(exchange func()) {
	done := false
	c.firstTransfer.Do(func() { exchange(); done = true })
	if !done {
		exchange()
	}
}

// A dialer makes connections that fail when their peer falls silent. The
// client's own deadlines are absolute, and leave out the DataNode handshake.
type dialer struct {
	net.Dialer
	patience atomic.Int64 // a time.Duration
}

func newDialer(contact, patience time.Duration) *dialer {
	d := &dialer{Dialer: net.Dialer{Timeout: contact}}
	d.patience.Store(int64(patience))
	return d
}

func (d *dialer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := d.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return watchedConn{conn, d}, nil
}

func (d *dialer) deadline() time.Time { return time.Now().Add(time.Duration(d.patience.Load())) }

type watchedConn struct {
	net.Conn
	dialer *dialer
}

func (c watchedConn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(c.dialer.deadline()) // On a closed connection, Read fails too.
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(c.dialer.deadline())
	return c.Conn.Write(p)
}

// retry repeats op, with growing pauses, while its error is a passing one and time is left.
func retry(limit time.Duration, passing func(error) bool, op func() error) error {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		if err := op(); err == nil || !passing(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
