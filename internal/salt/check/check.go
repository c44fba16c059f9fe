// Package check tests, on a job's own records, that splitting a key keeps the
// answer of the user's reducer.
//
// It runs the reducer on some records of the key, and again on shares of them,
// and compares the answers after the merge command. The shares are unequal, or a
// mean of means would pass, and one record is in two of them, or a count of
// distinct values might. It is a test and not a proof.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"unskew/internal/hadoop/shuffle"
	"unskew/internal/message"
	"unskew/internal/salt/sample"
)

// A Job is the part of a user's own that follows the shuffle.
type Job struct {
	Rules      *shuffle.Rules
	Reducer    []string
	Merge      []string // nil if what the reducer prints is final
	Replicates bool     // some input is replicated
	Workspace  *sample.Workspace
}

// A Refusal says that splitting keys is not known to keep the answer, and what to do.
type Refusal struct {
	Key  string
	text string
}

func (r *Refusal) Error() string { return r.text }

const (
	// mostRecords bounds the witnesses of all keys together. Lighter keys are not tested.
	mostRecords = 20_000
	// The heaviest key is tested again with its witnesses repeated: up to largeTrial
	// records, for a reducer that keeps its top thousand, and up to hugeTrial if
	// nothing is printed, for one that prints only frequent keys.
	largeTrial, hugeTrial = 8_000, 1_000_000
	// mostAlone is how many keys may be run one by one, to see whether they print anything.
	mostAlone = 8
)

// Keys tests the keys that a job has split, the heaviest first, and returns how many of them it has tested.
func (j *Job) Keys(ctx context.Context, split []*Key) (tested int, err error) {
	trials := firstTrials(split)
	if len(trials) == 0 {
		return 0, nil
	}
	rows, err := j.agree(ctx, trials)
	if err == nil {
		_, err = j.agreeEnlarged(ctx, trials[0], largeTrial)
	}
	if err == nil {
		err = j.Answered(split)
	}
	if err == nil {
		err = j.checkShown(ctx, trials, rows)
	}
	if _, failed := errors.AsType[*sample.ProgramError](err); failed {
		// Lines without their key, if there were any, are why a merge command fails.
		return 0, cmp.Or(j.Answered(split), fmt.Errorf("%w%s", err, j.cures()))
	}
	return len(trials), err
}

func firstTrials(keys []*Key) (trials []trial) {
	for records := 0; len(trials) < len(keys) && records < mostRecords; {
		t := newTrial(keys[len(trials)])
		trials, records = append(trials, t), records+len(t.own)+len(t.replicated)
	}
	return slices.DeleteFunc(trials, func(t trial) bool { return len(t.own)+len(t.replicated) == 0 })
}

// agree runs all the trials at once, and returns their answer unless splitting changes it.
func (j *Job) agree(ctx context.Context, trials []trial) (rows []string, _ error) {
	got, err := j.try(ctx, trials)
	if err != nil || got.agrees() {
		return got.whole, err
	}
	for len(trials) > 1 { // Halve them, to find one key at fault.
		before := len(trials)
		for _, half := range [][]trial{trials[:before/2], trials[before/2:]} {
			if part, err := j.try(ctx, half); err == nil && !part.agrees() {
				trials, got = half, part
				break
			}
		}
		if len(trials) == before {
			break
		}
	}
	return nil, j.refuse(trials, got)
}

// agreeEnlarged is agree for a key with up to that many records, if it has more than t.
func (j *Job) agreeEnlarged(ctx context.Context, t trial, most int) (rows []string, _ error) {
	size := int(min(t.key.Records(), int64(most/max(len(t.replicated), 1))))
	if size <= len(t.own) {
		return nil, nil
	}
	return j.agree(ctx, []trial{t.enlarged(size)})
}

// checkShown refuses trials whose answers agree only in being empty. A merge
// command may filter keys, so after one it is enough that any key has a row.
func (j *Job) checkShown(ctx context.Context, trials []trial, rows []string) error {
	if j.Merge != nil && len(rows) > 0 {
		return nil
	}
	printed := map[string]bool{}
	for _, text := range rows {
		first, _, _ := strings.Cut(text, "\t")
		printed[first] = true
	}
	unshown := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		return printed[t.key.Text] || j.Replicates && t.key.lacksPartner()
	})
	for _, t := range unshown[:min(len(unshown), mostAlone)] {
		rows, err := j.agree(ctx, []trial{t})
		if err == nil && len(rows) == 0 {
			rows, err = j.agreeEnlarged(ctx, t, hugeTrial)
		}
		switch {
		case err != nil, j.Merge != nil && len(rows) > 0:
			return err
		case len(rows) == 0:
			return &Refusal{t.key.Text, fmt.Sprintf("the key %s was split, and the check cannot tell whether that changes the answer: "+
				"on a test of its records, nothing is printed either way.%s", message.Quote([]byte(t.key.Text)), j.cures())}
		}
	}
	return nil
}

func (j *Job) refuse(trials []trial, got answers) error {
	key, records := trials[0].key.Text, 0
	for _, t := range trials {
		records += len(t.own) + len(t.replicated)
	}
	text := "splitting the key " + message.Quote([]byte(key))
	if len(trials) > 1 {
		text += fmt.Sprintf(" and %d more", len(trials)-1)
	}
	text += fmt.Sprintf(" changes the answer. On a test of %d records:", records)
	text += "\n    kept whole: " + describe(got.whole, got.onlyWhole)
	text += "\n    in shares:  " + describe(got.split, got.onlySplit)
	return &Refusal{key, text + j.cures()}
}

// describe shows an answer by the rows that the other lacks.
func describe(rows, only []string) string {
	const mostShown = 3
	var quoted []string
	for _, text := range only[:min(len(only), mostShown)] {
		quoted = append(quoted, message.Quote([]byte(text)))
	}
	switch list := strings.Join(quoted, ", "); {
	case len(rows) == 0:
		return "no rows"
	case len(quoted) == len(rows):
		return list
	case len(only) == 0:
		return fmt.Sprintf("%d row(s), all of which the other answer has too", len(rows))
	default:
		return fmt.Sprintf("%d rows, of which the other answer lacks %d, such as %s", len(rows), len(only), list)
	}
}

func (j *Job) keepWhole() string {
	if j.Replicates {
		return "leave out --merge, and give what you replicate as an ordinary input"
	}
	return "leave out --merge"
}

// cures returns lines to follow a message.
func (j *Job) cures() string {
	text := "\n  To keep keys whole, which is right for any reducer, " + j.keepWhole() + "."
	if j.Replicates {
		return text + "\n  To split them, replicate all of one side of the join, and print nothing for a replicated record by itself."
	}
	return text + "\n  To split a join, give its small side with --replicate INPUT, and pass --merge none." +
		"\n  To split a summary, have the reducer print what --merge can put together, such as a sum and a count for a mean."
}
