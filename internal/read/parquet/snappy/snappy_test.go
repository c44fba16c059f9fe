package snappy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	library "github.com/klauspost/compress/snappy"
)

// pages returns some that are like a column's, by their kinds.
func pages(size int) map[string][]byte {
	rng, pages := rand.New(rand.NewPCG(1, 0)), map[string][]byte{}
	for kind, appendValue := range map[int]func([]byte) []byte{
		0: func(page []byte) []byte { return fmt.Appendf(page, "\x0c\x00\x00\x00id%010d", rng.IntN(100_000)) },
		1: func(page []byte) []byte { return binary.LittleEndian.AppendUint64(page, rng.Uint64N(100_000)) },
		2: func(page []byte) []byte { return binary.LittleEndian.AppendUint64(page, rng.Uint64()) },
		3: func(page []byte) []byte {
			return append(page, bytes.Repeat([]byte("abcdefg"[rng.IntN(7):]), rng.IntN(40))...)
		},
	} {
		name := []string{"keys", "integers", "noise", "runs"}[kind]
		rng = rand.New(rand.NewPCG(uint64(kind), 0))
		for len(pages[name]) < size {
			pages[name] = appendValue(pages[name])
		}
	}
	return pages
}

func TestDecodeMatchesLibrary(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for _, page := range pages(1 + rng.IntN(1<<rng.IntN(18))) {
			block := library.Encode(nil, page)
			checkBlock(t, block)
			for range 10 {
				block[rng.IntN(len(block))] = byte(rng.Uint32())
				checkBlock(t, block)
				checkBlock(t, block[:rng.IntN(len(block))])
			}
		}
	}
}

func FuzzDecodeMatchesLibrary(f *testing.F) {
	for _, size := range []int{1, 200, 3000, 100_000} {
		for _, page := range pages(size) {
			f.Add(library.Encode(nil, page))
		}
	}
	f.Fuzz(checkBlock)
}

func checkBlock(t *testing.T, block []byte) {
	size, err := library.DecodedLen(block)
	if err != nil || size > 1<<20 {
		return
	}
	const guard = "not to be written"
	buffer := append(make([]byte, size), guard...)
	want, wantErr := library.DecodeStrict(nil, block)
	err = Decode(buffer[:size], block)
	if string(buffer[size:]) != guard {
		t.Fatal("it wrote past the end")
	}
	if wantErr == nil && (err != nil || !bytes.Equal(buffer[:size], want)) {
		t.Fatalf("got %q, %v; want %q", buffer[:size], err, want)
	}
	if _, lenientErr := library.Decode(nil, block); err == nil && lenientErr != nil {
		t.Fatalf("it accepts what the library refuses: %v", lenientErr)
	}
}

func BenchmarkDecode(b *testing.B) {
	for kind, page := range pages(1 << 20) {
		block := library.Encode(nil, page)
		for impl, decode := range map[string]func(){
			"ours":    func() { _ = Decode(page, block) },
			"library": func() { _, _ = library.Decode(page, block) },
		} {
			b.Run("page="+kind+"/impl="+impl, func(b *testing.B) {
				b.SetBytes(int64(len(page)))
				for b.Loop() {
					decode()
				}
			})
		}
	}
}
