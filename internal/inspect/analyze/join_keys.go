package analyze

import (
	"unskew/internal/job"
	joincensus "unskew/internal/join/census"
	"unskew/internal/join/grid"
	"unskew/internal/join/row"
	"unskew/internal/output"
	"unskew/internal/value/decimal"
	"unskew/internal/value/partial"
)

// A key is ranked by three cells: its records on each side, and then its rows.
const rowsCell, joinCells = 2, 3

// joinKeys is one pass over the counted keys of a join.
type joinKeys struct {
	kind    job.JoinType
	factors [2]float64
	placer  *grid.Placer
	tops    [joinCells]output.Top
	tallies []*joinTally // by thread
}

// A joinTally is what one thread has seen of each side.
type joinTally struct {
	keys, noKey, noPartner [2]int64
	unranked               partial.Batch
}

func newJoinKeys(kind job.JoinType, reducers int, factors [2]float64, threads int) *joinKeys {
	k := &joinKeys{kind: kind, factors: factors, placer: grid.NewPlacer(kind, reducers, factors, threads)}
	for cell := range k.tops {
		k.tops[cell].N = maxHot
	}
	for range threads {
		k.tallies = append(k.tallies, &joinTally{unranked: partial.Batch{Cells: partial.NewCells(joinCells)}})
	}
	return k
}

func (k *joinKeys) add(thread int, count grid.Count) {
	const batchSize = 8 << 10 // bytes of keys
	k.placer.Add(thread, count)
	t := k.tallies[thread]
	if len(count.Key) == 0 {
		t.noKey = count.Rows
		return
	}
	var records [2]float64
	for _, side := range job.Sides {
		records[side] = grid.Estimate(count.Rows[side], k.factors[side])
		t.keys[side] += min(count.Rows[side], 1)
		if count.Rows[side.Other()] == 0 {
			t.noPartner[side] += count.Rows[side]
		}
	}
	rows := grid.LoadOf(k.kind, records).Written
	t.unranked.Append(count.Key, []decimal.Number{decimal.Int(whole(records[job.Left])), decimal.Int(whole(records[job.Right])), decimal.Int(whole(rows))})
	if len(t.unranked.Data) >= batchSize {
		k.rank(t)
	}
}

func (k *joinKeys) rank(t *joinTally) {
	for cell := range k.tops {
		k.tops[cell].Add(&t.unranked, t.unranked.Cells[cell])
	}
	t.unranked.Reset()
}

// describe returns an analysis that has no verdict yet.
func (k *joinKeys) describe(result joincensus.Result) *Join {
	for _, t := range k.tallies {
		k.rank(t)
	}
	table, loads := k.placer.Place()
	j := &Join{Hashed: workOf(loads.Hashed), Placed: workOf(loads.Placed)}
	j.Rows = j.Hashed.Written.Total()
	for _, g := range table.Grids {
		if g.Splits(job.Left) || g.Splits(job.Right) {
			j.Split++
		}
	}
	// A key that gives one row explains nothing.
	j.Productive = k.named(table, rowsCell, max(k.hotFrom(j.Rows, table.Reducers), 2))
	for _, side := range job.Sides {
		s := k.describeSide(side, result)
		s.Hot = k.named(table, int(side), max(k.hotFrom(s.Records, table.Reducers), 2))
		if heaviest := k.named(table, int(side), 1); heaviest != nil {
			s.Example = heaviest[0]
		}
		j.Sides[side] = s
	}
	return j
}

func (k *joinKeys) describeSide(side job.Side, result joincensus.Result) Side {
	tally := result.Tallies[side]
	s := Side{Records: tally.Records, Blank: tally.Blank, Bad: tally.Bad, Filtered: tally.Filtered}
	for _, t := range k.tallies {
		s.Keys, s.NoKey, s.NoPartner = s.Keys+t.keys[side], s.NoKey+t.noKey[side], s.NoPartner+t.noKey[side]+t.noPartner[side]
	}
	if coverage := result.Coverages[side]; coverage != nil {
		s.Sample = &Sample{s.Records, *coverage}
	}
	for _, count := range []*int64{&s.Records, &s.NoKey, &s.NoPartner} {
		*count = whole(float64(*count) * k.factors[side])
	}
	if result.Coverages[side.Other()] != nil {
		s.NoPartner = Unknown
	}
	return s
}

// hotFrom returns the least of some records or rows for which a key is named.
func (k *joinKeys) hotFrom(all int64, reducers int) int64 {
	share := onePercent
	if k.factors != [2]float64{1, 1} {
		share /= 2 // an estimate may fall short
	}
	return hotFrom(all, share, reducers)
}

// named returns the keys that have at least so much in a cell.
func (k *joinKeys) named(table *grid.Table, cell int, least int64) (keys []JoinKey) {
	for _, ranked := range k.tops[cell].Rows() {
		if ranked.Value.Int64() < least {
			break
		}
		cells := ranked.Cells
		key := JoinKey{columnsOf(ranked.Key), [2]int64{cells[job.Left].Int64(), cells[job.Right].Int64()}, cells[rowsCell].Int64(), 1}
		if place, found := table.Find(ranked.Key, row.FixedHasher.Of(ranked.Key)); found {
			key.Reducers = 0
			for _, strip := range table.Grids[place].Strips {
				key.Reducers += len(strip.Cells)
			}
		}
		keys = append(keys, key)
	}
	return keys
}

func workOf(loads []grid.Load) (w Work) {
	for _, load := range loads {
		w.Read, w.Written = append(w.Read, whole(load.Read)), append(w.Written, whole(load.Written))
	}
	return w
}
