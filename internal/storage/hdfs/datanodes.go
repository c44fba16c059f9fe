package hdfs

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"os"
	"slices"
	"sync"
	"time"
)

// A dataNode is one member of a block's pipeline.
type dataNode struct {
	address string
	info    message // as the NameNode described it
}

// shunned are the DataNodes that new blocks must avoid. A NameNode offers a
// stopped one for ten more minutes, unless the request for a block excludes it.
type shunned struct {
	mu      sync.Mutex
	dead    map[string]time.Time // by dataNode.info, since when
	suspect message              // one that answers, but may have failed a write
}

// shunTime is Hadoop's dfs.client.write.exclude.nodes.cache.expiry.interval.millis.
const shunTime = 10 * time.Minute

// exclude adds them to an AddBlockRequestProto.
func (s *shunned) exclude(request message) message {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.dead, func(_ string, since time.Time) bool { return time.Since(since) > shunTime })
	for info := range s.dead {
		request = request.withBytes(addBlockExcluded, []byte(info))
	}
	if s.suspect != nil {
		request = request.withBytes(addBlockExcluded, s.suspect)
	}
	return request
}

// set adds to the dead, and replaces the suspect.
func (s *shunned) set(dead []dataNode, suspect message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dead == nil {
		s.dead = map[string]time.Time{}
	}
	for _, node := range dead {
		s.dead[string(node.info)] = time.Now()
	}
	s.suspect = suspect
}

func (s *shunned) forgive() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dead, s.suspect = nil, nil
}

// blame shuns the members of a failed pipeline that do not answer. The client does not tell
// which one failed. So if all answer, each further failure of the block suspects the next.
func (c *cluster) blame(pipeline []dataNode, failures int) {
	dead := slices.DeleteFunc(slices.Clone(pipeline), c.answers)
	var suspect message
	if len(dead) == 0 && failures > 1 {
		suspect = pipeline[failures%len(pipeline)].info
	}
	c.shunned.set(dead, suspect)
}

// answers tells a running DataNode, which hangs up when we do, from one that is gone or frozen.
func (c *cluster) answers(node dataNode) bool {
	dialer := net.Dialer{Timeout: c.timeouts.contact}
	conn, err := dialer.DialContext(context.Background(), "tcp", node.address)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(c.timeouts.contact))
	_ = conn.(*net.TCPConn).CloseWrite()
	_, err = io.Copy(io.Discard, conn)
	return !errors.Is(err, os.ErrDeadlineExceeded)
}
