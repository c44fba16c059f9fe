package hdfs

import (
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// A packet of Hadoop's RPC is its length in four bytes, and then protocol
// buffers, each after its own length.
type packet []byte

const (
	lengthSize = 4
	// maxPacket is Hadoop's ipc.maximum.response.length. The text of another protocol reads as more.
	maxPacket = 128 << 20
)

var errNoNameNode = errors.New("the answer is not a NameNode's")

func newPacket(messages ...message) packet {
	p := make(packet, lengthSize)
	for _, m := range messages {
		p = protowire.AppendBytes(p, m)
	}
	binary.BigEndian.PutUint32(p, uint32(len(p)-lengthSize))
	return p
}

func readPacket(r io.Reader) (packet, error) {
	p := make(packet, lengthSize)
	if _, err := io.ReadFull(r, p); err != nil {
		return nil, err
	}
	length := binary.BigEndian.Uint32(p)
	if length > maxPacket {
		return nil, errNoNameNode
	}
	p = append(p, make([]byte, length)...)
	_, err := io.ReadFull(r, p[lengthSize:])
	return p, err
}

// message returns the one at an index, or nil if there is none.
func (p packet) message(index int) (m message) {
	rest := p[min(lengthSize, len(p)):]
	for range index + 1 {
		var size int
		if m, size = protowire.ConsumeBytes(rest); size < 0 {
			return nil
		}
		rest = rest[size:]
	}
	return m
}

// A message is an encoded protocol buffer. The client keeps its own types for them private.
type message []byte

func (m message) withNumber(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) withBytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

// all returns each value of a field: the content of a string or a message, or a number still encoded.
func (m message) all(field protowire.Number) (values []message) {
	for {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			return values
		}
		if number == field {
			value := m[protowire.SizeTag(number):size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		m = m[size:]
	}
}

func (m message) bytes(field protowire.Number) []byte {
	if values := m.all(field); len(values) > 0 {
		return values[0]
	}
	return nil
}

func (m message) number(field protowire.Number) uint64 {
	value, _ := protowire.ConsumeVarint(m.bytes(field))
	return value
}

// The fields of the messages in Hadoop's RpcHeader.proto, ProtobufRpcEngine.proto and ClientNamenodeProtocol.proto.
const (
	requestKind, requestOperation, requestCallID, requestClientID = 1, 2, 3, 4 // RpcRequestHeaderProto
	answerStatus, answerException, answerText                     = 2, 4, 5    // RpcResponseHeaderProto
	methodName                                                    = 1          // RequestHeaderProto
	addBlockPrevious, addBlockExcluded, addBlockFileID            = 3, 4, 5    // AddBlockRequestProto
)
