package local

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestProgressCountsTasks(t *testing.T) {
	input := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(input, []byte("a\nb\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []Progress
	job := Job{Inputs: []string{input}, Output: input + ".out", Mapper: "cat", Reducer: "cat", Progress: func(p Progress) { got = append(got, p) }}
	if _, err := Run(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	if want := []Progress{{0, 2, 0, 1}, {1, 2, 0, 1}, {2, 2, 0, 1}, {2, 2, 1, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
