package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"unskew/internal/inspect/analyze"
	"unskew/internal/inspect/chart"
	"unskew/internal/message"
)

//go:embed page.html
var pageSource string

//go:embed join.html
var joinSource string

const (
	maxBars     = 100
	maxTicks    = 10
	shownInputs = 3
	shownKeys   = 8 // the others are folded away
)

// A page is a report as page.html needs it. Places and sizes are percentages,
// so that the charts stretch to any width and their text does not.
type page struct {
	Inputs  string
	Verdict analyze.Verdict
	Advice  Advice
	Notes   []string
	Figures []figure

	Checked, Refusal string

	Panels           []panel
	Tallest, Culprit string
	Tolerable        float64
	Grouped          int // reducers in a bar

	Hot, Folded []row
	NoHotKey    string
	More        []row
	Floor       string

	Join *joinPage
}

type figure struct{ Value, Name string }

// A panel is a chart of loads.
type panel struct {
	Name, Imbalance, Busiest string
	Bars                     []bar
	Mean                     float64 // from the top
}

type bar struct {
	X, Middle, Width, Y, Height float64
	Hot                         bool
	Tick, Title                 string
}

// A row is a line of a table, with a bar.
type row struct {
	Name, Count, Share string
	Reducer            int
	Width              float64
	Hot                bool
}

// HTML writes the report as one page that needs no other file, and no script.
func (r *Report) HTML(w io.Writer) error {
	p := page{Inputs: r.inputs(), Verdict: r.Verdict, Advice: r.advice(), Notes: r.notes(), Tolerable: analyze.Tolerable}
	if r.Records > 0 {
		r.fill(&p)
	}
	return p.write(w)
}

func (p page) write(w io.Writer) error {
	// Parsed here, or every command would pay for it at its start.
	functions := template.FuncMap{"words": func(command string) []string { return strings.Split(command, " ") }}
	return template.Must(template.New("page").Funcs(functions).Parse(pageSource+joinSource)).Execute(w, p)
}

func (r *Report) inputs() string {
	var names []string
	inputs := r.Job.Sources[0].Inputs
	for _, name := range inputs[:min(len(inputs), shownInputs)] {
		names = append(names, quote(name))
		if name == "-" {
			names[len(names)-1] = "standard input"
		}
	}
	if more := len(inputs) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

func (r *Report) fill(p *page) {
	reducers := int64(len(r.Unsalted))
	p.Figures = []figure{
		{r.records(), "records"},
		{r.distinct(), "distinct keys"},
		{r.share(float64(r.Floor) / float64(r.Records)), "in the heaviest key"},
		{chart.Number(reducers), "reducers"},
	}
	p.Grouped = (len(r.Unsalted) + maxBars - 1) / maxBars
	p.Panels = []panel{r.panel("Unsalted", r.Unsalted, p.Grouped), r.panel("Salted", r.Salted, p.Grouped)}
	if r.Check != nil {
		p.Panels = slices.Insert(p.Panels, 1, r.panel("Whole keys placed", r.Placed, p.Grouped))
		p.Checked, p.Refusal = r.checked(), message.Escape(r.Check.Refusal)
	}
	p.Tallest, p.Culprit, p.NoHotKey, p.Floor = r.tallest(), label(r.Culprit), r.noHotKey(), r.count(r.Floor)
	for _, k := range r.Hot {
		p.Hot = append(p.Hot, row{label(k), r.count(k.Count), r.share(k.Share), k.Reducer, part(k.Count, r.Floor), r.overloads(r.Unsalted[k.Reducer], reducers)})
	}
	if len(p.Hot) > shownKeys+2 {
		p.Hot, p.Folded = p.Hot[:shownKeys], p.Hot[shownKeys:]
	}
	outlooks := slices.Concat([]analyze.Outlook{{Reducers: len(r.Unsalted), Max: r.Unsalted.Max()}}, r.More)
	scale := max(outlooks[0].Max, outlooks[1].Max)
	for _, o := range outlooks {
		p.More = append(p.More, row{Name: chart.Number(int64(o.Reducers)), Count: r.count(o.Max), Share: r.gain(o),
			Width: part(o.Max, scale), Hot: r.overloads(o.Max, int64(o.Reducers))})
	}
	p.More[0].Share = "this job"
}

func (r *Report) overloads(load, reducers int64) bool {
	return float64(load)*float64(reducers) > analyze.Tolerable*float64(r.Records)
}

// panel draws loads on the scale that all panels share, with the largest of
// each group as its bar.
func (r *Report) panel(name string, loads analyze.Loads, group int) panel {
	scale, reducers := max(r.Unsalted.Max(), r.Salted.Max(), loads.Max()), int64(len(loads))
	p := panel{Name: name, Imbalance: times(loads), Busiest: r.count(loads.Max()), Mean: 100 - part(r.Records, scale)/float64(reducers)}
	groups := slices.Collect(slices.Chunk(loads, group))
	slot, tickEvery := 100/float64(len(groups)), 1
	if len(groups) > maxTicks {
		tickEvery = (len(groups) + maxTicks/2 - 1) / (maxTicks / 2)
	}
	for i, members := range groups {
		height := part(members.Max(), scale)
		if members.Max() > 0 {
			height = max(height, 0.6) // only nothing is drawn as nothing
		}
		b := bar{
			X: slot * (float64(i) + 0.1), Middle: slot * (float64(i) + 0.5), Width: 0.8 * slot, Y: 100 - height, Height: height,
			Hot: r.overloads(members.Max(), reducers), Title: fmt.Sprintf("Reducer %d: %s", i*group+members.Busiest(), r.count(members.Max())),
		}
		if i%tickEvery == 0 {
			b.Tick = fmt.Sprint(i * group)
		}
		p.Bars = append(p.Bars, b)
	}
	return p
}

func part(n, whole int64) float64 { return 100 * float64(n) / float64(max(whole, 1)) }
