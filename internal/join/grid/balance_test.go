package grid_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"unskew/internal/job"
	"unskew/internal/join/grid"
	"unskew/internal/join/row"
	"unskew/internal/value/scan"
)

// A shape is how many rows each key has on each side. Key 0 is the missing one.
type shape [][2]int64

const million = 1_000_000

// even returns that many keys with the same rows.
func even(keys int, left, right int64) shape {
	s := make(shape, 1+keys)
	for key := 1; key <= keys; key++ {
		s[key] = [2]int64{left, right}
	}
	return s
}

func (s shape) with(key int, left, right int64) shape {
	s[key] = [2]int64{left, right}
	return s
}

// zipf deals about that many rows of a side to the keys, by their ranks.
func (s shape) zipf(side job.Side, rows, exponent float64) shape {
	rng, total := rand.New(rand.NewPCG(1, uint64(side))), 0.0
	for rank := 1; rank < len(s); rank++ {
		total += math.Pow(float64(rank), -exponent)
	}
	for rank := 1; rank < len(s); rank++ {
		s[rank][side] = int64(rows*math.Pow(float64(rank), -exponent)/total + rng.Float64())
	}
	return s
}

func (s shape) swapped() shape {
	for key, rows := range s {
		s[key] = [2]int64{rows[job.Right], rows[job.Left]}
	}
	return s
}

// thin returns how many of some rows are in a sample of one row in factor.
func thin(rng *rand.Rand, rows int64, factor float64) (seen int64) {
	if factor == 1 {
		return rows
	}
	for at := int64(0); ; seen++ {
		at += 1 + int64(math.Log(1-rng.Float64())/math.Log(1-1/factor))
		if at > rows {
			return seen
		}
	}
}

func keyOf(buffer []byte, key int) []byte {
	if key == 0 {
		return buffer[:0]
	}
	return scan.Padded(strconv.AppendInt(buffer[:0], int64(key), 10))
}

func (s shape) place(kind job.JoinType, reducers int, factors [2]float64) (*grid.Table, grid.Loads) {
	rng, placer, buffer := rand.New(rand.NewPCG(2, 0)), grid.NewPlacer(kind, reducers, factors, 1), make([]byte, 0, 128)
	for key, rows := range s {
		seen := [2]int64{thin(rng, rows[job.Left], factors[job.Left]), thin(rng, rows[job.Right], factors[job.Right])}
		if seen != [2]int64{} {
			placer.Add(0, grid.Count{Key: keyOf(buffer, key), Rows: seen})
		}
	}
	return placer.Place()
}

// work is what each reducer does in a join.
type work struct {
	read, written []int64
	in            int64 // rows that must be sent, without copies
}

// route sends every row as a mapper would.
func (s shape) route(kind job.JoinType, table *grid.Table) work {
	w := work{read: make([]int64, table.Reducers), written: make([]int64, table.Reducers)}
	grids, buffer := map[string]*grid.Grid{}, make([]byte, 0, 128)
	for i := range table.Grids {
		grids[table.Grids[i].Key] = &table.Grids[i]
	}
	for _, side := range job.Sides {
		for i := int64(0); i < s[0][side] && kind.KeepsLone(side); i++ {
			w.read[i%int64(table.Reducers)]++
			w.written[i%int64(table.Reducers)]++
			w.in++
		}
	}
	for key, rows := range s[1:] {
		if !kind.Pairs() {
			rows[job.Right] = min(rows[job.Right], 1)
		}
		w.in += rows[job.Left] + rows[job.Right]
		text := keyOf(buffer, 1+key)
		g := grids[string(text)]
		if g == nil {
			w.add(kind, table.Home(row.FixedHasher.Of(text)), rows, rows)
			continue
		}
		for reducer, cell := range cells(g, rows, grid.Turn(row.FixedHasher.Of(text))) {
			w.add(kind, reducer, *cell, rows)
		}
	}
	return w
}

// cells returns how many of a key's rows each of its reducers gets.
func cells(g *grid.Grid, rows [2]int64, turn grid.Turn) map[int]*[2]int64 {
	byReducer := map[int]*[2]int64{}
	var reducers []int
	for _, side := range job.Sides {
		for range rows[side] {
			turn = turn.Next()
			reducers = g.Reducers(reducers[:0], side, turn)
			for _, reducer := range reducers {
				if byReducer[reducer] == nil {
					byReducer[reducer] = new([2]int64)
				}
				byReducer[reducer][side]++
			}
		}
	}
	return byReducer
}

// add counts the rows that a reducer gets, of all that a key has.
func (w *work) add(kind job.JoinType, reducer int, got, all [2]int64) {
	w.read[reducer] += got[job.Left] + got[job.Right]
	if kind != job.Anti {
		w.written[reducer] += got[job.Left] * got[job.Right]
	}
	for _, side := range job.Sides {
		if all[side.Other()] == 0 && kind.KeepsLone(side) {
			w.written[reducer] += got[side]
		}
	}
}

func totalAndMost(loads []int64) (total, most float64) {
	for _, load := range loads {
		total, most = total+float64(load), max(most, float64(load))
	}
	return total, most
}

// excess returns what the busiest reducer writes over the mean, and what it reads over the least that it must.
func (w work) excess() (written, read float64) {
	reducers := float64(len(w.read))
	out, mostWritten := totalAndMost(w.written)
	_, mostRead := totalAndMost(w.read)
	out = max(out, float64(w.in)/50) // an output so small beside the input keeps no reducer busy
	return mostWritten / (out / reducers), mostRead / max(float64(w.in)/reducers, 2*math.Sqrt(out/reducers))
}

