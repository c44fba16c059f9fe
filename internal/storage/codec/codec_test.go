package codec

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// lines returns the numbers from 1 to n, as seq prints them.
func lines(n int) []byte {
	var text []byte
	for i := 1; i <= n; i++ {
		text = fmt.Appendf(text, "%d\n", i)
	}
	return text
}

func streamed[W io.WriteCloser](newWriter func(io.Writer) W) func([]byte) []byte {
	return func(data []byte) []byte {
		var packed bytes.Buffer
		w := newWriter(&packed)
		if _, err := w.Write(data); errors.Join(err, w.Close()) != nil {
			panic("cannot compress")
		}
		return packed.Bytes()
	}
}

// framed makes one Hadoop block, of chunks of the given size.
func framed(size int, pack func([]byte) []byte) func([]byte) []byte {
	return func(data []byte) []byte {
		block := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
		for chunk := range slices.Chunk(data, size) {
			chunk = pack(chunk)
			block = append(binary.BigEndian.AppendUint32(block, uint32(len(chunk))), chunk...)
		}
		return block
	}
}

func packSnappy(data []byte) []byte { return snappy.Encode(nil, data) }

func packLZ4(data []byte) []byte {
	packed := make([]byte, lz4.CompressBlockBound(len(data)))
	n, _ := lz4.CompressBlock(data, packed, nil)
	return packed[:n]
}

var packers = map[string]func([]byte) []byte{
	"a.gz":          streamed(gzip.NewWriter),
	"a.deflate":     streamed(zlib.NewWriter),
	"a.ZST":         func(data []byte) []byte { return zstd.EncodeTo(nil, data) },
	"hadoop.snappy": framed(200_000, packSnappy),
	"chunks.snappy": framed(700, packSnappy),
	"stream.snappy": streamed(snappy.NewBufferedWriter),
	"hadoop.lz4":    framed(200_000, packLZ4),
	"chunks.lz4":    framed(700, packLZ4),
	"tool.lz4":      streamed(lz4.NewWriter),
}

