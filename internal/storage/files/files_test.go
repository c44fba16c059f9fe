package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// tree makes a working directory of files, each holding its own name. A name
// that ends in a slash is a directory, and "a -> b" is a symbolic link.
func tree(t *testing.T, names ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		name, target, isLink := strings.Cut(name, " -> ")
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if isLink {
			must(t, os.Symlink(target, name))
		} else if !strings.HasSuffix(name, "/") {
			must(t, os.WriteFile(name, []byte(name), 0o666))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantTree checks all that the working directory holds.
func wantTree(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	must(t, filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		got = append(got, name)
		return err
	}))
	if !slices.Equal(got[1:], want) {
		t.Errorf("the directory holds %q, want %q", got[1:], want)
	}
}

func readFrom(f File, offset int64) (string, error) {
	r, err := f.Open(offset)
	if err != nil {
		return "", err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	return string(data), err
}

func TestParse(t *testing.T) {
	for name, want := range map[string]URI{
		"a/b":                 {Path: "a/b"},
		"12:/30":              {Path: "12:/30"},
		"logs/http://x":       {Path: "logs/http://x"},
		"file:/a":             {"file", "", "/a"},
		"file:///a%20b?#":     {"file", "", "/a%20b?#"},
		"hdfs:///a":           {"hdfs", "", "/a"},
		"HDFS://nn:8020":      {"hdfs", "nn:8020", "/"},
		"hdfs://ns/{a,b/c}/*": {"hdfs", "ns", "/{a,b/c}/*"},
	} {
		if got := Parse(name); got != want {
			t.Errorf("Parse(%q) = %#v, want %#v", name, got, want)
		}
	}
}

func TestOpenHoldsAFileToItsListedSize(t *testing.T) {
	tree(t, "0123456789")
	entry, err := Stat("0123456789")
	must(t, err)
	must(t, os.WriteFile(entry.Path, []byte("0123456789 and more"), 0o666))
	for offset, want := range map[int64]string{0: "0123456789", 7: "789", 10: "", 12: ""} {
		if got, err := readFrom(entry.File, offset); got != want || err != nil {
			t.Errorf("from %d: got %q, %v; want %q", offset, got, err, want)
		}
	}
	must(t, os.Truncate(entry.Path, 5))
	for _, offset := range []int64{0, 5, 8} {
		if _, err := readFrom(entry.File, offset); !errors.Is(err, ErrCutShort) {
			t.Errorf("from %d of a shrunken file: got %v", offset, err)
		}
	}
}

func TestStreamsHaveNoSize(t *testing.T) {
	tree(t)
	must(t, syscall.Mkfifo("fifo", 0o600))
	go func() { _ = os.WriteFile("fifo", []byte("piped"), 0) }()
	streams := []string{"fifo", "-", "/dev/stdin"}
	if os.Symlink("/proc/version", "kernel") == nil {
		if _, err := os.Stat("kernel"); err == nil {
			streams = append(streams, "kernel")
		}
	}
	list, err := List(streams)
	must(t, err)
	for _, f := range list {
		if _, err := f.Open(1); f.Size != -1 || err == nil {
			t.Errorf("%s: size %d, seeking gave %v", f.Path, f.Size, err)
		}
	}
	if got, err := readFrom(list[0], 0); got != "piped" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	tree(t, "a", "b")
	_, err := Create("a")
	for _, err := range []error{err, Rename("b", "a"), WriteFile("a", nil)} {
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v", err)
		}
	}
	if data, _ := os.ReadFile("a"); string(data) != "a" {
		t.Errorf("a holds %q", data)
	}
}

func TestWriteFileLeavesAllOrNothing(t *testing.T) {
	tree(t)
	for name, failure := range map[string]error{"whole": nil, "broken": syscall.ENOSPC} {
		err := WriteFile(name, func(w io.Writer) error {
			if _, err := os.Stat(name); err == nil {
				t.Errorf("%s is visible too early", name)
			}
			_, err := io.WriteString(w, "data")
			return errors.Join(err, failure)
		})
		if !errors.Is(err, failure) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	wantTree(t, "whole")
}
