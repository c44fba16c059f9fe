package lines

import (
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func readAll(source io.Reader, opt Options) (lines []string, err error) {
	r := NewReader(source, opt)
	var b Block
	for err = r.Read(&b); err == nil; err = r.Read(&b) {
		for _, line := range b.Lines {
			lines = append(lines, string(line.In(b.Data)))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

func TestSplitsOwnEachLineOnce(t *testing.T) {
	lineEnd := regexp.MustCompile("\r\n|\r|\n")
	pieces := []string{"a", "bc", "\n", "\r", "\r\n", BOM, strings.Repeat("x", 70)}
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		text := ""
		for range rng.IntN(30) {
			text += pieces[rng.IntN(len(pieces))]
		}
		want := lineEnd.Split(strings.TrimPrefix(text, BOM), -1)
		if want[len(want)-1] == "" && text != BOM {
			want = want[:len(want)-1]
		}
		var got []string
		for end := 0; end < len(text); {
			start := end
			end = start + 1 + rng.IntN(1<<rng.IntN(9))
			if start == 0 {
				end = max(end, len(BOM))
			}
			opt := Options{Start: int64(start), End: int64(end), DropBOM: true, BlockSize: 1 + rng.IntN(1<<rng.IntN(9))}
			lines, err := readAll(iotest.HalfReader(strings.NewReader(text[start:])), opt)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, lines...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: %q gave %q, want %q", seed, text, got, want)
		}
	}
}

func TestASplitThatEndsInsideTheBOMOwnsOnlyTheFirstLine(t *testing.T) {
	got, err := readAll(strings.NewReader(BOM+"\nb\n"), Options{End: 1, DropBOM: true})
	if err != nil || !slices.Equal(got, []string{""}) {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestLimitsAndFailures(t *testing.T) {
	for _, c := range []struct {
		source io.Reader
		opt    Options
		lines  int
		err    error
	}{
		{strings.NewReader("a\n12345\r\nb"), Options{MaxLine: 5, BlockSize: 2}, 3, nil},
		{strings.NewReader("a\n123456\nb"), Options{MaxLine: 5, BlockSize: 2}, 1, ErrTooLong},
		{strings.NewReader("a\n\"b\nc\n"), Options{Dialect: Dialect{Separator: ',', Quoted: true}}, 1, ErrOpenQuote},
		{strings.NewReader("5\" disk,\"a\"\"\nb\"\nc\n"), Options{Dialect: Dialect{Separator: ',', Quoted: true}}, 2, nil},
		{iotest.ErrReader(io.ErrUnexpectedEOF), Options{}, 0, io.ErrUnexpectedEOF},
	} {
		if got, err := readAll(c.source, c.opt); len(got) != c.lines || !errors.Is(err, c.err) {
			t.Errorf("%+v: got %q, %v; want %d lines, %v", c.opt, got, err, c.lines, c.err)
		}
	}
}
