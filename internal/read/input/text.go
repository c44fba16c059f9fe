package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"unskew/internal/read/layout"
	"unskew/internal/storage/codec"
	"unskew/internal/value/partial"
)

const firstRead = 4 << 10

// extend doubles head, or takes it to the end of the stream.
func extend(head *layout.Head, stream io.Reader) error {
	more := int64(max(len(head.Data), firstRead))
	buffer := bytes.NewBuffer(slices.Grow(head.Data, int(more)+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(stream, more))
	head.Data, head.Whole = buffer.Bytes(), n < more
	return err
}

// rejoin returns a stream as it was before head was taken off it, from an offset on.
func rejoin(head layout.Head, offset int64, rest io.Reader) io.Reader {
	if head.Whole {
		return bytes.NewReader(head.Data[offset:])
	}
	return io.MultiReader(bytes.NewReader(head.Data[offset:]), rest)
}

// codecOf returns the suffix of a file's codec, or "". Its first bytes tell
// or, for the formats that have no magic number, its name.
func codecOf(head layout.Head) string {
	_, byName := layout.Suffixes(head.Name)
	if byMagic := codec.Detect(head.Data); byMagic != "" && !isKeyed(head) {
		return byMagic
	}
	return byName
}

// isKeyed reports whether a file starts with a line of partials, whose key may
// be any bytes, a magic number among them.
func isKeyed(head layout.Head) bool { return partial.StartsWithLine(head.Data) }

// isUTF16 looks for a byte order mark, and also for a line end in two bytes or
// none at all: keys may be any bytes, FF FE among them.
func isUTF16(head []byte) bool {
	if !bytes.HasPrefix(head, []byte("\xff\xfe")) && !bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return false
	}
	lf, cr := "\n\x00", "\r\x00"
	if head[0] == 0xfe {
		lf, cr = "\x00\n", "\x00\r"
	}
	return bytes.Contains(head, []byte(lf)) || bytes.Contains(head, []byte(cr)) ||
		!bytes.ContainsAny(head, "\r\n") && bytes.IndexByte(head, 0) >= 0
}

const exportIt = "export it as CSV or JSON lines"

// foreignFormats are those whose bytes would otherwise be counted as odd keys.
var foreignFormats = []struct {
	magic   string
	witness string // also in the file's first bytes, where text could have the magic number
	message string
}{
	{"\xfd7zXZ\x00", "", "xz data; pipe it in through xz -dc"},
	{"\x5d\x00\x00", "\xff\xff\xff\xff", "lzma data; pipe it in through xz -dc"},
	{"LZIP\x01", "\x00", "lzip data; pipe it in through lzip -dc"},
	{"\x89LZO\x00", "", "LZO data; pipe it in through lzop -dc"},
	{"\x1f\x9d\x90", "", "data from compress; pipe it in through gzip -dc"},
	{"7z\xbc\xaf\x27\x1c", "", "a 7z archive; unpack it"},
	{"Rar!\x1a\x07", "", "a RAR archive; unpack it"},
	{"PK\x03\x04", "", "a zip archive or a workbook; unpack it, or save it as CSV"},
	{"\xd0\xcf\x11\xe0\xa1\xb1", "", "an Excel workbook or another Office file; save it as CSV"},
	{"%PDF-", "obj", "a PDF document; " + exportIt},
	{"PARE", "\x00\x00", "an encrypted Parquet file; write it again without encryption"},
	{"ORC", "\x00", "an ORC file; " + exportIt},
	{"Obj\x01", "avro.", "an Avro file; " + exportIt},
	{"RCF\x01", "hive.io.rcfile", "an RCFile; " + exportIt},
	{"ARROW1\x00", "", "an Arrow file; " + exportIt},
	{"SQLite format 3\x00", "", "an SQLite database; " + exportIt},
	{"SEQ\x06", "", "a SequenceFile; pipe it in through hadoop fs -text"},
	{"\xff\xfe\x00\x00", "", "UTF-32; save it as UTF-8"},
	{"\x00\x00\xfe\xff", "", "UTF-32; save it as UTF-8"},
}

// refuseForeign fails for a file that is not lines of text, once decompressed.
func refuseForeign(head layout.Head) error {
	if isTar(head.Data) {
		return fmt.Errorf("%s: this is a tar archive; unpack it", head.Name)
	}
	if err := nameForeign(head); err != nil && !isKeyed(head) {
		return fmt.Errorf("%s: %w", head.Name, err)
	}
	return nil
}

// isTar looks for the magic number in the first member's header, after its padded name.
func isTar(head []byte) bool {
	const at = 257
	return len(head) > at && head[at-1] == 0 && bytes.HasPrefix(head[at:], []byte("ustar"))
}

func nameForeign(head layout.Head) error {
	for _, format := range foreignFormats {
		if bytes.HasPrefix(head.Data, []byte(format.magic)) && bytes.Contains(head.Data, []byte(format.witness)) {
			return errors.New("this is " + format.message)
		}
	}
	switch suffix := codec.Detect(head.Data); {
	case suffix != "" && head.Framed:
		return fmt.Errorf("this is compressed data, which Hadoop has cut into lines; end the file's name in %s, or use unskew run --engine hadoop", suffix)
	case suffix != "":
		return errors.New("it has been compressed twice; decompress it once, and pipe that in")
	case strings.HasSuffix(strings.ToLower(head.Name), ".lzo_deflate") && !head.Framed: // it has no magic number
		return errors.New("this is LZO data; pipe it in through hadoop fs -text")
	}
	return nil
}
