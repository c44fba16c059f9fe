package files

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func globbed(t *testing.T, pattern string) string {
	t.Helper()
	entries, err := Glob(pattern)
	must(t, err)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	return strings.Join(paths, " ")
}

func TestGlob(t *testing.T) {
	tree(t, "a1", "a2", "b1", "_h", "é", "x,y", "a+b", "s*r", "-", "d/a1", "d/e/f", "g/a2")
	for pattern, want := range map[string]string{
		"*":              "./- _h a+b a1 a2 b1 d g s*r x,y é",
		"a?":             "a1 a2",
		"?":              "./- d g é",
		"[a-b]1":         "a1 b1",
		"[!a]1":          "b1",
		"[^a]1":          "b1",
		"[é]":            "é",
		`[a\-c]1`:        "a1",
		"{a{1,2},b1}":    "a1 a2 b1",
		"{a1,a*}":        "a+b a1 a2",
		"{d/e/f,a1,g/*}": "a1 d/e/f g/a2",
		"{d/{a1,e/f},b}": "d/a1 d/e/f",
		"x,*":            "x,y",
		"a+*":            "a+b",
		`s\*r`:           "s*r",
		"*/a?":           "d/a1 g/a2",
		"*/e/f":          "d/e/f",
		"**/f":           "",
		"d//e/":          "d/e",
		"a1/*":           "",
		"none":           "",
		"none/*":         "",
	} {
		if got := globbed(t, pattern); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
	here, err := os.Getwd()
	must(t, err)
	if got := globbed(t, "file://"+here+"/b*"); got != here+"/b1" {
		t.Errorf("a file URI gave %q", got)
	}
}

func TestMalformedGlobs(t *testing.T) {
	for _, pattern := range []string{"[a", "{a,b", `a\`, "[b-a]", "none/[", "{a/b"} {
		if _, err := Glob(pattern); !errors.Is(err, ErrBadPattern) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}
