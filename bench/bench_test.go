package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"unskew/bench/race"
)

func TestRacesDeclareTheirInputs(t *testing.T) {
	for _, r := range races() {
		for _, side := range append(r.Peers, r.Ours) {
			for word := range strings.FieldsFuncSeq(side.Script, func(c rune) bool { return strings.ContainsRune(" '</", c) }) {
				if _, isInput := recipes[word]; isInput && !slices.Contains(r.Inputs, word) {
					t.Errorf("%s reads %s, which is not among its inputs", r.Name, word)
				}
			}
		}
		for _, input := range r.Inputs {
			if _, ok := recipes[input]; !ok {
				t.Errorf("%s needs %s, which has no recipe", r.Name, input)
			}
		}
	}
}

func TestOnlyFloatsMayBeRounded(t *testing.T) {
	want := map[string][]int{"DuckDB": {4}, "Polars": {3, 4}, "ClickHouse": {4}}
	for _, peer := range (job{zipfCount.table, "k c1", "count sum:v mean:v distinct:v"}).peers() {
		if !slices.Equal(peer.Floats, want[peer.Label]) {
			t.Errorf("%s may round the columns %v, want %v", peer.Label, peer.Floats, want[peer.Label])
		}
	}
}

// generatedLines returns what a generator writes, which must be the same each time.
func generatedLines(t *testing.T, write func(io.Writer, int), records int) []string {
	var first, second strings.Builder
	write(&first, records)
	write(&second, records)
	if first.String() != second.String() {
		t.Error("two runs wrote different lines")
	}
	return strings.Split(strings.TrimSuffix(first.String(), "\n"), "\n")
}

// valuesOf checks lines against a pattern, and returns the different values of each of its groups.
func valuesOf(t *testing.T, lines []string, pattern string) [][]string {
	shape := regexp.MustCompile(pattern)
	values := make([][]string, shape.NumSubexp())
	for _, line := range lines {
		match := shape.FindStringSubmatch(line)
		if match == nil {
			t.Fatalf("%q is not like %s", line, pattern)
		}
		for i, value := range match[1:] {
			values[i] = append(values[i], value)
		}
	}
	for i := range values {
		slices.Sort(values[i])
		values[i] = slices.Compact(values[i])
	}
	return values
}

func TestGroupByTable(t *testing.T) {
	const records = 5000
	rows := generatedLines(t, writeGroupBy, records)[1:]
	if len(rows) != records {
		t.Errorf("got %d rows", len(rows))
	}
	values := valuesOf(t, rows, `^(id\d{3}),(id\d{3}),(id\d{10}),(\d+),(\d+),(\d+),(\d),(\d+),\d\d?(?:\.\d{1,6})?$`)
	for i, want := range []int{100, 100, records / 100, 100, 100, records / 100, 5, 15} {
		if len(values[i]) != want {
			t.Errorf("column %d has %d values, want %d", i+1, len(values[i]), want)
		}
	}
}

func TestStations(t *testing.T) {
	names := valuesOf(t, generatedLines(t, writeStations, 10000), `^([\pL ]+);-?\d\d?\.\d$`)[0]
	if len(names) != 413 {
		t.Errorf("got %d stations", len(names))
	}
	if !slices.ContainsFunc(names, func(name string) bool { return utf8.RuneCountInString(name) < len(name) }) {
		t.Error("every name is ASCII")
	}
}

func TestWeblog(t *testing.T) {
	const pattern = `^[\d.]+ - - \[(\d\d)/Oct/2026:[\d:]{8} \+0100\] "(?:GET /\S+ HTTP/1.1|\\x\S+)" (\d+) (?:\d+|-) "\S+" "[^"]+"$`
	values := valuesOf(t, generatedLines(t, writeWeblog, 10000), pattern)
	if len(values[0]) != 30 || !slices.Equal(values[1], []string{"200", "301", "304", "400", "404", "500"}) {
		t.Errorf("got the days and statuses %v", values)
	}
}

func TestCacheMakesAgainOnlyWhatChanged(t *testing.T) {
	c := race.Cache{Scratch: t.TempDir()}
	path := filepath.Join(t.TempDir(), "input")
	var made []string
	for _, source := range []string{"old", "old", "new", "new"} {
		err := c.Keep(path, source, func(draft string) error {
			made = append(made, source)
			return os.WriteFile(draft, nil, 0o666)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(made, []string{"old", "new"}) {
		t.Errorf("made %v", made)
	}
}
