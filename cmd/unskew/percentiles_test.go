package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"unskew/internal/hadoop/partition"
	"unskew/internal/run/engine"
)

// hotNumbers writes a file "in" in which the key hot has $1 numbers from 0.5 up, each once. $2 is awk for the whole part of the i-th.
const hotNumbers = `awk -v n=$1 'BEGIN { print "cold 1"; for (i = 0; i < n; i++) printf "hot %d.5\n", '"$2"' }' >in; `

func TestAHotKeysNumbersAreSpreadAndNeverGathered(t *testing.T) {
	const n = 600_000
	want := fmt.Sprintf("cold\t1\t1\nhot\t%d\t599399.501\n", n/2)
	for name, order := range map[string]string{"shuffled": "i * 7919 % n", "sorted": "i"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The bands that hold no percentile are spoilt, just before the search.
			report := shell(t, `cd "$3"; `+hotNumbers+`set -- in --agg median:2 --agg p99.9:2
				unskew run "$@" --memory 2m >direct
				spoil='sed -E -i.old "/^(2[0-8]|3[1-9]|[14].)....\\.5,/y/./?/" "$TMPDIR"/unskew-*/job1/_bands-*; grep -q "?" "$TMPDIR"/unskew-*/job1/_bands-00000'
				export TMPDIR=$PWD; unskew run "$@" --engine local --reducers 4 --dry-run 2>/dev/null |
					spoil=$spoil awk '/search-bands/ { print ENVIRON["spoil"] } { print }' | sh >spoilt 2>/dev/null
				cmp direct spoilt
				unskew run "$@" --engine local --reducers 4 --split-size 5m --stats stats | cmp direct
				cat direct stats`, fmt.Sprint(n), order, t.TempDir())
			checkRowsAndLoads(t, report, want)
		})
	}
}

// checkRowsAndLoads takes a run's rows and then its --stats, and wants one job with even reducers.
func checkRowsAndLoads(t *testing.T, report, want string) {
	t.Helper()
	figures, hasRows := strings.CutPrefix(report, want)
	var stats engine.Stats
	if err := json.Unmarshal([]byte(figures), &stats); err != nil || !hasRows || len(stats.Jobs) != 1 {
		t.Fatalf("want one job and the rows\n%sbut got\n%s", want, report)
	}
	if loads := stats.Jobs[0].ReducerRecords; len(loads) < 2 || partition.Imbalance(loads) > 1.1 {
		t.Errorf("the reducers had %v lines", loads)
	}
}
