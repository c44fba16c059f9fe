package local_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"unskew/local"
)

// run runs a job over one file, and checks that it leaves no temporary file
// and, if it fails, no output.
func run(ctx context.Context, t *testing.T, input string, job local.Job) (tree, *local.Result, error) {
	t.Helper()
	dir, temp := tree{"in": input}.write(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	job.Inputs, job.Output = append(job.Inputs, filepath.Join(dir, "in")), filepath.Join(dir, "new", "out")
	result, err := local.Run(ctx, job)
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left in TMPDIR: %v", left)
	}
	if err == nil {
		return readTree(t, job.Output), result, nil
	}
	if left, _ := os.ReadDir(dir); len(left) > 1 {
		t.Errorf("left by a failed job: %v", left)
	}
	return nil, nil, err
}

func mustRun(t *testing.T, input string, job local.Job) (tree, *local.Result) {
	t.Helper()
	parts, result, err := run(t.Context(), t, input, job)
	check(t, err)
	return parts, result
}

func shell(script string) string { return "sh -c '" + script + "'" }

func (files tree) joined() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text.WriteString(files[name])
	}
	return text.String()
}

func TestTotalsDoNotDependOnSplitsReducersCombinersOrMemory(t *testing.T) {
	const sum = `awk -F \t '$1 "" != key {if (NR > 1) print key "\t" n; n = 0} {key = $1 ""; n += $2} END {if (NR) print key "\t" n}'`
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 0))
		job := local.Job{
			Mapper: "cat", Reducer: sum, Reducers: 1 + rng.IntN(4), Parallelism: 1 + rng.IntN(3), Memory: 1 << (13 + rng.IntN(6)),
			Combiner:   []string{"", sum}[rng.IntN(2)],
			Properties: map[string]string{"mapreduce.job.maps": strconv.Itoa(1 + rng.IntN(6))},
		}
		ends := []string{"\n", "\r", "\r\n"}
		if rng.IntN(3) == 0 {
			ends, job.Properties["textinputformat.record.delimiter"] = []string{"<->"}, "<->"
		}
		if rng.IntN(3) == 0 {
			job.Properties["mapreduce.job.output.key.comparator.class"] = lib + "KeyFieldBasedComparator"
			job.Properties["mapreduce.partition.keycomparator.options"] = "-k1.2nr"
		}
		var input strings.Builder
		totals, records := map[string]int{}, rng.IntN(400)
		for range records {
			key, n := "k"+strconv.Itoa(rng.IntN(1+rng.IntN(50))), rng.IntN(100)
			totals[key] += n
			fmt.Fprintf(&input, "%s\t%d%s", key, n, ends[rng.IntN(len(ends))])
		}
		var want []string
		for key, total := range totals {
			want = append(want, fmt.Sprintf("%s\t%d\n", key, total))
		}
		slices.Sort(want)

		parts, result := mustRun(t, input.String(), job)
		if got := slices.Sorted(strings.Lines(parts.joined())); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q, want %q", seed, got, want)
		}
		counters, loads := result.Counters[local.FrameworkGroup], int64(0)
		for _, load := range result.ReducerRecords {
			loads += load
		}
		if counters["Map input records"] != int64(records) || counters["Reduce input groups"] != int64(len(totals)) ||
			loads != int64(records)-counters["Combine input records"]+counters["Combine output records"] {
			t.Fatalf("seed %d: %d records of %d keys gave loads %v and %v", seed, records, len(totals), result.ReducerRecords, counters)
		}
	}
}

func TestEverySplitSizeReadsEachRecordOnce(t *testing.T) {
	for delimiter, input := range map[string]string{"": bom + "a\r\n\r\rbb\n\nc", "<->": bom + "a<-><-><->bb<-><->c"} {
		for size := 1; size <= len(input); size++ {
			parts, _ := mustRun(t, input, local.Job{Properties: map[string]string{
				"fs.local.block.size": strconv.Itoa(size), "mapreduce.job.maps": "1", "textinputformat.record.delimiter": delimiter,
			}})
			got := strings.Map(func(r rune) rune { return map[bool]rune{true: -1, false: r}[strings.ContainsRune("0123456789\t", r)] }, parts.joined())
			if want := "a\n\n\nbb\n\nc\n"; got != want {
				t.Errorf("delimiter %q, splits of %d: got %q, want %q", delimiter, size, got, want)
			}
		}
	}
}

