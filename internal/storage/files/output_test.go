package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"testing"

	"golang.org/x/sync/errgroup"
)

func writePart(o *Output, name string) error {
	w, err := o.Create(name)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, name)
	return errors.Join(err, w.Close())
}

func TestOutputAppearsOnCommit(t *testing.T) {
	tree(t)
	o, err := NewOutput("new/out/")
	must(t, err)
	var group errgroup.Group
	for i := range 3 {
		group.Go(func() error { return writePart(o, fmt.Sprint("part-", i)) })
	}
	must(t, group.Wait())
	if _, err := List([]string{"new/out"}); err == nil || globbed(t, "new/out/*") != "new/out/_temporary" {
		t.Error("the result is visible before Commit")
	}
	must(t, o.Commit())
	o.Abort()
	wantTree(t, "new", "new/out", "new/out/_SUCCESS", "new/out/part-0", "new/out/part-1", "new/out/part-2")
	if data, _ := os.ReadFile("new/out/part-1"); string(data) != "part-1" {
		t.Errorf("part-1 holds %q", data)
	}
}

func TestAbortRemovesOnlyWhatItMade(t *testing.T) {
	tree(t, "old/")
	o, err := NewOutput("old/shared/new/out")
	must(t, err)
	must(t, writePart(o, "part-0"))
	must(t, os.WriteFile("old/shared/theirs", nil, 0o666))
	o.Abort()
	if writePart(o, "part-1") == nil || o.Commit() == nil {
		t.Error("an aborted output is still in use")
	}
	wantTree(t, "old", "old/shared", "old/shared/theirs")
}

func TestExistingOutputIsRefusedUntouched(t *testing.T) {
	tree(t, "empty/", "file", "full/a", "link -> nowhere")
	for _, dir := range []string{"empty", "file", "full", "link", ".", "new/../full"} {
		if _, err := NewOutput(dir); !errors.Is(err, fs.ErrExist) {
			t.Errorf("%s: got %v", dir, err)
		}
	}
	for _, dir := range []string{"file/out", "link/out", ""} {
		if _, err := NewOutput(dir); err == nil {
			t.Errorf("%q was accepted", dir)
		}
	}
	wantTree(t, "empty", "file", "full", "full/a", "link")
}

func TestCommitRefusesUnfinishedParts(t *testing.T) {
	tree(t)
	o, err := NewOutput("out")
	must(t, err)
	w, err := o.Create("part-0")
	must(t, err)
	if o.Commit() == nil {
		t.Fatal("committed an open part")
	}
	must(t, w.(*part).file.Close()) // The next write fails.
	_, _ = io.WriteString(w, "lost")
	if w.Close() == nil || o.Commit() == nil {
		t.Fatal("committed a part that failed")
	}
	o.Abort()
	wantTree(t)
}
