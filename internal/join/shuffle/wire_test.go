package shuffle

import (
	"bytes"
	"testing"

	"unskew/internal/join/row"
	"unskew/internal/value/scan"
)

func FuzzWire(f *testing.F) {
	f.Add([]byte("\x01k\n\r\xfd\xfd\xfe"))
	f.Add(bytes.Repeat([]byte("\x03key\n0123456789"), 30))
	f.Add([]byte("\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, packed []byte) {
		packed = scan.Padded(packed)
		line := new(escaper).append(nil, packed)
		if bytes.ContainsAny(line, "\r\n") {
			t.Fatalf("%q would end its line", line)
		}
		if got := appendUnescaped(nil, line); !bytes.Equal(got, packed) {
			t.Fatalf("got %q back", got)
		}
		rows := row.New(1)
		if rows.Unpack(packed, 0, uint32(len(packed)), 0) == nil && rows.PackedSize() > len(packed) {
			t.Fatalf("%d bytes gave rows of %d", len(packed), rows.PackedSize())
		}
	})
}
