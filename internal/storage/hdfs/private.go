package hdfs

import (
	"net"
	"reflect"
	"strconv"

	gohdfs "github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/proto"
)

// This file holds all that reaches into the client's private fields. A test fails if they change.

// private returns a field of the struct that owner points to.
func private(owner reflect.Value, name string) reflect.Value {
	field := owner.Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// noBlocks gives variables the client's types for blocks, which cannot be named.
var noBlocks = new(gohdfs.FileStatus).GetLocations()

// endAt shortens the block in which a range ends. The client asks a DataNode for all the
// rest of a block, and the DataNode sends megabytes of that before it sees that the reader
// has left. The client has no option for less.
func endAt(file *gohdfs.FileReader, end uint64) {
	blocks := noBlocks.GetBlocks()
	reflect.ValueOf(&blocks).Elem().Set(private(reflect.ValueOf(file), "blocks"))
	for _, block := range blocks {
		if start := block.GetOffset(); start < end {
			block.B.NumBytes = new(min(block.B.GetNumBytes(), end-start))
		}
	}
}

// currentBlock returns the block that is being written and its DataNodes, if there is one.
func currentBlock(file *gohdfs.FileWriter, byName bool) (id message, pipeline []dataNode) {
	blockWriter := private(reflect.ValueOf(file), "blockWriter")
	if blockWriter.IsNil() {
		return nil, nil
	}
	block := noBlocks.GetLastBlock()
	reflect.ValueOf(&block).Elem().Set(private(blockWriter, "Block"))
	id, _ = proto.Marshal(block.GetB()) // What has been decoded can be encoded.
	for _, node := range block.GetLocs() {
		host := node.GetId().GetIpAddr()
		if byName {
			host = node.GetId().GetHostName()
		}
		info, _ := proto.Marshal(node)
		pipeline = append(pipeline, dataNode{net.JoinHostPort(host, strconv.Itoa(int(node.GetId().GetXferPort()))), info})
	}
	return id, pipeline
}
