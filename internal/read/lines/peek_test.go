package lines

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

var csv = Dialect{Separator: ',', Quoted: true}

// rowEnds reads all of a text, which is the slow way to find them.
func rowEnds(t *testing.T, text string) map[int]bool {
	t.Helper()
	ends := map[int]bool{}
	err := Each(strings.NewReader(text), Options{Dialect: csv}, func(b *Block) error {
		for _, at := range b.Ends.Positions(nil) {
			ends[int(b.Offset)+int(at)] = true
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return ends
}

func TestAPeekFindsOnlyTrueRowEnds(t *testing.T) {
	fields := []string{`a`, ``, `""`, `5" disk`, `"x"`, `"x,y"`, "\"x\ny\"", "\"\n\"", "\",\n,\"", "\"\"\"\r\n\"\"\"", "\"a\n1,2\nb\""}
	random, found, peeks := rand.New(rand.NewPCG(3, 4)), 0, 0
	for range 300 {
		some := []string{fields[random.IntN(len(fields))], fields[random.IntN(len(fields))], fields[random.IntN(len(fields))]}
		var text strings.Builder
		for range 60 {
			text.WriteString(some[random.IntN(3)] + "," + some[random.IntN(3)] + []string{"\n", "\r\n"}[random.IntN(2)])
		}
		ends := rowEnds(t, text.String())
		for range 10 {
			start := random.IntN(text.Len())
			at, err := PeekRowEnd(strings.NewReader(text.String()[start:]), csv)
			if err != nil || at >= 0 && !ends[start+at] {
				t.Fatalf("from %d of %q: got %d, %v", start, text.String(), start+at, err)
			}
			found, peeks = found+min(at+1, 1), peeks+1
		}
	}
	if found < peeks*3/4 {
		t.Errorf("only %d of %d peeks found an end", found, peeks)
	}
}

func TestAWrongPeekStopsTheSplitBefore(t *testing.T) {
	text := "a,1\nb,\"" + strings.Repeat("c,2\n", LongestPeek/2) + "\"\nd,3\n"
	const start = 100
	at, err := PeekRowEnd(strings.NewReader(text[start:]), csv)
	if err != nil || at < 0 {
		t.Fatalf("got %d, %v", at, err)
	}
	err = Each(strings.NewReader(text), Options{Dialect: csv, End: int64(start + at), EndsAtRow: true}, func(*Block) error { return nil })
	if !errors.Is(err, ErrCutInRow) {
		t.Errorf("got %v", err)
	}
}
