package hdfs

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"

	gohdfs "github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/encoding/protowire"
)

// useToken logs in with a task's delegation token for host. Tokens name a
// NameNode by its IP address, so the only one in the file is taken whatever it names.
func useToken(options *gohdfs.ClientOptions, file, host string) error {
	held, err := gohdfs.LoadCredentialsFile(file)
	if err != nil {
		return fmt.Errorf("cannot read HADOOP_TOKEN_FILE_LOCATION: %s", err.Error())
	}
	tokens := slices.DeleteFunc(slices.Collect(maps.Values(held.Tokens)), func(t *gohdfs.Token) bool {
		return t.Kind != gohdfs.HDFSDelegationTokenKind
	})
	i := slices.IndexFunc(tokens, func(t *gohdfs.Token) bool {
		return len(tokens) == 1 || strings.TrimPrefix(t.Service, "ha-hdfs:") == host || t.Service == byIP(host)
	})
	if i < 0 {
		return fmt.Errorf("%s holds no delegation token for %s; add hdfs://%[2]s to the job's mapreduce.job.hdfs-servers", file, host)
	}
	dial := options.NamenodeDialFunc
	options.Token = tokens[i]
	options.NamenodeDialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &tokenConn{Conn: conn}, nil
	}
	return nil
}

func byIP(host string) string {
	address, err := net.ResolveTCPAddr("tcp", host)
	if err != nil {
		return host
	}
	return address.String()
}

// A tokenConn mends the token handshake of client 2.9.0, which fails against
// any real NameNode. The NameNode answers INITIATE with a SUCCESS that carries
// its proof of the secret. The client wants that proof in a CHALLENGE, sends an
// empty RESPONSE, and only then takes SUCCESS. So it is given the one answer
// twice, first relabelled, and its RESPONSE is dropped. It still checks the proof.
type tokenConn struct {
	net.Conn
	writes   int
	answered bool
	pending  bytes.Buffer
}

// The client writes the connection's header, then each message at once.
const (
	initiateWrite = 3
	responseWrite = 4
)

func (c *tokenConn) Write(p []byte) (int, error) {
	c.writes++
	if c.writes == responseWrite && c.pending.Len() > 0 {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func (c *tokenConn) Read(p []byte) (int, error) {
	if c.writes == initiateWrite && !c.answered {
		c.answered = true
		answer, err := readPacket(c.Conn)
		if err != nil {
			return 0, err
		}
		c.pending.Write(asChallenge(answer))
		c.pending.Write(answer)
	}
	if c.pending.Len() > 0 {
		return c.pending.Read(p)
	}
	return c.Conn.Read(p)
}

// readPacket returns one RPC answer, with its length in front.
func readPacket(r io.Reader) ([]byte, error) {
	packet := make([]byte, 4)
	if _, err := io.ReadFull(r, packet); err != nil {
		return nil, err
	}
	length := binary.BigEndian.Uint32(packet)
	if length > 1<<20 {
		return nil, errors.New("the answer is not a NameNode's")
	}
	packet = append(packet, make([]byte, length)...)
	_, err := io.ReadFull(r, packet[4:])
	return packet, err
}

// asChallenge returns a SUCCESS packet with the state CHALLENGE, and nil for any other.
func asChallenge(packet []byte) []byte {
	const success, challenge = "\x10\x00", "\x10\x03" // field 2 of RpcSaslProto
	packet = bytes.Clone(packet)
	_, headerSize := protowire.ConsumeBytes(packet[4:])
	message, _ := protowire.ConsumeBytes(packet[4+max(headerSize, 0):])
	if !bytes.HasPrefix(message, []byte(success)) {
		return nil
	}
	copy(message, challenge)
	return packet
}
