package report

import (
	"fmt"
	"slices"
	"strings"

	"unskew/internal/inspect/analyze"
	"unskew/internal/inspect/chart"
	"unskew/internal/job"
	"unskew/internal/salt"
	"unskew/internal/storage/files"
)

// Advice is a verdict in words.
type Advice struct {
	Title, Text string
	Command     string
	// Otherwise, if set, says when to run Alternative instead.
	Otherwise, Alternative string
}

func (r *Report) advice() Advice {
	busiest := fmt.Sprintf("The busiest reducer gets %s the mean", times(r.Unsalted))
	salted := fmt.Sprintf("Salts take it from %s the mean to %s.", times(r.Unsalted), times(r.Salted))
	plain, onReducers := r.suggestions()
	a := Advice{Title: "No skew", Command: commandFor(plain)}
	if r.Verdict == analyze.Salt {
		a = Advice{Title: "Salt the hot keys", Command: commandFor(onReducers)}
	}
	switch r.Reason {
	case analyze.Balanced:
		a.Text = busiest + ", so salts would gain less than their second job costs."
	case analyze.OneReducer:
		a.Text = "One reducer gets every record, whatever the keys. Give --reducers to see how more would share them."
	case analyze.FewRecords:
		a.Text = fmt.Sprintf("%s, but %s are too few to matter; nothing under %s is salted.", busiest, plural(r.Records, "record"), plural(salt.MinLines, "line"))
	case analyze.Chance:
		a.Text = busiest + ", as chance has it with so few records read for each. No key is worth spreading."
	case analyze.Distinct:
		a.Text = "A combiner cannot relieve the busiest reducer, since it must pass on every distinct value. " + salted
	case analyze.Percentile:
		a.Text = "A combiner cannot relieve the busiest reducer, since a percentile needs every number, and the percentiles of shares cannot be merged. " +
			"The command below spreads a hot key's numbers and stays exact. " + salted
	case analyze.OwnReducer, analyze.PlacingSuffices, analyze.SplitUnsafe:
		r.adviseOwn(&a)
	case analyze.ManyKeys:
		a.Text = "Hadoop's hash crowds many keys onto one reducer, and a combiner would not relieve it. " + salted
		if other := r.More[0]; float64(other.Max)*float64(other.Reducers) <= analyze.Tolerable*float64(r.Records) {
			a.Text += fmt.Sprintf(" Using %d reducers would even it out too.", other.Reducers)
		}
	}
	switch {
	case r.Verdict == analyze.Empty:
		return Advice{Title: "No records", Text: "There are no records, so there is nothing to balance."}
	case r.Verdict == analyze.Unsure:
		return Advice{Title: "Too small a sample", Text: fmt.Sprintf("The sample has %s, and a verdict takes %s. Give --sample a larger size, or drop it.",
			plural(r.Sample.Records, "record"), chart.Number(salt.MinLines))}
	case r.Verdict == analyze.Combiner:
		a.Title = "A combiner is enough"
		a.Text = fmt.Sprintf("%s, but these results can be combined in the mappers, after which none gets more than about %s.",
			busiest, plural(r.Combined.Max(), "line"))
		onReducers.NoCombine = true
		a.Otherwise, a.Alternative = "If the reducers must see every record, salt:", commandFor(onReducers)
	case lacksReducer(r.Job):
		a.Text += " Give --reducer to complete the command, and to have splitting checked."
	}
	return a
}

// suggestions returns the job as it runs fastest, and as it runs on the reducers that were analyzed.
func (r *Report) suggestions() (plain, onReducers job.Job) {
	if r.Check != nil {
		own := r.onReducers(r.merge())
		return own, own
	}
	onReducers = r.onReducers("")
	return fastest(r.Job, onReducers), onReducers
}

// fastest returns a job for the direct engine, unless it needs a cluster or names another.
func fastest(asked, onReducers job.Job) job.Job {
	if onReducers.Engine == job.Hadoop || onReducers.Engine == asked.Engine {
		return onReducers
	}
	asked.Reducers = 0
	return asked
}

// onReducers returns the job with that --merge, for an engine that has reducers.
func (r *Report) onReducers(merge string) job.Job {
	return withReducers(withMerge(r.Job, merge), len(r.Unsalted))
}

// withReducers returns a job for the engine with reducers that suits its inputs, unless it names one.
func withReducers(j job.Job, reducers int) job.Job {
	j.Reducers = reducers
	isHere := func(name string) bool { return name == files.Stdin || files.IsLocal(name) }
	switch {
	case j.Engine == job.Local || j.Engine == job.Hadoop:
	case slices.ContainsFunc(j.Sources[0].Inputs, isHere):
		j.Engine = job.Local
	default:
		j.Engine = job.Hadoop
	}
	return j
}

// lacksReducer reports whether a user's own job has only what analyze needs.
func lacksReducer(j job.Job) bool { return j.Programs.Mapper != "" && j.Programs.Reducer == "" }

// commandFor returns a line to paste into a shell. For a missing reducer it asks
// for a variable, so that it stops with a message if it is run as it is.
func commandFor(j job.Job) string {
	const analysisOnly = job.ProcessFlags | job.MemoryFlag
	verb, names := "run", j.Sources[0].Inputs
	if j.IsJoin() {
		verb, names = "join", slices.Concat(names, j.Sources[job.Right].Inputs)
	}
	inputs, flags := shellWords(names), shellWords(j.Args(job.AllFlags&^analysisOnly))
	if lacksReducer(j) {
		flags = append(flags, "--reducer", `"${REDUCER:?}"`)
	}
	words := slices.Concat(inputs, flags)
	if slices.ContainsFunc(names, func(name string) bool { return name != files.Stdin && strings.HasPrefix(name, "-") }) {
		words = slices.Concat(flags, []string{"--"}, inputs)
	}
	return "unskew " + verb + " " + strings.Join(words, " ")
}

func shellWords(words []string) (quoted []string) {
	for _, word := range words {
		quoted = append(quoted, shellWord(word))
	}
	return quoted
}
