package check

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/shuffle"
)

func TestRowsMayDifferInOrderAndByRounding(t *testing.T) {
	for _, c := range []struct {
		a, b         string
		floats, same bool
	}{
		{"a 1|b 2", "b 2|a 1", false, true},
		{"a 1|a 1", "a 1", false, false},
		{"a 1000001", "a 1000002", false, false},
		{"a 9007199254740993", "a 9007199254740992", false, false},
		{"a 0.30000000000000004|b 2", "b 2.0|a 0.3", true, true},
		{"a 5.551115123125783e-17", "a 0", true, true},
		{"a 1.23457e+06", "a 1234567.89", true, true},
		{"a 123457", "a 123456", true, true},
		{"a 45.67", "a 45.68", true, true},
		{"a 0.5", "a 0.6", true, false},
		{"a 349", "a 363.5", true, false},
		{"a 349", "a 349.5", true, false},
		{"a 1700000000.5", "a 1700000100", true, false},
		{"a 1.5 8000", "a 1.5 8001", true, false},
		{"a 1.5", "b 1.5", true, false},
	} {
		onlyA, onlyB := difference(strings.Split(c.a, "|"), strings.Split(c.b, "|"), c.floats)
		if same := len(onlyA)+len(onlyB) == 0; same != c.same {
			t.Errorf("%q and %q: they differ in %q and %q", c.a, c.b, onlyA, onlyB)
		}
	}
}

func TestTheOneRecordOfAnInputOrShapeIsAWitness(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		const records = 30_000
		inputs, at := 1+rng.IntN(300), rng.IntN(records)
		rare, rareInput := "5\t!", inputs
		if seed%2 == 0 {
			rare, rareInput = "5\t!\t", rng.IntN(inputs)
		}
		shares := []*Share{{Key: "k"}, {Key: "k"}, {Key: "k"}}
		for i := range records {
			input, value := rng.IntN(inputs), fmt.Sprint(rng.IntN(1000), "\tx")
			if i == at {
				input, value = rareInput, rare
			}
			shares[i%3].Own.Add(input, shuffle.Record{Key: []byte("k"), Value: []byte(value)})
		}
		keys := Keys{}
		for _, share := range shares {
			var report bytes.Buffer
			if err := WriteReport(&report, 0, []*Share{share}); err != nil {
				t.Fatal(err)
			}
			if err := keys.Read(&report); err != nil {
				t.Fatal(err)
			}
		}
		picked := keys["k"].own.pick(mostOwn)
		if keys["k"].Records() != records || len(picked) > mostOwn || !slices.ContainsFunc(picked, func(r shuffle.Record) bool { return string(r.Value) == rare }) {
			t.Errorf("seed %d, %d inputs: %d witnesses of %d records, and %q must be one", seed, inputs, len(picked), keys["k"].Records(), rare)
		}
	}
}
