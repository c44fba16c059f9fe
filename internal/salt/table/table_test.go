package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// zipf returns the keys of that many records, of which a share has the key "hot".
func zipf(rng *rand.Rand, records int, hot, exponent float64, weight float64) (keys []Key) {
	counts, ranks := map[string]float64{}, rand.NewZipf(rng, exponent, 10, 200_000)
	for range records {
		if rng.Float64() < hot {
			counts["hot"] += weight
		} else {
			counts[fmt.Sprint(ranks.Uint64())] += weight
		}
	}
	for text, count := range counts {
		keys = append(keys, Key{Text: text, Weight: count, Copied: 1})
	}
	return keys
}

func TestASampleBalancesAllTheRecords(t *testing.T) {
	const records, sampled = 600_000, 200_000
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 0))
		reducers, hot, exponent := 2+rng.IntN(30), rng.Float64()*float64(seed%3)/3, 1.01+rng.Float64()
		all, sample := zipf(rng, records, hot, exponent, 1), zipf(rng, sampled, hot, exponent, records/sampled)
		for _, splits := range []bool{false, true} {
			made, _ := Place(sample, reducers)
			if splits {
				made, _ = Split(sample, reducers)
			}
			var stored bytes.Buffer
			if err := made.Write(&stored); err != nil {
				t.Fatal(err)
			}
			shipped, err := Read(&stored)
			if err != nil {
				t.Fatal(err)
			}
			loads, total, heaviest := make([]float64, reducers), 0.0, 0.0
			for _, k := range all {
				shares := shipped.Reducers([]byte(k.Text))
				if different := len(slices.Compact(slices.Sorted(slices.Values(shares)))); different != len(shares) || !splits && different != 1 {
					t.Fatalf("seed %d: %q goes to %v", seed, k.Text, shares)
				}
				for _, reducer := range shares {
					loads[reducer] += k.Weight/float64(len(shares)) + k.Copied
				}
				total, heaviest = total+k.total(), max(heaviest, k.total())
			}
			bound := 1.05 * max(total/float64(reducers), heaviest)
			if splits {
				bound = 1.1 * total / float64(reducers)
			}
			if slices.Max(loads) > bound {
				t.Errorf("seed %d, splits %v: loads %.0f are over %.0f", seed, splits, loads, bound)
			}
		}
	}
}

func TestEvenKeysAreNotSplit(t *testing.T) {
	var keys []Key
	for i := range 20 {
		keys = append(keys, Key{Text: fmt.Sprint(i), Weight: 1000})
	}
	made, _ := Split(keys, 10)
	for text, shares := range made.Heavy {
		if len(shares) > 1 {
			t.Errorf("%q is split over %v", text, shares)
		}
	}
}

func TestNoSampleSpreadsKeysEvenly(t *testing.T) {
	made, _ := Place(nil, 31) // for which Hadoop's hash looks only at a key's last byte
	loads := make([]int, 31)
	for i := range 310_000 {
		loads[made.Reducers(fmt.Append(nil, i))[0]]++
	}
	if slices.Max(loads) > 10_500 {
		t.Errorf("loads %v", loads)
	}
}
