package files

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestList(t *testing.T) {
	tree(t, "a1", "a[1]", "x,y", "_named", "-", "empty/",
		"in/b", "in/a/z", "in/_SUCCESS", "in/_temporary/", "in/.b.crc", "in/_logs/x", "in/.lock -> nowhere",
		"loop/f", "loop/g -> ../a1", "loop/self -> .", "loop/sub/up -> ..", "loop/other -> ../in/a",
		"days/2024/f", "days/latest -> 2024")
	for inputs, want := range map[string]string{
		"a[1] x,y _named": "a[1] x,y _named",
		"a1 - ./- a1":     "a1 - ./- a1",
		"in":              "in/a/z in/b",
		"in/ in":          "in/a/z in/b",
		"in in/b in":      "in/a/z in/b in/a/z in/b",
		"loop/g a1":       "a1",
		"in/*":            "in/a/z in/b",
		"in/*/?":          "in/a/z",
		"in/_l*":          "in/_logs/x",
		"a[0-9]":          "a1",
		"loop":            "loop/f loop/g loop/other/z",
		"days":            "days/2024/f",
		"empty":           "",
	} {
		list, err := List(strings.Fields(inputs))
		must(t, err)
		var paths []string
		for _, f := range list {
			paths = append(paths, f.Path)
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s: got %q, want %q", inputs, got, want)
		}
	}
}

func TestListRefuses(t *testing.T) {
	tree(t, "a", "jobs/1/part-00000", "jobs/1/_temporary/", "links/broken -> nowhere")
	for input, want := range map[string]string{
		"none":          "none: no such file or directory; check",
		"":              "no such file",
		"a/b":           "a/b: no such file",
		"*.csv":         "*.csv: no file has this name or matches it",
		"a[":            "not a valid pattern",
		"jobs":          "jobs/1 holds _temporary but no _SUCCESS",
		"jobs/1/part-*": "jobs/1 holds _temporary but no _SUCCESS",
		"links":         "links/broken is a broken link",
		"s3://bucket/a": "s3:// is not supported",
		"file://tmp/a":  "three slashes",
	} {
		if _, err := List([]string{input}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", input, err, want)
		}
	}
}

func BenchmarkList(b *testing.B) {
	dir := b.TempDir()
	for i := range 5000 {
		if err := os.WriteFile(fmt.Sprintf("%s/%d", dir, i), []byte("a\n"), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if _, err := List([]string{dir}); err != nil {
			b.Fatal(err)
		}
	}
}
