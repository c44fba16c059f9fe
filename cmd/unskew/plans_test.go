package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"unskew/internal/cli/command"
	"unskew/internal/job"
	"unskew/internal/oracle"
	"unskew/internal/run/engine"
	"unskew/internal/run/plan"
	"unskew/internal/storage/files"
)

// Each job is run and pasted. At the size of 1 byte, every input is big and no parts are small.
func TestBigPlansGiveTheReferenceRows(t *testing.T) {
	const script = `cd "$1"; shift; set -- run --engine local --reducers 3 -o out "$@"
		unskew "$@" --stats stats; mv out ran
		unskew "$@" --dry-run | sh 2>log
		diff -r ran out; test "$(ls -A | xargs)" = 'log out ran stats'
		echo $(grep -c '"counters"' stats) $(grep -c '^Counters' log) $(ls out | grep -c part-); cat out/part-*`
	const jobsOfEachPlan = 6
	tried := map[string]int{}
	for seed := uint64(0); tried["1 1 3"]+tried["2 2 3"] < 2*jobsOfEachPlan; seed++ {
		asked, want := oracle.New(t, seed), "1 1 3"
		if !asked.Query.Combines() {
			want = "2 2 3"
		}
		if asked.Want == "" || tried[want] == jobsOfEachPlan {
			continue
		}
		tried[want]++
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			args := slices.Concat([]string{t.TempDir(), "-D", "unskew.plan.big.size=1"}, asked.Paths, asked.Flags)
			shape, rows, _ := strings.Cut(shell(t, script, args...), "\n")
			if !slices.Equal(slices.Sorted(strings.Lines(rows)), slices.Sorted(strings.Lines(asked.Want))) {
				t.Errorf("%q:\n got %q\nwant %q", args, rows, asked.Want)
			}
			if shape != want {
				t.Errorf("%q: jobs run, jobs pasted and parts are %s, want %s", args, shape, want)
			}
		})
	}
}

// sampleKey is a step that saves the first line of a file.
type sampleKey struct{ from, to string }

func (k sampleKey) Do(context.Context, plan.Driver) error {
	text, err := os.ReadFile(k.from)
	first, _, _ := strings.Cut(string(text), "\n")
	return cmp.Or(err, os.WriteFile(k.to, []byte(first), 0o600))
}

func (k sampleKey) Print(s *plan.Script) {
	s.Add("head -n 1 " + shellescape.Quote(k.from) + " >" + shellescape.Quote(k.to))
}

// checkPlan runs and pastes a job, once extend has added to its plan, and tries the direct engine if that can run it.
func checkPlan(t *testing.T, asked job.Job, extend func(*plan.Plan), want string) {
	t.Helper()
	for _, dryRun := range []bool{false, true} {
		asked.DryRun = dryRun
		var stdout strings.Builder
		run := &engine.Run{Job: asked, Budget: 64 << 20, Stdout: &stdout}
		for _, source := range asked.Sources {
			list, err := files.List(source.Inputs)
			if err != nil {
				t.Fatal(err)
			}
			run.Inputs = append(run.Inputs, engine.Input{Files: list, Reading: command.Reading(source, asked.Query)})
		}
		if asked.Programs.Mapper == "" && !dryRun {
			if _, err := engine.Direct(t.Context(), run); err != nil || stdout.String() != want {
				t.Errorf("the direct engine gave %q (%v), want %q", &stdout, err, want)
			}
			stdout.Reset()
		}
		runner, err := engine.Local(strings.TrimSpace(shell(t, "command -v unskew")), 2, "")
		if err != nil {
			t.Fatal(err)
		}
		driver := &engine.Driver{Run: run, Runner: runner}
		p, err := driver.Begin(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		extend(p)
		if _, err := driver.Finish(t.Context(), p); err != nil {
			t.Fatal(err)
		}
		got := stdout.String()
		if asked.DryRun {
			got = shell(t, got)
		}
		if got != want {
			t.Errorf("with DryRun=%t: got %q, want %q", asked.DryRun, got, want)
		}
	}
}

func TestAPlanShipsWhatAStepHasSampled(t *testing.T) {
	t.Parallel()
	in := filepath.Join(t.TempDir(), "in")
	shell(t, `printf 'b\na\nb\n' >"$1"`, in)
	asked := job.New(in)
	asked.Programs, asked.Reducers = job.Programs{Mapper: "grep -F -f sample", Reducer: "cat", Merge: "cat"}, 2
	checkPlan(t, asked, func(p *plan.Plan) {
		sample := files.Join(p.Scratch, "sample")
		p.Add(sampleKey{in, sample})
		p.Shipped = append(p.Shipped, plan.Shipped{Path: sample, Name: "sample"})
	}, "b\t\nb\t\n")
}
