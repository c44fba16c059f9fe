package analyze

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"unskew/internal/inspect/gen"
)

func compress(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(text)) // memory cannot fail
	w.Close()
	return packed.String()
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func TestSampleFindsEveryHotKeyOfSortedData(t *testing.T) {
	const records = 200_000
	// Forty keys just above 1 %, with keys that occur once between them.
	text := repeat(records, func(i int) string {
		if i%5000 < 2010 {
			return fmt.Sprintf("%06d", i-i%5000)
		}
		return fmt.Sprintf("%06d", i)
	})
	third := len(text) / 7 / 3 * 7
	for _, paths := range [][]string{{write(t, "all", text)}, {write(t, "a", text[:70]), write(t, "b", text[70:third]), write(t, "c", text[third:])}} {
		a := mustRun(t, newJob(t, paths...), 10, Options{Sample: 100 << 10})
		if s := a.Sample; !near(float64(a.Records), records, 200) || !near(float64(s.Bytes), 100<<10, 2<<10) || s.StartOnly > 0 {
			t.Errorf("%d records from %+v", a.Records, s)
		}
		for i, hot := 0, hotShares(a); i < records; i += 5000 {
			if share := hot[fmt.Sprintf("%06d", i)]; !near(share, 0.01, 0.004) {
				t.Errorf("key %d has the share %v", i, share)
			}
		}
	}
}

func TestSampleWeighsAllKindsOfFileAlike(t *testing.T) {
	keyed := func(name string, records int) string {
		rng := rand.New(rand.NewPCG(1, 0))
		return repeat(records, func(int) string { return fmt.Sprintf("%s %016x some filler", name, rng.Uint64()) })
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(keyed("wide", 20_000))
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{write(t, "plain", keyed("plain", 30_000)), write(t, "packed.gz", compress(keyed("packed", 40_000))), write(t, "wide", wide), write(t, "empty", "")}
	for range 20 {
		paths = append(paths, write(t, "small", keyed("small", 500)))
	}
	a := mustRun(t, newJob(t, paths...), 10, Options{Sample: 300 << 10})
	for name, want := range map[string]float64{"plain": 0.3, "packed": 0.4, "wide": 0.2, "small": 0.1} {
		if got := hotShares(a)[name]; !near(got, want, want/8) {
			t.Errorf("%s has the share %v, want %v", name, got, want)
		}
	}
	if !near(float64(a.Records), 100_000, 5000) || a.Sample.StartOnly != 2 {
		t.Errorf("%d records from %+v", a.Records, a.Sample)
	}
}

func TestSampleOfEverythingIsExact(t *testing.T) {
	path := write(t, "in", generate(t, gen.Classic, 1000))
	if a := mustRun(t, newJob(t, path), 10, Options{Sample: 1 << 20}); a.Sample != nil || a.Records != 1000 {
		t.Errorf("%d records from %+v", a.Records, a.Sample)
	}
}

// Quoted fields here hold lines that look like rows, with a key of their own.
func TestSampleOfCSVTakesNoRowFromInsideQuotes(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var text bytes.Buffer
		w := csv.NewWriter(&text)
		w.UseCRLF = seed%2 == 0
		_ = w.Write([]string{"key", "note"}) // memory cannot fail
		for range 3000 {
			var note strings.Builder
			for range rng.IntN(12) {
				note.WriteString([]string{"\nghost,1", "\nghost,1", `"`, ",", "\n", "words"}[rng.IntN(6)])
			}
			_ = w.Write([]string{[]string{"a", "a", "a", "b,c"}[rng.IntN(4)], note.String()})
		}
		w.Flush()
		job := newJob(t, write(t, "in.csv", text.String()))
		asking(job, "key", "count")
		a := mustRun(t, job, 10, Options{Sample: int64(text.Len() / (2 + rng.IntN(3)))})
		if !near(hotShares(a)["a"], 0.75, 0.06) || a.Keys != 2 || a.Sample.Unreadable > 0 || !near(float64(a.Records), 3000, 300) {
			t.Errorf("seed %d: %d records, %d keys, %v, from %+v", seed, a.Records, a.Keys, hotShares(a), a.Sample)
		}
	}
}

func TestSampleOfCSVSurvivesWrongGuesses(t *testing.T) {
	for name, note := range map[string]string{
		"quotes that are text":            `a 5"`,
		"quotes that could open or close": "\"\n,x,\n\"",
		"a field longer than the search":  `"` + strings.Repeat("x,y,z\n", 11<<10) + `"`,
	} {
		job := newJob(t, write(t, "in.csv", "key,note\n"+repeat(20_000, func(i int) string {
			if i%max(len(note)/8, 3) == 0 {
				return "a," + note
			}
			return "a,plain"
		})))
		asking(job, "key", "count")
		if a := mustRun(t, job, 10, Options{Sample: 40 << 10}); hotShares(a)["a"] != 1 {
			t.Errorf("%s: %v from %+v", name, hotShares(a), a.Sample)
		}
	}
}

func TestSampleSaysWhereABadRecordIs(t *testing.T) {
	text := repeat(20_000, func(i int) string { return []string{"a 1", "a bad"}[i/15_000] })
	for name, c := range map[string]struct{ text, place string }{
		"middle.txt": {text, `middle.txt, the line at byte (\d+): .*"bad"`},
		"top.txt":    {"a 1\na bad\n" + text, `top.txt:2: .*"bad"`},
		"top.gz":     {compress("a 1\na bad\n" + generate(t, gen.Unique, 5000)), `top.gz:2: .*"bad"`},
	} {
		job := newJob(t, write(t, name, c.text))
		asking(job, "1", "sum:2")
		_, err := Run(t.Context(), job, Options{Sample: 8 << 10})
		found := regexp.MustCompile(c.place).FindStringSubmatch(fmt.Sprint(err))
		if found == nil {
			t.Fatalf("%s: %v", name, err)
		}
		if at, err := strconv.Atoi(found[len(found)-1]); err == nil && !strings.HasPrefix(c.text[at:], "a bad\n") {
			t.Errorf("%s: no bad line starts at byte %d", name, at)
		}
		job.Inputs[0].Reading.Spec.SkipBad = 5000
		if a := mustRun(t, job, 10, Options{Sample: 8 << 10}); a.Bad == 0 {
			t.Errorf("%s: no bad record was counted", name)
		}
	}
}

func TestMapperRunsOnASample(t *testing.T) {
	sorted := strings.SplitAfter(generate(t, gen.Classic, 50_000), "\n")
	slices.Sort(sorted)
	job := newJob(t, write(t, "in", strings.Join(sorted, "")))
	a := mustRun(t, mapping(job, `cut -d " " -f 1`), 10, Options{Sample: 100 << 10})
	if !near(hotShares(a)["5"], 0.91, 0.01) || a.Keys != 10 || !near(float64(a.Records), 50_000, 500) || a.Sample.Records > 5000 {
		t.Errorf("%d records, %v, from %+v", a.Records, hotShares(a), a.Sample)
	}
}
