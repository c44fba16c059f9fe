// Package analyze tells, before a job runs, how its keys will load its reducers.
//
// It counts the records of each key as the direct engine would, in bounded
// memory, and then goes over the keys once. Unsalted loads are those of Hadoop's
// partitioner, and salted loads those of a salt.Salter. No figure depends on
// the number of threads or on memory, and none is an estimate unless
// Analysis.Sample says so.
package analyze

import (
	"math"
	"slices"

	"unskew/internal/hadoop/partition"
	"unskew/internal/salt/sample"
	"unskew/internal/value/key"
)

// An Analysis describes the keys of a job.
type Analysis struct {
	Records    int64
	Keys       int64   // different ones; of a sample, only those in it
	Blank, Bad int64   // lines left out; of a sample, only those in it
	Filtered   int64   // records that --where has ruled out; of a sample, likewise
	Sample     *Sample // nil if every record was read

	Hot      []Key   // hottest first
	HotShare float64 // every key with this share is among them
	Culprit  Key     // the heaviest key of the busiest unsalted reducer

	Unsalted, Salted Loads
	Placed           Loads // with whole keys placed; only for a user's own job
	Combined         Loads // at most this much gets past a combiner in each map task
	More             []Outlook
	Floor            int64 // the heaviest key's records, below which no number of reducers can go

	Check *Check // only for a user's own job

	Verdict Verdict
	Reason  Reason
}

// A Sample is the part of the input that estimates come from.
type Sample struct {
	Records int64 // in the sample
	sample.Coverage
}

// A Key is one key with its records.
type Key struct {
	Columns [][]byte
	Count   int64
	Share   float64 // of all records, from 0 to 1
	Reducer int     // without salts
}

func columnsOf(flat []byte) (columns [][]byte) {
	for column := range key.Columns(flat) {
		columns = append(columns, key.Restore(nil, column))
	}
	return columns
}

// Loads are input records by reducer.
type Loads []int64

// Max returns the load that the job waits for.
func (l Loads) Max() int64 { return slices.Max(l) }

// Busiest returns the first reducer with that load.
func (l Loads) Busiest() int { return slices.Index(l, l.Max()) }

// Imbalance returns the largest load over the mean.
func (l Loads) Imbalance() float64 { return partition.Imbalance(l) }

func (l Loads) add(more Loads) {
	for reducer, load := range more {
		l[reducer] += load
	}
}

// fold returns the loads of a number of reducers that divides len(l).
func (l Loads) fold(reducers int) Loads {
	folded := make(Loads, reducers)
	for part := range slices.Chunk(l, reducers) {
		folded.add(part)
	}
	return folded
}

// An Outlook is what another number of reducers would bring, with no salts.
type Outlook struct {
	Reducers int
	Max      int64 // the busiest one's load
}

// extrapolate turns the counts of a sample into estimates for the whole input.
func (a *Analysis) extrapolate(factor float64) {
	counts := []*int64{&a.Records, &a.Floor, &a.Culprit.Count}
	for i := range a.Hot {
		counts = append(counts, &a.Hot[i].Count)
	}
	for i := range a.More {
		counts = append(counts, &a.More[i].Max)
	}
	for _, loads := range []Loads{a.Unsalted, a.Salted, a.Placed, a.Combined} {
		for i := range loads {
			counts = append(counts, &loads[i])
		}
	}
	for _, count := range counts {
		*count = int64(math.Round(float64(*count) * factor))
	}
}
