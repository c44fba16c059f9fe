package hdfs

import (
	"errors"
	"io"
	"reflect"

	gohdfs "github.com/colinmarc/hdfs/v2"
)

// OpenRange makes fileSystem a files.RangeOpener.
func (f *fileSystem) OpenRange(name string, offset, end int64) (io.ReadCloser, error) {
	r, err := f.Open(name, offset)
	if err != nil {
		return nil, err
	}
	if err := endAt(r.(*reader).file, uint64(end)); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// endAt shortens the block in which a range ends. The client asks a DataNode for all the
// rest of a block, and the DataNode sends megabytes of that before it sees that the reader
// has left. The client has no option for less, so this changes its private list of blocks.
func endAt(file *gohdfs.FileReader, end uint64) error {
	private := reflect.ValueOf(file).Elem().FieldByName("blocks")
	if private.Kind() != reflect.Slice {
		return errors.New("this build's HDFS client has no list of blocks")
	}
	for _, block := range reflect.NewAt(private.Type(), private.Addr().UnsafePointer()).Elem().Seq2() {
		start := block.Interface().(interface{ GetOffset() uint64 }).GetOffset()
		size := block.Elem().FieldByName("B").Elem().FieldByName("NumBytes").Interface().(*uint64)
		if start < end && size != nil {
			*size = min(*size, end-start)
		}
	}
	return nil
}