// A setting is a way to run a join.
type setting struct {
	kind     job.JoinType
	reducers int
	factors  [2]float64
}

var counted = [2]float64{1, 1}

// The driver counts sides of a million short rows whole, and samples larger ones.
var settings = []setting{
	{job.Full, 100, counted}, {job.Inner, 97, [2]float64{4, 1}}, {job.LeftJoin, 37, [2]float64{4, 4}}, {job.Semi, 100, counted}, {job.Anti, 10, counted},
}

func (s shape) run(t *testing.T, in setting) work {
	t.Helper()
	table, loads := s.place(in.kind, in.reducers, in.factors)
	w := s.route(in.kind, table)
	if written, read := w.excess(); written > 1.1 || read > 2 {
		t.Errorf("%v: the busiest reducer writes %.2f times the mean, and reads %.2f times the least", in, written, read)
	}
	for reducer := 0; reducer < in.reducers && in.factors == counted; reducer++ {
		if got, foreseen := float64(w.written[reducer]), loads.Placed[reducer].Written; math.Abs(got-foreseen) > 0.05*foreseen+100 {
			t.Errorf("%v: reducer %d writes %.0f rows, and not %.0f", in, reducer, got, foreseen)
		}
	}
	return w
}

func TestSkewedJoinsAreBalanced(t *testing.T) {
	const keys = 30_000
	for name, s := range map[string]shape{
		"left":         even(keys, 20, 1).with(1, million/2, 1),
		"right":        even(keys, 20, 1).with(1, million/2, 1).swapped(),
		"both":         even(keys, 20, 10).with(1, million/2, 2000),
		"square":       even(keys, 15, 15).with(1, 100_000, 100_000),
		"several":      even(keys, 10, 2).with(1, 200_000, 50).with(2, 3000, 3000).with(3, 40, 300_000).with(4, 200_000, 0).with(5, 0, 100_000),
		"no partner":   even(keys, 20, 1).with(1, million/2, 0).with(2, 0, million/4),
		"missing":      even(keys, 20, 1).with(0, million/2, million/10),
		"zipf":         even(keys, 0, 1).zipf(job.Left, million, 1.1).with(0, million/10, 0).with(20, 7000, 0),
		"shallow zipf": even(keys, 0, 1).zipf(job.Left, million, 0.7),
		"zipf on both": even(keys, 0, 0).zipf(job.Left, million, 1).zipf(job.Right, million/4, 1),
		"few keys":     even(13, 80_000, 30),
		"some keys":    even(150, 7000, 3),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, in := range settings {
				s.run(t, in)
			}
		})
	}
}

func TestEvenDataIsNotCopied(t *testing.T) {
	for name, s := range map[string]shape{
		"unique": even(million/4, 1, 1), "lookup": even(1000, 1000, 1), "many to many": even(1000, 1000, 1000), "rare on the right": even(5000, 200, 20),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, in := range append(settings, setting{job.Full, 100, [2]float64{16, 16}}) {
				w := s.run(t, in)
				if read, _ := totalAndMost(w.read); read != float64(w.in) {
					t.Errorf("%v: %.0f rows are read, of %d", in, read, w.in)
				}
			}
		})
	}
}

// Counts and factors are arbitrary, as those of a sample that misleads.
func TestEachPairMeetsOnceAndOnlyASeenSideIsSplit(t *testing.T) {
	split := 0
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 3))
		draw := func() int64 { return rng.Int64N(1 << rng.IntN(14)) }
		kind, seen := job.JoinTypes[rng.IntN(len(job.JoinTypes))], even(1+rng.IntN(20), 0, 0)
		placer := grid.NewPlacer(kind, 1+rng.IntN(120), [2]float64{float64(1 + rng.IntN(2)*99), float64(1 + rng.IntN(2)*9)}, 1)
		for key := range seen {
			seen[key] = [2]int64{draw(), draw()}
			placer.Add(0, grid.Count{Key: keyOf(nil, key), Rows: seen[key]})
		}
		table, _ := placer.Place()
		for _, g := range table.Grids {
			key, _ := strconv.Atoi(g.Key)
			for _, side := range job.Sides {
				if !g.Splits(side) {
					continue
				}
				split++
				if seen[key][side] == 0 || side == job.Right && !kind.Pairs() {
					t.Fatalf("seed %d: the %s of a %s join is split for a key with %v rows", seed, side, kind, seen[key])
				}
			}
			var pairs int64
			for _, cell := range cells(&g, [2]int64{70, 50}, grid.Turn(rng.Uint32())) {
				pairs += cell[job.Left] * cell[job.Right]
			}
			if pairs != 70*50 {
				t.Fatalf("seed %d: %d pairs meet in %v", seed, pairs, g)
			}
		}
	}
	if split < 300 {
		t.Errorf("only %d sides were split", split)
	}
}

func TestATableOfLongKeysIsSmallAndTheSameOnAnyThreads(t *testing.T) {
	const keys, length = 5000, 4000
	var tables []*grid.Table
	for _, threads := range []int{1, 3} {
		placer := grid.NewPlacer(job.Inner, 50, counted, threads)
		for key := range keys {
			text := append(bytes.Repeat([]byte("k"), length), strconv.Itoa(key)...)
			placer.Add(key%threads, grid.Count{Key: scan.Padded(text), Rows: [2]int64{int64(2 + key%97*(key%13)), 1}})
		}
		table, _ := placer.Place()
		tables = append(tables, table)
	}
	if n := len(tables[0].Grids); n == 0 || n*length > 5<<20 || !reflect.DeepEqual(tables[0].Grids, tables[1].Grids) {
		t.Errorf("the tables have %d and %d keys", n, len(tables[1].Grids))
	}
}
