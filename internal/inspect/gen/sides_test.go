package gen

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// keysOf returns how many rows have each key.
func keysOf(t *testing.T, o Options, header ...string) map[string]int {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(generate(t, o))).ReadAll()
	if err != nil || !slices.Equal(rows[0], header) {
		t.Fatalf("%+v: the header is not %q (%v)", o, header, err)
	}
	counts := map[string]int{}
	for _, row := range rows[1:] {
		counts[row[0]]++
	}
	return counts
}

func TestEachUserHasOneRow(t *testing.T) {
	for _, keys := range []int64{1, 2, 20, 210, 1024} {
		for seed := range uint64(10) {
			users := keysOf(t, Options{Kind: Users, Keys: keys, Seed: seed}, "id", "country", "name")
			if len(users) != int(keys) {
				t.Errorf("seed %d: %d different ids among %d users", seed, len(users), keys)
			}
		}
	}
}

func TestSidesMeetWhateverTheirSeeds(t *testing.T) {
	const keys, records = 200, 100_000
	clicks := keysOf(t, Options{Kind: Clicks, Keys: keys, Records: records, Missing: 0.3, Seed: 1}, "user", "amount", "page")
	users := keysOf(t, Options{Kind: Users, Keys: keys, Seed: 2}, "id", "country", "name")
	if missing := clicks[""]; missing < 29_000 || missing > 31_000 {
		t.Errorf("%d clicks have no user", missing)
	}
	var partnered, hottest int
	for id := range users {
		partnered += min(clicks[id], 1)
		hottest = max(hottest, clicks[id])
	}
	if len(clicks) != keys+1 || partnered != keys-keys/strangerOdds || hottest < records/10 {
		t.Errorf("%d keys, %d with a partner, and the hottest has %d clicks", len(clicks), partnered, hottest)
	}
}
