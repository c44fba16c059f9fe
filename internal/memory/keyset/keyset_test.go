package keyset

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"unskew/internal/value/scan"
)

func pack(keys []string) (data []byte, spans []scan.Span) {
	for _, key := range keys {
		spans = append(spans, scan.Span{Start: uint32(len(data)), End: uint32(len(data) + len(key))})
		data = append(data, key...)
	}
	return scan.Padded(data), spans
}

func TestInternMatchesAMap(t *testing.T) {
	rng, set := rand.New(rand.NewPCG(1, 0)), New(1<<12, 1)
	for range 20 {
		keys := make([]string, 2000)
		for i := range keys {
			keys[i] = strings.Repeat("\x00", rng.IntN(20)) + strings.Repeat("\xff", rng.IntN(20))
		}
		data, spans := pack(keys)
		want := map[string]uint32{}
		for i, id := range set.Intern(nil, data, spans) {
			if _, seen := want[keys[i]]; !seen {
				want[keys[i]] = uint32(len(want))
			}
			if id != want[keys[i]] || string(set.Keys[id].In(set.Data)) != keys[i] {
				t.Fatalf("%q is number %d, want %d", keys[i], id, want[keys[i]])
			}
		}
		set.Reset()
	}
}

func TestKeysMadeToCollideTakeOnlyAFewSlots(t *testing.T) {
	keys := make([]string, 10_000)
	for i := range keys { // the first word makes the hash's product zero
		keys[i] = string(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(nil, 0x9e3779b97f4a7c15), uint32(i)))
	}
	set, used := New(1<<14, 0), 0
	data, spans := pack(keys)
	for i, id := range set.Intern(nil, data, spans) {
		if string(set.Keys[id].In(set.Data)) != keys[i] {
			t.Fatalf("key %d got another's number", i)
		}
	}
	for _, slot := range set.index {
		used += int(min(slot, 1))
	}
	if used != maxProbes {
		t.Errorf("%d slots are in use, want %d", used, maxProbes)
	}
}

// These keys differ only in bits that their common second word has set, which a
// careless mix of ^ and | in the comparison takes for no difference.
func TestKeysThatShareTheirEndsStayApart(t *testing.T) {
	keys := make([]string, 3000)
	for i := range keys {
		keys[i] = fmt.Sprintf("%07sxggggggg", strconv.FormatInt(int64(i), 4))
	}
	set := New(1<<12, 0)
	data, spans := pack(append(keys, keys...))
	for i, id := range set.Intern(nil, data, spans) {
		if want := keys[i%len(keys)]; string(set.Keys[id].In(set.Data)) != want {
			t.Fatalf("%q was taken for %q", want, set.Keys[id].In(set.Data))
		}
	}
}
