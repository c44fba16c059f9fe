package main

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"unskew/local"
)

func TestAnalyzePredictsRealRuns(t *testing.T) {
	for name, c := range map[string]struct {
		data, flags string
		reducers    int
	}{
		"classic":          {"unskew gen --records 150000", "", 10},
		"sorted":           {"unskew gen --records 50000 | sort", "", 31},
		"zipf":             {"unskew gen --kind zipf --records 150000", "", 32},
		"even":             {"unskew gen --kind unique --records 150000", "", 10},
		"two columns":      {"unskew gen --records 20000", "--key 1 --key 3", 7},
		"they look salted": {"unskew gen --records 20000 | sed 's/^/Tür\x01_/'", "--format text", 7},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data := filepath.Join(t.TempDir(), "data")
			var predicted struct{ Unsalted, Salted struct{ Loads []int64 } }
			report := shell(t, fmt.Sprintf(`%s >"$1"; unskew analyze "$1" --json --reducers %d %s`, c.data, c.reducers, c.flags), data)
			if err := json.Unmarshal([]byte(report), &predicted); err != nil {
				t.Fatal(err)
			}
			loads := func(flags string) []int64 {
				result, err := local.Run(t.Context(), local.Job{
					Inputs: []string{data}, Output: filepath.Join(t.TempDir(), "out"),
					Mapper: "saltmapper --no-combine " + flags, Reducers: c.reducers,
				})
				if err != nil {
					t.Fatal(err)
				}
				return result.ReducerRecords
			}
			if got := loads(c.flags + " --no-salt"); !slices.Equal(got, predicted.Unsalted.Loads) {
				t.Errorf("unsalted loads are %v, predicted %v", got, predicted.Unsalted.Loads)
			}
			within := func(got, want int64) bool { return math.Abs(float64(got-want)) <= 0.01*float64(got) }
			if got := loads(c.flags); !slices.EqualFunc(got, predicted.Salted.Loads, within) {
				t.Errorf("salted loads are %v, predicted %v", got, predicted.Salted.Loads)
			}
		})
	}
}
