package hdfs

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"
)

// A scriptedConn gives fixed answers, and keeps what it is sent.
type scriptedConn struct {
	net.Conn
	answers io.Reader
	sent    bytes.Buffer
}

func (c *scriptedConn) Read(p []byte) (int, error)  { return c.answers.Read(p) }
func (c *scriptedConn) Write(p []byte) (int, error) { return c.sent.Write(p) }

func TestTokenHandshakeIsMended(t *testing.T) {
	packet := func(state string) string { return "\x00\x00\x00\x0a\x02\x10\x00\x06\x10" + state + "\x1a\x02ok" }
	negotiate, challenge, success := packet("\x01"), packet("\x03"), packet("\x00")
	for answers, wantSent := range map[string]string{
		negotiate + success:             "header negotiate initiate call ",
		negotiate + challenge + success: "header negotiate initiate response call ",
	} {
		nameNode := &scriptedConn{answers: strings.NewReader(answers + negotiate)}
		conn := &tokenConn{Conn: nameNode}
		for _, step := range [][2]string{{"header ", ""}, {"negotiate ", negotiate}, {"initiate ", challenge}, {"response ", success}, {"call ", negotiate}} {
			_, err := io.WriteString(conn, step[0])
			must(t, err)
			got := make([]byte, len(step[1]))
			if _, err := io.ReadFull(conn, got); err != nil || string(got) != step[1] {
				t.Fatalf("after %s: got %q, %v; want %q", step[0], got, err, step[1])
			}
		}
		if got := nameNode.sent.String(); got != wantSent {
			t.Errorf("the NameNode got %q, want %q", got, wantSent)
		}
	}
}
