package local_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"unskew/internal/storage/codec"
	"unskew/local"
)

// TestContract compares each job with what YARN made of it. See TestYARN.
func TestContract(t *testing.T) {
	answers, err := filepath.Abs("testdata/yarn")
	check(t, err)
	t.Chdir(scripts.write(t))
	for _, job := range contractJobs {
		t.Run(job.name, func(t *testing.T) {
			output := filepath.Join(t.TempDir(), "out")
			exitCode, counters := runLocally(t, job.arguments(t, job.inputs.write(t), output))
			job.compare(t, answers, answer(t, exitCode, counters, output))
		})
	}
}

func runLocally(t *testing.T, args []string) (exitCode int, counters local.Counters) {
	job, err := local.ParseArgs(args)
	if err == nil {
		var result *local.Result
		if result, err = local.Run(t.Context(), job); err == nil {
			return 0, result.Counters
		}
	}
	t.Log(err)
	if _, ok := errors.AsType[*local.InputOutputError](err); ok {
		return 5, nil
	}
	return 1, nil
}

func (j contractJob) arguments(t *testing.T, inputs, output string) []string {
	line := strings.NewReplacer("\n", " ", "@", inputs).Replace(j.args)
	words, err := exec.Command("sh", "-c", `printf '%s\0' `+line).Output()
	check(t, err)
	return strings.Split(string(words)+"-output\x00"+output, "\x00")
}

func (j contractJob) compare(t *testing.T, answers string, got []byte) {
	want, err := os.ReadFile(filepath.Join(answers, j.name+".txt"))
	check(t, err)
	if !bytes.Equal(got, want) {
		t.Errorf("%s", diff.Diff("recorded", want, "got", got))
	}
}

// answer describes a job's outcome: its exit code and, if that is 0, the
// counters that do not depend on spills and each byte of each output file.
// Compressed files are compared by their contents.
func answer(t *testing.T, exitCode int, counters local.Counters, output string) []byte {
	text := fmt.Appendf(nil, "exit code %d\n", exitCode)
	if exitCode != 0 {
		return text
	}
	for _, group := range slices.Sorted(maps.Keys(counters)) {
		for _, name := range slices.Sorted(maps.Keys(counters[group])) {
			if strings.HasPrefix(group, "Test") || slices.Contains(stableCounters, name) {
				text = fmt.Appendf(text, "%s: %s=%d\n", group, name, counters[group][name])
			}
		}
	}
	files := readTree(t, output)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		reader, err := codec.NewReader(name, strings.NewReader(files[name]))
		check(t, err)
		content, err := io.ReadAll(reader)
		check(t, err)
		text = fmt.Appendf(text, "-- %s --\n", name)
		for line := range strings.Lines(string(content)) {
			text = append(strconv.AppendQuote(text, line), '\n')
		}
	}
	return text
}

var stableCounters = []string{
	"Map input records", "Map output records", "Reduce input groups", "Reduce input records", "Reduce output records",
	"Failed map tasks", "Failed reduce tasks",
}

// A tree holds the contents of files by their paths.
type tree map[string]string

// write returns a new directory that holds the files.
func (files tree) write(t testing.TB) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

func readTree(t testing.TB, dir string) tree {
	entries, err := os.ReadDir(dir)
	check(t, err)
	files := tree{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
