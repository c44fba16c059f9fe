package report

import (
	"fmt"
	"strings"

	"unskew/internal/inspect/analyze"
	"unskew/internal/inspect/chart"
	"unskew/internal/job"
	"unskew/internal/salt"
)

// A Join is the analysis of a join, and the job that it is of.
type Join struct {
	*analyze.Join
	Job job.Job
}

// side returns a Report that words the figures of one side.
func (r *Join) side(side job.Side) *Report {
	s := r.Sides[side]
	return &Report{
		&analyze.Analysis{Records: s.Records, Keys: s.Keys, Blank: s.Blank, Bad: s.Bad, Filtered: s.Filtered, Sample: s.Sample},
		job.Job{Sources: r.Job.Sources[side : side+1]},
	}
}

// loads returns a Report that words some rows, before and after keys are placed.
func (r *Join) loads(hashed, placed analyze.Loads) *Report {
	a := &analyze.Analysis{Records: hashed.Total(), Unsalted: hashed, Salted: placed}
	if r.isEstimate() {
		a.Sample = &analyze.Sample{}
	}
	return &Report{Analysis: a}
}

func (r *Join) written() *Report { return r.loads(r.Hashed.Written, r.Placed.Written) }
func (r *Join) read() *Report    { return r.loads(r.Hashed.Read, r.Placed.Read) }

func (r *Join) isEstimate() bool {
	return r.Sides[job.Left].Sample != nil || r.Sides[job.Right].Sample != nil
}

func (r *Join) kind() job.JoinType {
	if r.Job.Join.Type == "" {
		return job.Inner
	}
	return r.Job.Join.Type
}

func (r *Join) rows() string {
	if r.AtMost {
		return "at most " + r.written().count(r.Rows)
	}
	return r.written().count(r.Rows)
}

// shareOf writes a part of a Report's records.
func (r *Report) shareOf(n int64) string {
	if n == 0 {
		return "0%"
	}
	return r.share(min(float64(n)/float64(r.Records), 1))
}

// A table has a heading, and then a line for each side or key.
type table [][]string

// sides says how many records of each have no key or no partner.
func (r *Join) sides() table {
	t := table{{"side", "records", "distinct keys", "no key", "no partner"}}
	for _, side := range job.Sides {
		s, words := r.Sides[side], r.side(side)
		noPartner := "unknown"
		if s.NoPartner != analyze.Unknown {
			noPartner = words.shareOf(s.NoPartner)
		}
		t = append(t, []string{side.String(), words.records(), words.distinct(), words.shareOf(s.NoKey), noPartner})
	}
	return t
}

func (r *Join) hotKeys(side job.Side) table {
	own, other := r.side(side), r.side(side.Other())
	t := table{{"key", "records", "share", "on the " + side.Other().String()}}
	for _, k := range r.Sides[side].Hot {
		t = append(t, []string{joinLabel(k), own.count(k.Records[side]), own.shareOf(k.Records[side]), other.count(k.Records[side.Other()])})
	}
	return t
}

func (r *Join) productiveKeys() table {
	left, right, rows := r.side(job.Left), r.side(job.Right), r.written()
	t := table{{"key", "left", "right", "rows", "share", "reducers"}}
	for _, k := range r.Productive {
		t = append(t, []string{joinLabel(k), left.count(k.Records[job.Left]), right.count(k.Records[job.Right]),
			rows.count(k.Rows), rows.shareOf(k.Rows), chart.Number(int64(k.Reducers))})
	}
	return t
}

func joinLabel(k analyze.JoinKey) string { return label(analyze.Key{Columns: k.Columns}) }

// notes say what the figures leave out.
func (r *Join) notes() (notes []string) {
	for _, side := range job.Sides {
		if own := r.side(side).notes(); own != nil {
			notes = append(notes, fmt.Sprintf("On the %s: %s", side, strings.Join(own, " ")))
		}
	}
	if r.Assumes {
		notes = append(notes, "A sample cannot tell which keys a side lacks. The rows assume that it has a record for each key that was not seen; drop --sample to know.")
	}
	if r.AtMost {
		notes = append(notes, "A --where on a side that can be padded applies once rows are joined, so the figures still have the rows that it will drop.")
	}
	return notes
}

func (r *Join) advice() Advice {
	onReducers := withReducers(r.Job, len(r.Hashed.Read))
	a := Advice{Command: commandFor(fastest(r.Job, onReducers))}
	busiest := fmt.Sprintf("In a plain job the busiest reducer has %.2f× the mean of the work", r.Hashed.Imbalance())
	switch r.Verdict {
	case analyze.Empty:
		return Advice{Title: "No records", Text: "Neither side has a record, so there is nothing to join."}
	case analyze.Unsure:
		return Advice{Title: "Too small a sample", Text: fmt.Sprintf(
			"A verdict takes %s in the sample of a side. Give --sample a larger size, or drop it.", plural(salt.MinLines, "record"))}
	case analyze.NoPartner:
		return Advice{Title: "No partners", Text: "No record that was read has a partner. " + r.whyNoPartner()}
	case analyze.Explodes:
		a.Title, a.Text = "The join explodes", r.explosion()
	case analyze.Split:
		a.Title, a.Text = "Skew that unskew join cures", fmt.Sprintf("%s. By %s, unskew join takes that to %.2f×.", busiest, r.cure(), r.Placed.Imbalance())
	default:
		a.Title, a.Text = "No skew", busiest+", and there is little to gain."
	}
	if a.Command != commandFor(onReducers) && r.Verdict != analyze.Even {
		onReducers.Join.Strategy = job.ByShuffle
		a.Otherwise, a.Alternative = "To run it on those reducers:", commandFor(onReducers)
	}
	return a
}

func (r *Join) cure() string {
	if r.Split == 0 {
		return "placing whole keys and spreading records that have none"
	}
	return "splitting " + plural(int64(r.Split), "key")
}

func (r *Join) whyNoPartner() string {
	for _, side := range job.Sides {
		if r.Sides[side].Keys == 0 {
			return fmt.Sprintf("The %s side has no record with a key.", side)
		}
	}
	return fmt.Sprintf("Keys compare as text, and one on the left is %s and one on the right %s. Check --on, where lower(F) and trim(F) may help.",
		joinLabel(r.Sides[job.Left].Example), joinLabel(r.Sides[job.Right].Example))
}

func (r *Join) explosion() string {
	records := r.Sides[job.Left].Records + r.Sides[job.Right].Records
	text := fmt.Sprintf("It has %s times as many rows as its sides have records", chart.Number(r.Rows/records))
	if len(r.Productive) > 0 {
		first := r.Productive[0]
		text += fmt.Sprintf(", and the key %s gives %s of them", joinLabel(first), r.written().shareOf(first.Rows))
	}
	return text + ". If that is not meant, add a column to --on, or drop a key that stands for nothing with --null. If it is, unskew join shares the work evenly, and with --agg writes only the groups."
}