func TestRecordLargerThanTheBudget(t *testing.T) {
	long := strings.Repeat("k", 1<<20) + "\t" + strings.Repeat("v", 1<<20) + "\n"
	parts, _ := mustRun(t, "z\t1\n"+long+"a\t2\n"+long, local.Job{Mapper: "cat", Combiner: "cat", Reducer: "cat", Memory: 4 << 10})
	if parts.joined() != "a\t2\n"+long+long+"z\t1\n" {
		t.Errorf("got %d bytes: %.40q", len(parts.joined()), parts.joined())
	}
}

func TestParallelism(t *testing.T) {
	for name, job := range map[string]local.Job{
		"two tasks meet": {
			Parallelism: 2, Properties: map[string]string{"mapreduce.task.timeout": "20000"},
			Mapper: shell(`cd $mapreduce_job_local_dir; touch $mapreduce_task_partition; until [ -e 0 -a -e 1 ]; do sleep 0.01; done; cat`),
		},
		"one task is alone": {
			Properties: map[string]string{"unskew.local.parallelism": "1", "mapreduce.map.maxattempts": "1"},
			Mapper:     shell(`cd $mapreduce_job_local_dir; mkdir lock && sleep 0.05 && rmdir lock && cat`),
		},
	} {
		if parts, _ := mustRun(t, "a\nb\n", job); parts.joined() != "a\t\nb\t\n" {
			t.Errorf("%s: got %q", name, parts)
		}
	}
}

func TestOnlySuccessfulAttemptsLeaveFiles(t *testing.T) {
	var log strings.Builder
	parts, _ := mustRun(t, "a\n", local.Job{Reducer: "NONE", Log: &log, Properties: map[string]string{"mapreduce.job.maps": "1"}, Mapper: shell(
		`n=${mapreduce_task_attempt_id##*_}; echo side > ${mapreduce_task_output_dir#file:}/side$n; echo $n; [ $n = 2 ]`)})
	if want := (tree{"_SUCCESS": "", "part-00000": "2\t\n", "side2": "side\n"}); !maps.Equal(parts, want) {
		t.Errorf("got %q, want %q", parts, want)
	}
	if strings.Count(log.String(), "exit code 1; trying again") != 2 {
		t.Errorf("logged %q", &log)
	}
}

func TestEmptyDirectoryHasNoMapTasks(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out")
	for reducer, want := range map[string]tree{"NONE": {"_SUCCESS": ""}, "echo x": {"_SUCCESS": "", "part-00000": ""}} {
		_, err := local.Run(t.Context(), local.Job{Inputs: []string{t.TempDir()}, Output: output + reducer, Mapper: "false", Reducer: reducer})
		check(t, err)
		if got := readTree(t, output+reducer); !maps.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// A task may then write a part of that name itself, as those of a join do.
func TestLazyOutputMakesNoEmptyPart(t *testing.T) {
	const lazy = "mapreduce.output.lazyoutputformat.outputformat"
	const writesItself = `dir=${mapreduce_task_output_dir#file:}; mkdir -p $dir; cat >$dir/part-00000`
	for name, c := range map[string]struct {
		job  local.Job
		want tree
	}{
		"reducers":   {local.Job{Mapper: "cat", Reducer: "cat", Reducers: 3}, tree{"part-00000": "k\t1\n"}},
		"no reducer": {local.Job{Mapper: "sed d"}, tree{}},
		"compressed": {local.Job{Mapper: "sed d", Properties: map[string]string{"mapreduce.output.fileoutputformat.compress": "true"}}, tree{}},
		"own part":   {local.Job{Mapper: "cat", Reducer: shell(writesItself), Reducers: 1}, tree{"part-00000": "k\t1\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			properties := map[string]string{lazy: "org.apache.hadoop.mapred.TextOutputFormat"}
			maps.Copy(properties, c.job.Properties)
			c.job.Properties, c.want["_SUCCESS"] = properties, ""
			if got, _ := mustRun(t, "k\t1\n", c.job); !maps.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
