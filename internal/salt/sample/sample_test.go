package sample

import (
	"math"
	"sync/atomic"
	"testing"

	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
)

func TestSkimmingReachesTheEndOfACompressedFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const records = 100_000
	file := write(t, "sorted.gz", sorted(0, records), 0)
	reading := input.Reading{Spec: &record.Spec{Columns: job.New().Query.Uses()}, Threads: 2}
	for skim, want := range map[int64]float64{0: 0, file.Size: 0.1} {
		var last atomic.Int64 // records of the last tenth
		tally, coverage, err := Records(t.Context(), reading, []files.File{file.File}, Size{Bytes: file.Size / 10, Skim: skim}, func(_ int, b *record.Batch) error {
			for _, field := range b.Columns[0] {
				if field.In(b.Data)[0] == '9' {
					last.Add(1)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		share, estimate := float64(last.Load())/float64(tally.Records), float64(tally.Records)*coverage.Factor
		if math.Abs(share-want) > 0.01 || math.Abs(estimate/records-1) > 0.1 || (coverage.StartOnly > 0) != (skim == 0) {
			t.Errorf("skimming %d bytes: a share of %v in %.0f records, from %+v", skim, share, estimate, coverage)
		}
	}
}
