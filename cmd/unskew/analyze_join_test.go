package main

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unskew/internal/job"
)

// joinAnalysis is some of what analyze --json prints of a join.
type joinAnalysis struct {
	Rows          int64
	BeforeFilters bool `json:"before_filters"`
	Assumes       bool `json:"assumes_partners"`
	Left, Right   struct {
		NoPartner *int64 `json:"no_partner"`
	}
	Productive []struct{ Rows int64 } `json:"productive_keys"`
	Placed     struct{ Read, Written struct{ Loads []int64 } }
}

func analyzeSides(t *testing.T, args ...string) (a joinAnalysis) {
	t.Helper()
	if err := json.Unmarshal([]byte(shell(t, `unskew analyze --json "$@"`, args...)), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAnalyzeCountsTheRowsOfANestedLoop(t *testing.T) {
	series{firstSeed: 80_000, joins: 60}.each(t, func(j *randomJoin) {
		if at := slices.Index(j.Flags, "--output-format"); at >= 0 {
			j.Flags = slices.Delete(j.Flags, at, at+len([]string{"--output-format", "csv", "--no-apostrophes"}))
		}
		a := analyzeSides(j.T, j.args()...)
		if j.Filtered {
			if a.Rows != j.Rows && !a.BeforeFilters || a.Rows < j.Rows {
				j.Errorf("%d rows are foreseen, of %d", a.Rows, j.Rows)
			}
			return
		}
		if lone := [2]int64{*a.Left.NoPartner, *a.Right.NoPartner}; a.Rows != j.Rows || lone != j.Lone {
			j.Errorf("got %d rows and %v with no partner, want %d and %v", a.Rows, lone, j.Rows, j.Lone)
		}
		if j.Hottest > max(j.Rows/100, 1) && (len(a.Productive) == 0 || a.Productive[0].Rows != j.Hottest) {
			j.Errorf("one key gives %d rows, but those named give %v", j.Hottest, a.Productive)
		}
	})
}

func isNear(got, want int64, tolerance float64) bool {
	return math.Abs(float64(got-want)) <= tolerance*float64(want)
}

func writeClicksAndUsers(t *testing.T) (dir string, args []string) {
	dir = t.TempDir()
	shell(t, `cd "$1"; unskew gen --kind clicks --records 200000 --keys 5000 -o clicks.csv; unskew gen --kind users --keys 5000 -o users.csv`, dir)
	return dir, []string{filepath.Join(dir, "clicks.csv"), filepath.Join(dir, "users.csv"), "--on", "user=id"}
}

func TestReducersOfAJoinAreEvenAsAnalyzeForesees(t *testing.T) {
	t.Parallel()
	const reducers = 12
	dir, args := writeClicksAndUsers(t)
	args = append(args, "--type", "full", "--reducers", fmt.Sprint(reducers))
	foreseen := analyzeSides(t, args...)
	counts := mustJoin(t, `cd "$1"; shift; unskew join "$@" --engine local --strategy shuffle -o out --stats stats
		for part in out/part-*; do wc -l <$part; done`, append([]string{dir}, args...)...)
	lines, read := strings.Fields(counts.rows), readStats(t, filepath.Join(dir, "stats")).Jobs[0].ReducerRecords
	for reducer := range reducers {
		var written int64
		_, err := fmt.Sscan(lines[reducer], &written)
		if err != nil || !isNear(written, foreseen.Placed.Written.Loads[reducer], 0.01) || !isNear(read[reducer], foreseen.Placed.Read.Loads[reducer], 0.01) ||
			written > foreseen.Rows/reducers*11/10 {
			t.Fatalf("the reducers read %v and wrote %v, and analyze foresaw %v", read, lines, foreseen.Placed)
		}
	}
}

// Only the clicks are larger than the sample.
func TestASampleEstimatesTheRowsOfAJoin(t *testing.T) {
	t.Parallel()
	const chance = 0.06 // three standard deviations of the 3,000 sampled clicks that have no partner
	_, args := writeClicksAndUsers(t)
	for _, kind := range job.JoinTypes {
		exact := analyzeSides(t, append(args, "--type", string(kind))...)
		sampled := analyzeSides(t, append(args, "--type", string(kind), "--sample", "500k")...)
		if !isNear(sampled.Rows, exact.Rows, chance) || !isNear(*sampled.Left.NoPartner, *exact.Left.NoPartner, chance) {
			t.Errorf("%s: %d rows are estimated, of %d", kind, sampled.Rows, exact.Rows)
		}
		if sampled.Right.NoPartner != nil || sampled.Assumes != kind.KeepsLone(job.Right) {
			t.Errorf("%s: the sample cannot tell which users have no click, but got %+v", kind, sampled)
		}
	}
}
