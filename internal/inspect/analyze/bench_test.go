package analyze

import (
	"testing"

	"unskew/internal/inspect/gen"
)

func BenchmarkRun(b *testing.B) {
	for _, kind := range []gen.Kind{gen.Classic, gen.Zipf, gen.Unique} {
		b.Run("keys="+string(kind), func(b *testing.B) {
			job := newJob(b, write(b, "in", generate(b, kind, 10_000_000)))
			job.Budget = 2 << 30
			b.SetBytes(job.Inputs[0].Files[0].Size)
			for b.Loop() {
				mustRun(b, job, 10, Options{})
			}
		})
	}
}
