package sorter

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type pair struct{ key, value string }

func randomKey(rng *rand.Rand) string {
	// Prefixes end around the 16 bytes of a head, and 0xff mimics a run's end.
	key := strings.Repeat([]string{"\x00", "k", "\xff"}[rng.IntN(3)], []int{0, 0, 7, 8, 15, 16, 200}[rng.IntN(7)])
	for range rng.IntN(4) {
		key += []string{"\x00", "a", "\xff"}[rng.IntN(3)]
	}
	return key
}

func TestMergedRunsMatchAStableSort(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		partitions := []int{1, 2, 256, 257, 70_000}[rng.IntN(5)]
		space, err := NewSpace(Options{Size: 1 << (9 + rng.IntN(12)), Partitions: partitions, ShortRuns: seed%2 == 0})
		check(t, err)
		runs, want := map[int][]Run{}, map[int][]pair{}
		keep := func(partition int, sorted Source) error {
			run, err := space.Write(t.Context(), sorted)
			runs[partition] = append(runs[partition], run)
			return err
		}
		for i := range rng.IntN(3000) {
			partition := (partitions - 1) * rng.IntN(3) / 2
			p := pair{randomKey(rng), strings.Repeat(strconv.Itoa(i), rng.IntN(3))}
			if rng.IntN(1000) == 0 {
				p.value = strings.Repeat("long", rng.IntN(100_000))
			}
			want[partition] = append(want[partition], p)
			key, value := []byte(p.key), []byte(p.value)
			if !space.Add(partition, key, value) {
				check(t, space.Drain(keep))
				if !space.Add(partition, key, value) {
					check(t, keep(partition, func(out Sink) error { return out(key, value) }))
				}
			}
		}
		check(t, space.Drain(keep))

		for partition, want := range want {
			slices.SortStableFunc(want, func(a, b pair) int { return strings.Compare(a.key, b.key) })
			merged, err := space.Merge(t.Context(), runs[partition])
			check(t, err)
			var got []pair
			check(t, merged(func(key, value []byte) error {
				got = append(got, pair{string(key), string(value)})
				return nil
			}))
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: partition %d differs: got %d records, want %d", seed, partition, len(got), len(want))
			}
		}
		space.Close()
	}
}

func TestCancellationStopsWritesAndMerges(t *testing.T) {
	space, err := NewSpace(Options{Size: 1 << 20, Partitions: 1})
	check(t, err)
	defer space.Close()
	one := func(out Sink) error { return out([]byte("key"), nil) }
	run, err := space.Write(t.Context(), one)
	check(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := space.Write(ctx, one); !errors.Is(err, context.Canceled) {
		t.Errorf("Write: got %v", err)
	}
	merged, err := space.Merge(ctx, []Run{run})
	check(t, err)
	if err := merged(func(_, _ []byte) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("Merge: got %v", err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
