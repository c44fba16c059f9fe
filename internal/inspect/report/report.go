// Package report shows an analysis: on a terminal, as JSON or as a web page.
//
// Keys, names of files and commands are other people's text. In every form they
// stay text, do nothing to the screen, and can be told apart.
package report

import (
	"fmt"
	"io"
	"strings"

	"unskew/internal/inspect/analyze"
	"unskew/internal/inspect/chart"
	"unskew/internal/job"
)

// Forms are the ways to write a report.
type Forms interface {
	Text(w io.Writer) error
	JSON(w io.Writer) error
	HTML(w io.Writer) error
}

// A Report is an analysis, and the job that it is of.
type Report struct {
	*analyze.Analysis
	Job job.Job
}

// count writes a number of records, marked if it is an estimate.
func (r *Report) count(n int64) string {
	if r.Sample != nil && r.Sample.Of >= 0 {
		return "~" + chart.Number(n)
	}
	return chart.Number(n)
}

func (r *Report) share(fraction float64) string {
	text := percent(fraction)
	if r.Sample != nil && text[0] != '<' {
		return "~" + text
	}
	return text
}

func (r *Report) records() string {
	if r.Sample != nil && r.Sample.Of < 0 {
		return "at least " + chart.Number(r.Records)
	}
	return r.count(r.Records)
}

func (r *Report) distinct() string {
	if r.Sample != nil {
		return "at least " + chart.Number(r.Keys)
	}
	return chart.Number(r.Keys)
}

// gain says how an outlook compares with the job's own reducers.
func (r *Report) gain(o analyze.Outlook) string {
	change := 1 - float64(o.Max)/float64(r.Unsalted.Max())
	switch {
	case change >= 0.0005:
		return percent(change) + " less"
	case change <= -0.0005:
		return percent(-change) + " more"
	}
	return "no change"
}

// notes say what the figures leave out.
func (r *Report) notes() (notes []string) {
	add := func(set bool, format string, args ...any) {
		if set {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	where := ""
	if s := r.Sample; s != nil {
		where = " of the sample"
		add(s.Of >= 0, "These are estimates from a sample of %s: %s of %s, in %s.",
			plural(s.Records, "record"), size(s.Bytes), size(s.Of), plural(int64(s.Pieces), "piece"))
		add(s.Of < 0, "The size of a pipe is unknown, so counts are those of a sample of %s, and shares are estimates.", size(s.Bytes))
		add(s.StartOnly > 0, "Of %s only the start could be read (a pipe, compressed or UTF-16), which misleads if the data is sorted.",
			plural(int64(s.StartOnly), "input"))
		add(s.Unreadable > 0, "Left out %s that may be bad, or inside a quoted field; drop --sample to know.", plural(s.Unreadable, "CSV row"))
	}
	add(r.Job.Programs.Combiner != "", "Loads are the mapper's lines, before the combiner, which may leave far fewer.")
	add(r.Job.Replicated() != nil, "Loads leave out the copies of replicated records.")
	add(r.Blank > 0, "Dropped %s%s; --keep-blank counts them under the empty key.", plural(r.Blank, "blank line"), where)
	add(r.Filtered > 0, "Left out %s%s that did not pass --where.", plural(r.Filtered, "record"), where)
	add(r.Bad > 0, "Skipped %s%s.", plural(r.Bad, "bad record"), where)
	return notes
}

func percent(fraction float64) string {
	switch {
	case fraction < 0.00001:
		return "<0.001%"
	case fraction < 0.001:
		return fmt.Sprintf("%.3f%%", 100*fraction)
	}
	return fmt.Sprintf("%.1f%%", 100*fraction)
}

func times(loads analyze.Loads) string { return fmt.Sprintf("%.2f×", loads.Imbalance()) }

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return chart.Number(n) + " " + noun
}

func size(bytes int64) string {
	amount, units := float64(bytes), []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for ; amount >= 1024 && len(units) > 1; units = units[1:] {
		amount /= 1024
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", amount), ".0") + " " + units[0]
}
