package check

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"unskew/internal/hadoop/shuffle"
)

// A trial is the records on which one key is tested.
type trial struct {
	key             *Key
	own, replicated []shuffle.Record
}

// newTrial has the first record twice. As the records are in order, the shares are as unlike as can be.
func newTrial(k *Key) trial {
	own := k.own.pick(mostOwn)
	return trial{k, slices.Concat(own[:min(len(own), 1)], own), k.replicated.pick(mostReplicated)}
}

func (t trial) enlarged(size int) trial {
	t.own = slices.Repeat(t.own, size/len(t.own)+1)[:size]
	return t
}

const shareCount = 4

// shares returns one record, about a quarter, and the rest, each with the
// replicated records. If a real share had only those, so has one here.
func (t trial) shares() (shares [shareCount][]shuffle.Record) {
	n := len(t.own)
	bounds := [shareCount + 1]int{0, min(1, n), min(2+n/4, n), n, n}
	for i := range shares {
		own := t.own[bounds[i]:bounds[i+1]]
		if len(own) > 0 || n == 0 || t.key.hasEmptyShare && i == shareCount-1 {
			shares[i] = slices.Concat(t.replicated, own)
		}
	}
	return shares
}

// answers are the rows for some keys, kept whole and in shares.
type answers struct {
	whole, split         []string
	onlyWhole, onlySplit []string
}

func (a answers) agrees() bool { return len(a.onlyWhole)+len(a.onlySplit) == 0 }

// try runs the reducer on the trials' records, whole and in shares.
func (j *Job) try(ctx context.Context, trials []trial) (got answers, err error) {
	var whole []shuffle.Record
	shares := make([][]shuffle.Record, shareCount)
	for _, t := range trials {
		whole = append(append(whole, t.replicated...), t.own...)
		for i, share := range t.shares() {
			shares[i] = append(shares[i], share...)
		}
	}
	if j.Rules.OrdersGroups() { // A merge must not count on the shares' order.
		slices.Reverse(shares)
	}
	printed, err := j.runEach(ctx, j.Reducer, j.Rules, append(shares, whole))
	if err != nil {
		return got, err
	}
	got.whole, got.split = printed[shareCount], slices.Concat(printed[:shareCount]...)
	floats := slices.ContainsFunc(got.split, floatSyntax.MatchString)
	if j.Merge != nil {
		if got, err = j.merge(ctx, got); err != nil {
			return got, err
		}
	}
	floats = floats || slices.ContainsFunc(got.whole, floatSyntax.MatchString)
	got.onlyWhole, got.onlySplit = difference(got.whole, got.split, floats)
	return got, nil
}

// merge passes both answers through the merge command, as that may also finish
// them: it may divide a sum by a count. But if it is the reducer itself, it must
// give what the reducer gave for the whole.
func (j *Job) merge(ctx context.Context, got answers) (answers, error) {
	inputs := [][]shuffle.Record{j.results(got.split), j.results(got.whole)}
	isReducer := slices.Equal(j.Merge, j.Reducer)
	if isReducer {
		inputs[1] = nil
	}
	merged, err := j.runEach(ctx, j.Merge, j.Rules.ForResults(), inputs)
	if err != nil {
		return got, err
	}
	got.split = merged[0]
	if !isReducer {
		got.whole = merged[1]
	}
	return got, nil
}

// results returns the records of a reducer's or combiner's rows.
func (j *Job) results(rows []string) (records []shuffle.Record) {
	rules := j.Rules.ForResults()
	for _, text := range rows {
		records = append(records, rules.Parse([]byte(text)))
	}
	return records
}

// runEach runs a reducer on each list of records. As on Hadoop, there are no rows for no records.
func (j *Job) runEach(ctx context.Context, words []string, rules *shuffle.Rules, inputs [][]shuffle.Record) ([][]string, error) {
	rows := make([][]string, len(inputs))
	var running errgroup.Group
	for i, records := range inputs {
		if len(records) > 0 {
			running.Go(func() (err error) {
				rows[i], err = j.rowsOf(ctx, words, rules.Sorted(records))
				return err
			})
		}
	}
	return rows, running.Wait()
}
