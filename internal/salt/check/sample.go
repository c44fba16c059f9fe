package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"unskew/internal/hadoop/shuffle"
	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/salt/sample"
	"unskew/internal/salt/table"
)

// A Sample holds, in memory, what a job's mapper has printed for a part of its input.
type Sample struct {
	rules  *shuffle.Rules
	inputs []*sampledInput
	lines  int
	uncut  int // lines with no separator
}

// A sampledInput is the records of one file.
type sampledInput struct {
	file    sample.File
	weight  float64
	records []shuffle.Record
}

func (in *sampledInput) isReplicated() bool { return in.file.Input == job.ReplicatedSource }

// NewSample returns an empty Sample.
func NewSample(rules *shuffle.Rules) *Sample { return &Sample{rules: rules} }

// Add keeps a copy of some lines.
func (s *Sample) Add(m sample.Mapped) error {
	at := len(s.inputs) - 1
	for at >= 0 && s.inputs[at].file != m.File {
		at--
	}
	if at < 0 {
		at, s.inputs = len(s.inputs), append(s.inputs, &sampledInput{file: m.File, weight: m.Weight})
	}
	in, text := s.inputs[at], bytes.Clone(m.Data)
	for _, span := range m.Lines {
		record := s.rules.Parse(span.In(text))
		if record.Value == nil && !bytes.Contains(record.Key, s.rules.Separator()) {
			s.uncut++
		}
		in.records = append(in.records, record)
	}
	s.lines += len(m.Lines)
	return nil
}

// Combine replaces the records of each file by what a combiner makes of them.
func (j *Job) Combine(ctx context.Context, s *Sample, combiner []string) error {
	for _, in := range s.inputs {
		rows, err := j.rowsOf(ctx, combiner, j.Rules.Sorted(in.records))
		if err != nil {
			return fmt.Errorf("on a sample of %s, the combiner %w", in.file.Name, err)
		}
		in.records = j.results(rows)
	}
	return nil
}

// each passes every record to use, with its group and the number of its input.
func (s *Sample) each(use func(input int, group []byte, r shuffle.Record)) {
	// Mappers have run at once, and the order in which they began must not matter.
	slices.SortFunc(s.inputs, func(a, b *sampledInput) int { return strings.Compare(a.file.Path, b.file.Path) })
	var buffer []byte
	for i, in := range s.inputs {
		for _, r := range in.records {
			use(i, s.rules.Group(&buffer, r.Key), r)
		}
	}
}

// Keys returns each group with its likely number of records in the whole job.
func (s *Sample) Keys() (keys []table.Key) {
	places := map[string]int{}
	s.each(func(input int, group []byte, _ shuffle.Record) {
		at, known := places[string(group)]
		if !known {
			at, keys = len(keys), append(keys, table.Key{Text: string(group)})
			places[keys[at].Text] = at
		}
		if in := s.inputs[input]; in.isReplicated() {
			keys[at].Copied += in.weight
		} else {
			keys[at].Weight += in.weight
		}
	})
	return keys
}

// sampledKeys is how many of a sample's keys are tested.
const sampledKeys = 16

// Sample tests the heaviest keys of a sample as if they were split, and reports
// whether that showed anything. It returns a *Refusal if the answer changes.
//
// A sample may lack a record that the reducer needs, so it shows nothing if both
// answers are empty or if a program fails. The job's own records will tell.
func (j *Job) Sample(ctx context.Context, s *Sample) (shown bool, _ error) {
	weighed := s.Keys()
	slices.SortStableFunc(weighed, func(a, b table.Key) int { return cmp.Compare(b.Weight, a.Weight) })
	var heaviest []*Key
	keys := Keys{}
	for _, k := range weighed[:min(len(weighed), sampledKeys)] {
		if k.Weight > 0 {
			keys[k.Text] = &Key{Text: k.Text}
			heaviest = append(heaviest, keys[k.Text])
		}
	}
	s.each(func(input int, group []byte, r shuffle.Record) {
		switch k := keys[string(group)]; {
		case k == nil:
		case s.inputs[input].isReplicated():
			k.replicated.Add(input, r)
		default:
			k.own.Add(input, r)
		}
	})
	// A key with one record is never split, and may be one that the reducer cannot have twice.
	heaviest = slices.DeleteFunc(heaviest, func(k *Key) bool { return k.Records() < 2 })
	rows, err := j.agree(ctx, firstTrials(heaviest))
	if _, failed := errors.AsType[*sample.ProgramError](err); failed {
		return false, nil
	}
	return len(rows) > 0, err
}

// uncutKeys is how many keys Grouping tests.
const uncutKeys = 50_000

// Grouping returns a *Refusal for a job whose lines have no separator, such as
// "key,value", if its reducer finds a shorter key in them. Hadoop takes the whole
// line for the key, so those that belong together would go to different reducers.
func (j *Job) Grouping(ctx context.Context, s *Sample) error {
	if 2*s.uncut <= s.lines {
		return nil
	}
	var whole []shuffle.Record
	seen := map[string]bool{}
	s.each(func(_ int, group []byte, r shuffle.Record) {
		if len(seen) < uncutKeys && !seen[string(group)] {
			seen[string(group)], whole = true, append(whole, r)
		}
	})
	// Lines that start alike are neighbours, and so are parted.
	slices.SortFunc(whole, func(a, b shuffle.Record) int { return bytes.Compare(a.Key, b.Key) })
	halves := make([][]shuffle.Record, 2)
	for i, r := range whole {
		halves[i%2] = append(halves[i%2], r)
	}
	rows, err := j.runEach(ctx, j.Reducer, j.Rules, append(halves, whole))
	if _, failed := errors.AsType[*sample.ProgramError](err); failed {
		return nil // The job will show whether it fails on all the records.
	} else if err != nil {
		return err
	}
	// A row that every reducer prints, such as a header, is no sign.
	onlyWhole, _ := difference(rows[2], slices.Concat(rows[0], rows[1]), true)
	if len(onlyWhole) == 0 {
		return nil
	}
	separator, lacking := "a tab", "no line of the mapper has "
	if text := j.Rules.Separator(); string(text) != "\t" {
		separator = message.Quote(text)
	}
	if s.uncut < s.lines {
		lacking = "most lines of the mapper lack "
	}
	return &Refusal{text: fmt.Sprintf("%s%s, so all of a line such as %s is its key, but the reducer puts different lines together; "+
		"on several reducers they would not meet. Have the mapper print %[2]s after the key, or pass --reducers 1",
		lacking, separator, message.Quote(whole[0].Key))}
}
