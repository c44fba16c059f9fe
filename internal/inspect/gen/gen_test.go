package gen

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func generate(t *testing.T, o Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func countKeys(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		key, _, _ := strings.Cut(line, " ")
		counts[key]++
	}
	return counts
}

func TestClassicCountsAreExact(t *testing.T) {
	for _, records := range []int{100, 199, 50_000} {
		want := map[string]int{}
		for key := 1; key <= 10; key++ {
			want[strconv.Itoa(key)] = records / 100
		}
		want["5"] = records - 9*(records/100)
		if got := countKeys(generate(t, Options{Records: int64(records)})); !maps.Equal(got, want) {
			t.Errorf("%d records: got %v, want %v", records, got, want)
		}
	}
}

func TestClassicIsShuffled(t *testing.T) {
	text := generate(t, Options{Records: 100_000})
	for key, n := range countKeys(text[:len(text)/2]) {
		if key != "5" && (n < 420 || n > 580) {
			t.Errorf("the first half holds %d of the 1000 lines of key %s", n, key)
		}
	}
}

func TestLinesHaveTheirShape(t *testing.T) {
	const amount = ` (0|[1-9]\d{0,2})\.\d\d`
	for kind, shape := range map[Kind]string{
		Classic: `\d+` + amount + `( [a-z]+){4}`,
		Zipf:    `[0-9a-f]{8}` + amount + `( [a-z]+){3}`,
		Unique:  `[0-9a-f]{12}` + amount,
	} {
		text := generate(t, Options{Kind: kind, Records: 100})
		if !regexp.MustCompile(`^(`+shape+`\n)+$`).MatchString(text) || strings.Count(text, "\n") != 100 {
			t.Errorf("%s: not 100 lines of %s", kind, shape)
		}
	}
}

func TestSeedDecidesTheBytes(t *testing.T) {
	for _, kind := range kinds {
		with := func(seed uint64) string { return generate(t, Options{Kind: kind, Records: 100, Keys: 100, Seed: seed}) }
		if first, again, other := with(1), with(1), with(2); first != again || first == other {
			t.Errorf("%s: same seed equal: %v; other seed equal: %v", kind, first == again, first == other)
		}
	}
}

func TestUniqueKeysDiffer(t *testing.T) {
	if got := len(countKeys(generate(t, Options{Kind: Unique, Records: 100_000}))); got != 100_000 {
		t.Errorf("%d keys in 100000 lines", got)
	}
	seen := map[string]bool{}
	for n := range uint64(1 << 16) {
		seen[string(appendScrambled(nil, n, 4))] = true
	}
	if len(seen) != 1<<16 {
		t.Errorf("scrambling 65536 numbers gave %d keys", len(seen))
	}
}

func TestZipfFollowsItsLaw(t *testing.T) {
	const keys, draws = 5000, 300_000
	for _, exponent := range []float64{0.5, 1, 1.1, 2} {
		table, rng := newZipfTable(keys, exponent), rand.New(rand.NewPCG(1, 0))
		var counts [keys + 1]float64
		for range draws {
			counts[table.draw(rng)]++
		}
		total := 0.0
		for rank := 1; rank <= keys; rank++ {
			total += math.Pow(float64(rank), -exponent)
		}
		var got, want float64
		for rank := 1; rank <= keys; rank++ {
			got += counts[rank] / draws
			want += math.Pow(float64(rank), -exponent) / total
			if math.Abs(got-want) > 0.004 {
				t.Fatalf("exponent %v: ranks 1 to %d have a share of %.4f, want %.4f", exponent, rank, got, want)
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []Options{{Kind: "normal"}, {Records: -1}, {Keys: -1}, {Keys: maxKeys + 1}, {Exponent: -1}, {Exponent: math.NaN()}, {Missing: 1.1}, {Kind: Users, Keys: maxUsers + 1}} {
		if Write(io.Discard, o) == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestWriteFailureIsReported(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, Options{Records: 1}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

func BenchmarkWrite(b *testing.B) {
	for _, kind := range kinds {
		b.Run("kind="+string(kind), func(b *testing.B) {
			for b.Loop() {
				var size counter
				if err := Write(&size, Options{Kind: kind, Records: 1_000_000}); err != nil {
					b.Fatal(err)
				}
				b.SetBytes(int64(size))
			}
		})
	}
}
