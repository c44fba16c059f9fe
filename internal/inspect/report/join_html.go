package report

import (
	"io"
	"strings"

	"unskew/internal/inspect/analyze"
	"unskew/internal/inspect/chart"
	"unskew/internal/job"
)

// A joinPage is what join.html needs beyond a page.
type joinPage struct {
	Sides, Productive pageTable
	Left, Right       pageTable // their hot keys
	Written, Read     []panel
}

// A pageTable shows its first lines, and folds the others away.
type pageTable struct{ Shown, Folded *pageLines }

type pageLines struct {
	Heading []string
	Lines   [][]string
}

func (t table) onPage() (p pageTable) {
	heading, lines := t[0], t[1:]
	for i, name := range heading {
		heading[i] = strings.ToUpper(name[:1]) + name[1:]
	}
	if len(lines) > shownKeys+2 {
		lines, p.Folded = lines[:shownKeys], &pageLines{heading, lines[shownKeys:]}
	}
	if len(lines) > 0 {
		p.Shown = &pageLines{heading, lines}
	}
	return p
}

// HTML writes the report as one page that needs no other file, and no script.
func (r *Join) HTML(w io.Writer) error {
	reducers := len(r.Hashed.Read)
	p := page{
		Inputs:  r.side(job.Left).inputs() + " joined to " + r.side(job.Right).inputs(),
		Verdict: r.Verdict, Advice: r.advice(), Notes: r.notes(), Tolerable: analyze.Tolerable, Grouped: (reducers + maxBars - 1) / maxBars,
	}
	if r.Verdict == analyze.Empty {
		return p.write(w)
	}
	p.Figures = []figure{
		{r.rows(), "rows of the " + string(r.kind()) + " join"},
		{r.side(job.Left).records(), "records on the left"},
		{r.side(job.Right).records(), "records on the right"},
		{chart.Number(int64(reducers)), "reducers"},
	}
	panels := func(of *Report) []panel {
		if of.Records == 0 {
			return nil
		}
		// Copies make the placed reducers read more in all.
		placed := *of.Analysis
		placed.Records = of.Salted.Total()
		return []panel{of.panel("A plain job", of.Unsalted, p.Grouped), (&Report{Analysis: &placed}).panel("unskew join", of.Salted, p.Grouped)}
	}
	p.Join = &joinPage{
		Sides: r.sides().onPage(), Productive: r.productiveKeys().onPage(),
		Left: r.hotKeys(job.Left).onPage(), Right: r.hotKeys(job.Right).onPage(),
		Written: panels(r.written()), Read: panels(r.read()),
	}
	return p.write(w)
}
