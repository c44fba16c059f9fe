package plan

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
)

func TestEachRangeHasOneMapperWhereverHadoopCuts(t *testing.T) {
	name := filepath.Join(t.TempDir(), "in.txt")
	if err := os.WriteFile(name, []byte(strings.Repeat("key 1\n", 500)), 0o666); err != nil {
		t.Fatal(err)
	}
	list, err := files.List([]string{name})
	if err != nil {
		t.Fatal(err)
	}
	asked, random := job.New(name), rand.New(rand.NewPCG(5, 6))
	reading := input.Reading{Spec: record.SpecOf(asked.Sources[0], asked.Query)}
	var all []Ranges
	for range 100 {
		splits, err := reading.Plan(context.Background(), list, input.Cut{Size: 1 + random.Int64N(4000)})
		if err != nil {
			t.Fatal(err)
		}
		all = []Ranges{{Splits: splits}}
		var taken []input.Split
		for start, length := int64(0), 1+random.Int64N(4000); start < list[0].Size; start += length {
			own, err := OwnRanges(all, "file:"+name, start, min(length, list[0].Size-start))
			if err != nil {
				t.Fatal(err)
			}
			taken = append(taken, own.Splits...)
		}
		if !slices.Equal(taken, splits) {
			t.Fatalf("the mappers took %d of %d ranges", len(taken), len(splits))
		}
	}
	if _, err := OwnRanges(all, name+".other", 0, 1); err == nil {
		t.Error("a file that the plan does not know was passed over")
	}
	if err := os.Truncate(name, 6); err != nil {
		t.Fatal(err)
	}
	if _, err := OwnRanges(all, name, 0, 6); err == nil {
		t.Error("a file that has shrunk was taken for whole")
	}
}
