package sample

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"unskew/internal/job"
	"unskew/internal/storage/files"
)

func write(t *testing.T, name, text string, input int) File {
	t.Helper()
	content := []byte(text)
	if strings.HasSuffix(name, ".gz") {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(content) // memory cannot fail
		w.Close()
		content = packed.Bytes()
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, content, 0o600)); err != nil {
		t.Fatal(err)
	}
	entry, err := files.Stat(name)
	if err != nil {
		t.Fatal(err)
	}
	return File{File: entry.File, Name: name, Input: input}
}

// sorted returns the lines from one number up to another. Their first digit is their key.
func sorted(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "%05d %08x\n", i, uint32(i)*2654435761)
	}
	return text.String()
}

// weigh returns the weight of each line that a shell script prints, with its input in front.
func weigh(t *testing.T, script string, size Size, inputs ...File) (map[string]float64, *Coverage, error) {
	t.Helper()
	j := job.Job{Programs: job.Programs{Env: []string{"GIVEN=1"}}, Streaming: job.Streaming{Properties: []string{"my.name=2"}}}
	workspace, err := NewWorkspace(j, nil, 7)
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()
	weights := map[string]float64{}
	coverage, err := Mapper{workspace, []string{"sh", "-c", script}, 2}.Run(t.Context(), inputs, size, func(m Mapped) error {
		for i := range m.Lines {
			weights[fmt.Sprintf("%d %s", m.File.Input, m.Line(i))] += m.Weight
		}
		return nil
	})
	return weights, coverage, err
}

func TestSortedKeysAreWeighedHoweverTheyAreStored(t *testing.T) {
	t.Chdir(t.TempDir())
	const records, perFile = 100_000, 50
	var many []File
	for from := 0; from < records; from += perFile {
		many = append(many, write(t, fmt.Sprintf("many/part-%05d", from), sorted(from, from+perFile), 0))
	}
	for name, inputs := range map[string][]File{
		"plain": {write(t, "all", sorted(0, records), 0)}, "compressed": {write(t, "all.gz", sorted(0, records), 0)}, "2000 files": many,
		"uneven": {write(t, "a", sorted(0, 500), 0), write(t, "b.gz", sorted(500, 30_000), 0), write(t, "c", sorted(30_000, records), 0), write(t, "d", "", 0)},
	} {
		weights, coverage, err := weigh(t, "cut -c 1", Size{Bytes: 100 << 10, Skim: 10 << 20}, inputs...)
		if err != nil || coverage.StartOnly > 0 || coverage.Bytes > 150<<10 {
			t.Fatalf("%s: %+v, %v", name, coverage, err)
		}
		for digit := range 10 {
			if got := weights[fmt.Sprint("0 ", digit)]; math.Abs(got/(records/10)-1) > 0.08 {
				t.Errorf("%s: key %d weighs %.0f", name, digit, got)
			}
		}
	}
}

func TestASmallInputBesideManyFilesIsMappedWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	var inputs []File
	for i := range 600 {
		inputs = append(inputs, write(t, fmt.Sprintf("in/clicks-%d", i), sorted(0, 200), 0))
	}
	inputs = append(inputs, write(t, "in/users", "u\nv\n", 0), write(t, "more", "w\n", 1))
	weights, _, err := weigh(t, `grep -v ' '; echo $$`, Size{Bytes: 100 << 10}, inputs...)
	if err != nil || weights["0 u"] != 1 || weights["0 v"] != 1 || weights["1 w"] != 1 {
		t.Errorf("%v, %v", weights, err)
	}
	if processes := len(weights) - 3; processes > fewestChosen*5/4 {
		t.Errorf("%d processes ran", processes)
	}
}

func TestTheMapperIsInATask(t *testing.T) {
	t.Chdir(t.TempDir())
	file := write(t, "copy", "\xef\xbb\xbfheader\r\n"+sorted(0, 50_000), 0)
	file.Name = "/logs/day=1/a.txt"
	script := `read first; sort -c && echo "$first $mapreduce_map_input_file $map_input_file $mapreduce_job_reduces $GIVEN $my_name $mapreduce_job_name"`
	for _, size := range []Size{{}, {Bytes: 20 << 10}} {
		weights, coverage, err := weigh(t, script, size, file)
		if err != nil || weights["0 header file:/logs/day=1/a.txt file:/logs/day=1/a.txt 7 1 2 streamjob"] == 0 || (coverage == nil) != (size.Bytes == 0) {
			t.Errorf("%+v: %v, %+v, %v", size, weights, coverage, err)
		}
	}
}

func TestAMapperNeedNotReadEverything(t *testing.T) {
	t.Chdir(t.TempDir())
	weights, _, err := weigh(t, "head -n 1", Size{}, write(t, "in", sorted(0, 99_999), 0))
	if err != nil || weights["0 00000 00000000"] != 1 {
		t.Errorf("%v, %v", weights, err)
	}
}

func TestAMapperThatFailsIsHeard(t *testing.T) {
	t.Chdir(t.TempDir())
	_, _, err := weigh(t, "echo reporter:status:x >&2; printf oops >&2; exit 3", Size{}, write(t, "in", sorted(0, 50_000), 0))
	if failed, ok := errors.AsType[*ProgramError](err); !ok || failed.ExitCode != 3 || failed.Stderr != "oops" {
		t.Errorf("got %v", err)
	}
}
