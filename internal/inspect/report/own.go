package report

import (
	"fmt"
	"slices"

	"unskew/internal/inspect/analyze"
	"unskew/internal/job"
)

// adviseOwn is the advice for a user's own job that overloads a reducer.
func (r *Report) adviseOwn(a *Advice) {
	placed := fmt.Sprintf("Placing whole keys is right for any reducer, and takes the busiest from %s the mean to %s.", times(r.Unsalted), times(r.Placed))
	if !r.PlacingHelps() {
		placed = fmt.Sprintf("Placing whole keys is right for any reducer, but leaves the busiest at %s the mean.", times(r.Placed))
	}
	if r.Verdict == analyze.Salt {
		a.Title = "Split the hot keys"
		a.Text = fmt.Sprintf("That takes the busiest reducer from %s the mean to %s, and placing whole keys to %s.", times(r.Unsalted), times(r.Salted), times(r.Placed))
		if r.Job.Programs.Splits() {
			return
		}
		a.Otherwise, a.Alternative = "To keep keys whole, which is right for any reducer:", commandFor(r.onReducers(""))
		return
	}
	a.Title = "Keep keys whole"
	if r.Reason == analyze.PlacingSuffices {
		a.Text = placed + " Splitting keys would bring little more."
		return
	}
	a.Text = fmt.Sprintf("%s Splitting the hot keys would take it to %s, but ", placed, times(r.Salted))
	switch r.Check.Result {
	case analyze.Refused:
		a.Text += "changes the answer."
	case analyze.NoReducer:
		a.Text += "gives wrong rows with many reducers, such as a join or a median. For those, unskew join and --agg median:F split keys exactly."
	default:
		a.Text += "is not known to keep the answer."
	}
}

// merge returns the --merge that is safe to suggest, or "" to keep keys whole. The user's
// own stays while nothing speaks against it, since it may also finish the rows.
func (r *Report) merge() string {
	switch result := r.Check.Result; {
	case result == analyze.Passed && r.Verdict == analyze.Salt:
		return r.Check.Merge
	case result == analyze.Passed || result == analyze.NoHotKey:
		return r.Job.Programs.Merge
	}
	return ""
}

// withMerge returns a job with another --merge. With none, what was replicated is an input like the others.
func withMerge(j job.Job, merge string) job.Job {
	j.Programs.Merge = merge
	if merge == "" && j.Replicated() != nil {
		unnamed := slices.DeleteFunc(slices.Clone(j.Replicated()), func(name string) bool { return slices.Contains(j.Sources[0].Inputs, name) })
		j.Sources = []job.Source{{Inputs: slices.Concat(j.Sources[0].Inputs, unnamed)}}
	}
	return j
}

// checked says what the check has found, or "" if there is nothing to say.
func (r *Report) checked() string {
	if r.Check == nil {
		return ""
	}
	with := "with --merge " + shellWord(r.Check.Merge)
	switch r.Check.Result {
	case analyze.Passed:
		return "Splitting the hot keys " + with + " kept the reducer's answer for some of their records. That is a test and not a proof, and a run repeats it."
	case analyze.Refused:
		if !r.Job.Programs.Splits() {
			return "The check refuses to split keys with --merge none, and also " + with + ":"
		}
		return "The check refuses to split keys " + with + ":"
	case analyze.Inconclusive:
		return "The check " + with + " showed nothing: on some records of the hot keys, your commands failed or printed no row. Pass --verbose to hear them."
	}
	return ""
}
