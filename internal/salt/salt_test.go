package salt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"unskew/internal/hadoop/partition"
	"unskew/internal/memory"
	"unskew/internal/value/scan"
)

func TestAimedSaltsLandAndComeOff(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, reducers := range []int{1, 2, 7, 10, 31, 32, 62, 100, 256, 961, 5000} {
		aimer := NewAimer(reducers, Mark)
		for range 5000 {
			key := []byte([]string{"5", "", "x_", "é_1", strconv.FormatUint(rng.Uint64(), 36)}[min(rng.IntN(20), 4)])
			want := rng.IntN(reducers)
			salted := aimer.Aim(partition.Hash(key), want).Append(slices.Clone(key), Mark)
			if got := partition.Of(partition.Hash(salted), reducers); got != want || string(Strip(salted, Mark)) != string(key) {
				t.Fatalf("%q goes to reducer %d of %d, want %d", salted, got, reducers, want)
			}
		}
	}
}

// deal salts records whose keys are numbers, and returns each reducer's load by
// Hadoop's hash of the keys that come out.
func deal(t *testing.T, records []int, reducers int) (loads []int64, changed bool) {
	loads = make([]int64, reducers)
	stream := NewStream(Options{Reducers: reducers}, memory.Task*3/4, func(_ int, salted *Salted) error {
		homes := make([]int, len(salted.Keys))
		for id, key := range salted.Keys {
			homes[id] = partition.Of(partition.Hash(key.In(salted.Data)), reducers)
		}
		for _, id := range salted.Of {
			loads[homes[id]]++
		}
		changed = changed || salted.Changed
		return nil
	})
	var data []byte
	var keys []scan.Span
	var err error
	for batch := range slices.Chunk(records, 4000) {
		data, keys = data[:0], keys[:0]
		for _, key := range batch {
			start := len(data)
			data = strconv.AppendInt(data, int64(key), 10)
			keys = append(keys, scan.Span{Start: uint32(start), End: uint32(len(data))})
		}
		if err = stream.Add(scan.Padded(data), keys, 0); err != nil {
			break
		}
	}
	if err := stream.Close(int64(len(records)), err); err != nil {
		t.Fatal(err)
	}
	return loads, changed
}

func draw(n int, key func(i int) int) []int {
	records := make([]int, n)
	for i := range records {
		records[i] = key(i)
	}
	return records
}

func TestReducersEndEven(t *testing.T) {
	const lines = 2_000_000
	rng := rand.New(rand.NewPCG(1, 0))
	zipf := rand.NewZipf(rng, 1.1, 1, 1e6)
	mixed := func(share float64, hot func(i int) int) func(int) int {
		return func(i int) int {
			if rng.Float64() < share {
				return hot(i)
			}
			return rng.IntN(500_000)
		}
	}
	for name, records := range map[string][]int{
		"classic":    draw(lines, func(int) int { return []int{1, 2, 3, 4, 6, 7, 8, 9, 10, 5}[min(rng.IntN(100), 9)] }),
		"zipf":       draw(lines, func(int) int { return int(zipf.Uint64()) }),
		"moving":     draw(lines, mixed(0.5, func(i int) int { return i / 70_000 })),
		"faint":      draw(lines, mixed(0.0003, func(int) int { return 7 })),
		"late":       draw(lines, func(i int) int { return []int{rng.IntN(500_000), 7}[i/(lines-lines/100)] }),
		"fifty each": draw(lines, func(i int) int { return i % (lines / Frequent) * 310 }),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sorted := slices.Sorted(slices.Values(records))
			for _, reducers := range []int{10, 31, 256} {
				limit := Even
				if name == "classic" {
					limit = 1.01
				}
				if loads, _ := deal(t, records, reducers); partition.Imbalance(loads) > limit {
					t.Errorf("%d reducers: imbalance %.4f", reducers, partition.Imbalance(loads))
				}
			}
			if loads, _ := deal(t, sorted, 256); partition.Imbalance(loads) > 1.1 {
				t.Errorf("sorted: imbalance %.4f", partition.Imbalance(loads))
			}
		})
	}
}

func TestWhatNeedsNoSaltGetsNone(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, c := range []struct {
		records  []int
		reducers int
	}{
		{draw(MinLines-1, func(int) int { return 5 }), 10},
		{draw(5000, func(int) int { return 5 }), 1},
		{draw(20_000, func(int) int { return rng.IntN(10) }), 10},
		{draw(2000, func(int) int { return rng.Int() }), 10},
		{draw(2_000_000, func(int) int { return rng.Int() }), 256},
	} {
		t.Run(fmt.Sprint(len(c.records), "-lines"), func(t *testing.T) {
			if _, changed := deal(t, c.records, c.reducers); changed {
				t.Error("a key was salted")
			}
		})
	}
}
