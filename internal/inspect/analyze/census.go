package analyze

import (
	"math"

	"unskew/internal/group"
	"unskew/internal/hadoop/partition"
	"unskew/internal/output"
	"unskew/internal/salt"
	"unskew/internal/value/partial"
)

const (
	// onePercent is the share of the records from which a key is always named.
	onePercent = 0.01
	// maxHot leaves room for all keys with half that share.
	maxHot = 200
)

// multiples are the numbers of reducers to look ahead to, over the job's own.
// Each divides the next, so one table of loads serves them all.
var multiples = []int{2, 10, 100}

// A census is one pass over the counted keys.
type census struct {
	salts    salt.Options
	records  int64
	mapTasks int64   // a combiner passes a key on once in each
	hotShare float64 // from which keys are named
	hottest  output.Top
	// ownHash is the partitioner's in a user's own job, whose keys travel as they are.
	ownHash func(key []byte) uint32
}

// hotFrom returns the least of all records for which a key is named. With many reducers, less
// than that share is enough to fill half of one.
func hotFrom(all int64, share float64, reducers int) int64 {
	records := float64(all)
	return int64(math.Ceil(min(share*records, max(records/float64(2*reducers), salt.Frequent)) - 1e-6))
}

// take empties totals into an analysis that has no verdict yet.
func (c *census) take(totals *group.Totals) (*Analysis, error) {
	hot := hotFrom(c.records, c.hotShare, c.salts.Reducers)
	c.hottest.N = maxHot
	tallies := make([]*tally, totals.Threads())
	for thread := range tallies {
		tallies[thread] = c.newTally()
	}
	err := totals.Each(func(thread int, rows *partial.Batch) error {
		hottest := tallies[thread].add(rows, hot)
		c.hottest.Add(hottest, hottest.Cells[0])
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, t := range tallies[1:] {
		tallies[0].merge(t)
	}
	return c.describe(tallies[0]), nil
}

func (c *census) newTally() *tally {
	reducers, most := c.salts.Reducers, c.salts.Reducers
	for _, multiple := range multiples {
		if reducers*multiple <= salt.MaxReducers {
			most = reducers * multiple
		}
	}
	return &tally{
		mapTasks: c.mapTasks, fine: make(Loads, most), oneMore: make(Loads, reducers+1),
		combined: make(Loads, reducers), heaviest: make([]weighed, reducers), window: newWindow(reducers), salter: salt.New(c.salts), ownHash: c.ownHash,
	}
}

func (c *census) describe(t *tally) *Analysis {
	reducers := c.salts.Reducers
	a := &Analysis{Records: c.records, Keys: t.keys, HotShare: c.hotShare, Unsalted: t.fine.fold(reducers), Combined: t.combined}
	if c.ownHash != nil {
		a.Placed = t.window.place(reducers, a.Keys)
	}
	a.Salted = t.window.spread(c.salts, a.Records, a.Keys)
	if a.Records == 0 {
		return a
	}
	a.More = []Outlook{{reducers + 1, t.oneMore.Max()}}
	for _, multiple := range multiples {
		if more := reducers * multiple; more > reducers+1 && more <= len(t.fine) {
			a.More = append(a.More, Outlook{more, t.fine.fold(more).Max()})
		}
	}
	name := func(flat []byte, count int64) Key {
		var described salt.Key
		t.describe(&described, flat, count)
		return Key{columnsOf(flat), count, float64(count) / float64(a.Records), partition.Of(described.Hash, reducers)}
	}
	culprit := t.heaviest[a.Unsalted.Busiest()]
	a.Culprit = name(culprit.flat, culprit.weight)
	for _, row := range c.hottest.Rows() {
		a.Hot = append(a.Hot, name(row.Key, row.Value.Int64()))
	}
	for _, best := range t.heaviest {
		a.Floor = max(a.Floor, best.weight)
	}
	return a
}