func decode(name string, packed io.Reader) ([]byte, error) {
	r, err := NewReader(name, packed)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// samples returns lines(300) in every format. The files in testdata are the
// output of seq 300 through the bzip2, gzip, lz4 and zstd tools.
func samples(t *testing.T) map[string][]byte {
	all := map[string][]byte{}
	for name, pack := range packers {
		all[name] = pack(lines(300))
	}
	for _, name := range []string{"seq.bz2", "seq.gz", "seq.lz4", "seq.zst"} {
		var err error
		all[name], err = os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestSuffix(t *testing.T) {
	for name, want := range map[string]string{"a.csv.gz": ".gz", "A.GZ": ".GZ", "a.csv": "", "a.gz/b": "", "gz": "", "-": ""} {
		if got := Suffix(name); got != want {
			t.Errorf("Suffix(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestJoinedFilesAreReadWhole(t *testing.T) {
	all := samples(t)
	all["plain.txt"] = lines(300)
	for name, packed := range all {
		got, err := decode(name, iotest.OneByteReader(bytes.NewReader(bytes.Repeat(packed, 3))))
		if err != nil || !bytes.Equal(got, bytes.Repeat(lines(300), 3)) {
			t.Errorf("%s: got %d bytes, %v", name, len(got), err)
		}
	}
}

func TestLargeAndEmptyMembers(t *testing.T) {
	for name, pack := range packers {
		for _, data := range [][]byte{lines(40_000), make([]byte, 250_000)} {
			got, err := decode(name, bytes.NewReader(slices.Concat(pack(nil), pack(data), pack(nil), pack(data))))
			if err != nil || !bytes.Equal(got, slices.Concat(data, data)) {
				t.Errorf("%s: got %d bytes, %v", name, len(got), err)
			}
		}
	}
}

func TestCutsAreErrors(t *testing.T) {
	for name, packed := range samples(t) {
		for _, whole := range [][]byte{nil, packed} {
			for cut := range len(packed) {
				if cut > 24 && cut < len(packed)-24 && cut%61 != 0 {
					continue // A sample will do between header and trailer.
				}
				if whole != nil && cut == 0 || name == "stream.snappy" && cut == 10 {
					continue // What is left is a whole file.
				}
				_, err := decode(name, bytes.NewReader(slices.Concat(whole, packed[:cut])))
				if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), name+": ") {
					t.Errorf("%s cut at %d+%d of %d: got %v", name, len(whole), cut, len(packed), err)
					break
				}
			}
		}
	}
}

func TestPlainTextIsRefused(t *testing.T) {
	for suffix := range formats {
		if got, err := decode("a"+suffix, bytes.NewReader(lines(300))); err == nil || !strings.Contains(err.Error(), "drop "+suffix) {
			t.Errorf("%s: got %d bytes, %v", suffix, len(got), err)
		}
	}
}

func TestReadFailureIsNotBlamedOnTheData(t *testing.T) {
	for name, packed := range samples(t) {
		for _, cut := range []int{0, 2, len(packed) / 2, len(packed)} {
			_, err := decode(name, io.MultiReader(bytes.NewReader(packed[:cut]), iotest.ErrReader(syscall.EIO)))
			if !errors.Is(err, syscall.EIO) || err.Error() != syscall.EIO.Error() {
				t.Errorf("%s at %d: got %v", name, cut, err)
			}
		}
	}
}

func TestFalseLengthsAllocateLittle(t *testing.T) {
	for _, test := range []struct{ name, packed, want string }{
		{"a.lz4", "\x7f\xff\xff\xff\x03\xff\xff\xffabc", "cut off"},
		{"a.lz4", "\x7f\xff\xff\xff\x7f\xff\xff\xffabc", "over the limit"},
		{"a.snappy", "\x7f\xff\xff\xff\x00\x00\x00\x05\xff\xff\xff\xff\x07", "longer than its block"},
		{"a.zst", "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00", "128 MiB"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(test.name, strings.NewReader(test.packed))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), test.want) || used > 1<<20 {
			t.Errorf("%s %q: got %v, with %d bytes", test.name, test.packed, err, used)
		}
	}
}

// unframe is blockReader's slow twin.
func unframe(packed []byte, unpack func([]byte) ([]byte, error)) (data []byte, ok bool) {
	for owed := 0; len(packed) > 0 || owed != 0; {
		if len(packed) < 4 || owed < 0 {
			return nil, false
		}
		length := int(int32(binary.BigEndian.Uint32(packed)))
		packed = packed[4:]
		if owed == 0 {
			owed = length
			continue
		}
		if length < 0 || length > len(packed) {
			return nil, false
		}
		chunk, err := unpack(packed[:length])
		if err != nil {
			return nil, false
		}
		data, packed, owed = append(data, chunk...), packed[length:], owed-len(chunk)
	}
	return data, true
}

func FuzzBlocks(f *testing.F) {
	f.Add(framed(20, packSnappy)(lines(30)))
	f.Add(framed(20, packLZ4)(lines(30)))
	f.Add(framed(500, packLZ4)(make([]byte, 900)))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if len(packed) == 0 || bytes.ContainsAny(packed[:1], "\x02\x04\xff") {
			return // It may be another format.
		}
		for name, decodeChunk := range map[string]func(dst, chunk []byte) (int, error){"a.snappy": decodeSnappy, "a.lz4": decodeLZ4} {
			want, ok := unframe(packed, func(chunk []byte) ([]byte, error) {
				room := make([]byte, maxRatio*len(chunk))
				n, err := decodeChunk(room, chunk)
				return room[:n], err
			})
			if got, err := decode(name, bytes.NewReader(packed)); (err == nil) != ok || ok && !bytes.Equal(got, want) {
				t.Errorf("%s: got %q, %v; want %q, %v", name, got, err, want, ok)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"a.gz", "a.ZST", "a.deflate", "hadoop.snappy", "hadoop.lz4"} {
		for _, n := range []int{100, 1_000_000} {
			packed, buffer := packers[name](lines(n)), make([]byte, 128<<10)
			b.Run(fmt.Sprintf("file=%s/lines=%d", name, n), func(b *testing.B) {
				b.SetBytes(int64(len(lines(n))))
				b.ReportAllocs()
				for b.Loop() {
					r, err := NewReader(name, bytes.NewReader(packed))
					if err != nil {
						b.Fatal(err)
					}
					for err == nil {
						_, err = r.Read(buffer)
					}
					r.Close()
				}
			})
		}
	}
}
