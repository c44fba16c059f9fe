package hdfs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A link makes the client's calls outlast a NameNode's pause, restart or failover.
//
// Left to itself, the client gives a call up when its answer is lost, and when each NameNode
// has failed once. But it repeats a call that it could not send, under the same ID, by which
// the NameNodes know not to rename or create twice. So a link reports a lost answer as a failure
// to send. It also lists each NameNode many times, and paces the client's way down that list.
//
// The client dials and calls under one lock, so a link needs none.
type link struct {
	addresses []string
	connect   dialFunc
	limit     time.Duration // of an outage
	amend     func(addBlock message) message

	turn   int       // the index of the address to dial next
	dials  int       // in this outage
	since  time.Time // its start
	cause  error     // of the last failure
	gaveUp time.Time
}

const (
	// clientShuns is how long the client keeps away from an entry of its list that has failed.
	clientShuns = 5 * time.Second
	// roundPause lies between two tries of one NameNode.
	roundPause = time.Second
)

var errTurnedDown = errors.New("it is on standby, or turns the login down")

// list returns the addresses for the client: a round for each pause of the longest outage, and
// spare ones for the entries that it shuns.
func (l *link) list() []string {
	rounds := int(l.limit/roundPause) + (len(l.addresses)+1)*int(clientShuns/roundPause)
	return slices.Repeat(l.addresses, rounds)
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if err := l.checkLimit(); err != nil {
		return nil, err
	}
	// The client starts from the top of its list, and so would keep to a frozen NameNode.
	if address != l.addresses[l.turn] {
		return nil, l.cause
	}
	if l.dials == 0 {
		l.since = time.Now()
	} else if l.dials%len(l.addresses) == 0 {
		time.Sleep(roundPause)
	}
	l.turn, l.dials = (l.turn+1)%len(l.addresses), l.dials+1

	conn, err := l.connect(ctx, network, address)
	if err != nil {
		l.cause = err
		return nil, err
	}
	l.cause = errTurnedDown // unless the connection itself fails
	return &callConn{Conn: conn, link: l}, nil
}

// checkLimit fails once an outage has lasted too long, and goes on failing for a
// moment, so that the caller's cleaning up does not wait all over again.
func (l *link) checkLimit() error {
	if l.dials > len(l.addresses) && time.Since(l.since) > l.limit {
		l.dials, l.gaveUp = 0, time.Now()
	}
	if time.Since(l.gaveUp) < clientShuns {
		return fmt.Errorf("%s for %v (%s); check that HDFS is running, and a ticket with klist", noAnswer, l.limit, l.cause.Error())
	}
	return nil
}

const noAnswer = "no NameNode has answered"

// A callConn finishes the Write of a call only when it holds the answer.
type callConn struct {
	net.Conn
	link     *link
	answer   bytes.Reader
	answered bool
}

// Write relies on the client to write each packet at once.
func (c *callConn) Write(p []byte) (int, error) {
	call := packet(p)
	if protowire.DecodeZigZag(call.message(0).number(requestCallID)) <= 0 { // It is part of the handshake.
		return c.Conn.Write(p)
	}
	if c.answered { // The client hangs up on a standby, so this NameNode is active.
		c.link.dials = 0
	}
	if string(call.message(1).bytes(methodName)) == "addBlock" {
		call = newPacket(call.message(0), call.message(1), c.link.amend(slices.Clone(call.message(2))))
	}
	answer, err := exchange(c.Conn, call)
	if err != nil {
		c.link.cause = err
		return 0, err
	}
	c.answer.Reset(answer)
	c.answered = true
	return len(p), nil
}

func (c *callConn) Read(p []byte) (int, error) {
	if c.answer.Len() > 0 {
		return c.answer.Read(p)
	}
	return c.Conn.Read(p)
}

func exchange(conn net.Conn, request packet) (packet, error) {
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	return readPacket(conn)
}
