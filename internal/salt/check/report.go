package check

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"unskew/internal/message"
)

// A Share is what one reducer had of a key that may be split.
type Share struct {
	Key             string
	Own, Replicated Witnesses
	Answered        bool   // the reducer printed a line under the key
	Untabbed        []byte // a line that it printed, if none had a tab
}

// The most witnesses of a key that are passed on, and that a test uses.
const mostOwn, mostReplicated = 192, 8

// WriteReport stores how many records a reducer had, and its shares.
func WriteReport(w io.Writer, load int64, shares []*Share) error {
	for _, share := range shares {
		share.Own.trim(mostOwn)
		share.Replicated.trim(mostReplicated)
	}
	encoder := gob.NewEncoder(w)
	return cmp.Or(encoder.Encode(load), encoder.Encode(shares))
}

// ReadLoad returns the number of records in a report.
func ReadLoad(r io.Reader) (load int64, err error) {
	err = gob.NewDecoder(r).Decode(&load)
	return load, err
}

// A Key is all the shares of one.
type Key struct {
	Text   string
	Shares int

	own, replicated Witnesses
	hasEmptyShare   bool   // one had only replicated records
	unanswered      *Share // one for which the reducer printed nothing under the key
}

// Records returns how many the key has, without those that were replicated.
func (k *Key) Records() int64 { return k.own.Count }

// lacksPartner reports whether one side of a join has no record of the key, so that printing nothing may be right.
func (k *Key) lacksPartner() bool { return k.own.Count == 0 || k.replicated.Count == 0 }

// Keys gathers the shares of a job.
type Keys map[string]*Key

// Read adds the shares of a report.
func (keys Keys) Read(r io.Reader) error {
	var shares []*Share
	decoder := gob.NewDecoder(r)
	if err := cmp.Or(decoder.Decode(new(int64)), decoder.Decode(&shares)); err != nil {
		return err
	}
	for _, share := range shares {
		k := keys[share.Key]
		if k == nil {
			k = &Key{Text: share.Key, replicated: share.Replicated} // Every share has the same.
			keys[share.Key] = k
		}
		k.Shares++
		k.own.join(&share.Own)
		k.hasEmptyShare = k.hasEmptyShare || share.Own.Count == 0
		if !share.Answered && share.Own.Count > 0 {
			k.unanswered = &Share{Untabbed: share.Untabbed}
		}
	}
	return nil
}

// Split returns the keys that have several shares, the heaviest first.
func (keys Keys) Split() []*Key {
	split := slices.DeleteFunc(slices.Collect(maps.Values(keys)), func(k *Key) bool { return k.Shares < 2 })
	slices.SortFunc(split, func(a, b *Key) int {
		return cmp.Or(cmp.Compare(b.Records(), a.Records()), strings.Compare(a.Text, b.Text))
	})
	return split
}

// Answered fails if the reducer printed nothing under a key for one of its shares,
// which a merge command could then not bring together with the others.
func (j *Job) Answered(split []*Key) error {
	for _, k := range split {
		if j.Merge == nil || k.unanswered == nil || j.Replicates && k.lacksPartner() {
			continue
		}
		key := message.Quote([]byte(k.Text))
		if line := k.unanswered.Untabbed; len(line) > 0 {
			return &Refusal{k.Text, fmt.Sprintf("the reducer printed lines with no tab, such as %s, so the shares of the key %s cannot be brought together; "+
				"have it print the key, a tab and the result, or else %s", message.Quote(line), key, j.keepWhole())}
		}
		return &Refusal{k.Text, fmt.Sprintf("the reducer printed nothing under the key %s, which was split over several reducers, "+
			"so it is filtering or renaming partial results; have it print every key as it came, and move that step to --merge.%s", key, j.cures())}
	}
	return nil
}
