package files

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func TestOnlyGrowthKeepsAFileReadable(t *testing.T) {
	text := strings.Repeat("a\n", 10_000)
	write := func(name, text string) error { return os.WriteFile(name, []byte(text), 0o666) }
	for name, c := range map[string]struct {
		change      func() error
		open, later error // for a reader that was open, and one that opens later
	}{
		"grown":    {func() error { return write("f", text+"b\n") }, nil, nil},
		"replaced": {func() error { return errors.Join(write("new", text), os.Rename("new", "f")) }, nil, ErrChanged},
		"edited in the middle": {func() error {
			return write("f", text[:10_000]+"b"+text[10_001:])
		}, ErrChanged, ErrChanged},
		"rewritten longer": {func() error { return write("f", "b\n"+text) }, ErrChanged, ErrChanged},
		"cut":              {func() error { return os.Truncate("f", 100) }, ErrCutShort, ErrCutShort},
	} {
		t.Run(name, func(t *testing.T) {
			tree(t)
			must(t, write("f", text))
			must(t, os.Chtimes("f", time.Time{}, time.Unix(1e9, 0))) // A clock may not tick before the change.
			list, err := List([]string{"f"})
			must(t, err)
			r, err := list[0].Open(0)
			must(t, err)
			defer r.Close()
			must(t, c.change())
			if got, err := io.ReadAll(r); !errors.Is(err, c.open) || err == nil && string(got) != text {
				t.Errorf("an open reader got %d bytes and %v, want %v", len(got), err, c.open)
			}
			if err := list[0].CheckUnchanged(); !errors.Is(err, c.later) {
				t.Errorf("a later reader got %v, want %v", err, c.later)
			}
		})
	}
}
