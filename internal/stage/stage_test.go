package stage

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unskew/internal/group"
	"unskew/internal/hadoop/partition"
	"unskew/internal/job"
	"unskew/internal/oracle"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/salt"
	"unskew/internal/storage/files"
)

// A trial runs one job under random settings, down to those no user can give.
type trial struct {
	*testing.T
	rng  *rand.Rand
	job  oracle.Job
	rows job.Rows
}

func eachTrial(t *testing.T, seeds uint64, run func(trial) string) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			tr := trial{T: t, rng: rand.New(rand.NewPCG(seed, 3)), job: oracle.New(t, seed)}
			if tr.rng.IntN(3) == 0 {
				tr.job, tr.rows = tr.job.DrawTop(tr.rng)
				tr.rows.Names = tr.job.Query.Names()
			}
			if got := run(tr); got != tr.job.Want {
				t.Fatalf("%q:\n got %q\nwant %q", tr.job.Flags, got, tr.job.Want)
			}
		})
	}
}

func (t trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%q: %v", t.job.Flags, err)
	}
}

func (t trial) memory() int64 { return 1 << (13 + t.rng.IntN(10)) }

func (t trial) reading() input.Reading {
	return input.Reading{Threads: 1 + t.rng.IntN(4), BlockSize: 1 + t.rng.IntN(1<<t.rng.IntN(16))}
}

// splits cuts the job's files into at most about that many.
func (t trial) splits(most int) []input.Split {
	inputs, err := files.List(t.job.Paths)
	t.must(err)
	size := slices.MaxFunc(inputs, func(a, b files.File) int { return int(a.Size - b.Size) }).Size
	splits, err := (&input.Reading{Spec: t.job.Spec()}).Plan(t.Context(), inputs, input.Cut{Size: 1 + size/int64(1+t.rng.IntN(most)), CSV: true})
	t.must(err)
	return splits
}

func (t trial) file(lines []string) []input.Split {
	path, text := filepath.Join(t.TempDir(), "part"), strings.Join(lines, "")
	t.must(os.WriteFile(path, []byte(text), 0o600))
	return []input.Split{{File: files.File{Path: path, Size: int64(len(text))}}}
}

func wireKey(line string) string { return line[:strings.IndexByte(line, '\t')] }

func byKey(a, b string) int { return strings.Compare(wireKey(a), wireKey(b)) }

func (t trial) reduce(r Reducer, lines []string) []string {
	t.rng.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	r.Reading, r.Memory, r.Sorted = t.reading(), t.memory(), r.Final == nil && t.rng.IntN(2) == 0
	if r.Sorted {
		slices.SortFunc(lines, byKey)
	}
	var out bytes.Buffer
	_, err := r.Run(t.Context(), t.file(lines), &out)
	t.must(err)
	lines = slices.Collect(strings.Lines(out.String()))
	if r.Final == nil && !slices.IsSortedFunc(lines, byKey) {
		t.Fatalf("as a combiner this would break Hadoop's order: %q", lines)
	}
	return lines
}

func TestThreadsOverSplitsGiveTheReferenceRows(t *testing.T) {
	eachTrial(t, 300, func(t trial) string {
		reading := t.reading()
		reading.Spec = t.job.Spec()
		totals := group.New(t.Context(), t.job.Query.Shape(), reading.Threads, t.memory()*int64(reading.Threads))
		defer totals.Close()
		tally, err := reading.Records(t.Context(), t.splits(300), group.Projecting(t.job.Query, reading.Threads, totals.Add))
		t.must(err)
		if tally.Bad != t.job.Source.SkipBad {
			t.Errorf("%d bad records, want %d", tally.Bad, t.job.Source.SkipBad)
		}
		var out strings.Builder
		t.must(output.Write(&out, totals, output.Options(t.rows)))
		return out.String()
	})
}

func TestTwoJobsGiveTheReferenceRows(t *testing.T) {
	eachTrial(t, 200, func(t trial) string {
		options := salt.Options{Reducers: 1 + t.rng.IntN(5), All: t.job.Query.Shape().HasMembers() && t.rng.IntN(2) == 0}
		if !options.All && t.rng.IntN(3) == 0 {
			options.Hot, options.Salts = [][]byte{[]byte("0"), []byte("5_1"), {}}, t.rng.IntN(4)
		}
		shuffle := make([][]string, options.Reducers)
		for _, split := range t.splits(3) {
			mapper := Mapper{Reading: t.reading(), Salt: &options, NoCombine: t.rng.IntN(2) == 0, Memory: t.memory()}
			mapper.Reading.Spec, mapper.Query = t.job.Spec(), t.job.Query
			var out bytes.Buffer
			_, err := mapper.Run(t.Context(), []input.Split{split}, &out)
			t.must(err)
			lines := slices.Collect(strings.Lines(out.String()))
			for range t.rng.IntN(3) {
				lines = t.reduce(Reducer{}, lines)
			}
			for _, line := range lines {
				reducer := partition.Of(partition.Hash([]byte(wireKey(line))), options.Reducers)
				shuffle[reducer] = append(shuffle[reducer], line)
			}
		}
		var parts []string
		for _, lines := range shuffle {
			parts = append(parts, t.reduce(Reducer{CountDistinct: options.All}, lines)...)
		}
		last := Reducer{Final: new(output.Options(t.rows)), Desalt: t.rng.IntN(2) == 0}
		if !last.Desalt {
			var out bytes.Buffer
			_, err := Desalt(t.Context(), t.reading(), nil, t.file(parts), &out)
			t.must(err)
			parts = slices.Collect(strings.Lines(out.String()))
		}
		return strings.Join(t.reduce(last, parts), "")
	})
}
