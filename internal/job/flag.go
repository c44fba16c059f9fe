package job

import (
	"fmt"
	"slices"
	"strings"
)

// A Flag sets one part of a job from text, and writes it back.
type Flag struct {
	Name, Short string
	Group       Group
	Usage       string // with the name of its value in back quotes
	Default     string // in words
	NamesFile   bool
	Excludes    string // another flag
	binding
}

// A Group is a set of flags that commands take, or are given, together. Groups are joined with |.
type Group uint

// The groups.
const (
	ReadingFlags  Group = 1 << iota // how a source holds its records
	QueryFlags                      // which rows to make of them
	JoinFlags                       // how two sources make rows
	StrategyFlag                    // how Streaming jobs join them
	ProgramFlags                    // a user's own job
	EngineFlag                      // who runs the job
	ReducersFlag                    // how many reducers it has
	PlanFlags                       // for the planner alone
	SaltFlags                       // for the first job's mappers
	PropertyFlags                   // for Hadoop
	DirFlags                        // where the rows go
	RowFlags                        // how they are written
	NameFlag                        // what their columns are called, where no query says
	StatsFlag                       // where the figures go
	ProcessFlags                    // for the user's own process
	MemoryFlag                      // for every process

	StreamingFlags = StrategyFlag | ReducersFlag | PlanFlags | SaltFlags | PropertyFlags
	AllFlags       = ^Group(0)
)

// Flags returns the flags of g, in the order in which they are written.
func (g Group) Flags() []Flag {
	return slices.DeleteFunc(slices.Clone(flags), func(f Flag) bool { return f.Group&g == 0 })
}

// String returns the flag as it is typed.
func (f Flag) String() string {
	switch {
	case f.Short != "":
		return "-" + f.Short
	case len(f.Name) == 1:
		return "-" + f.Name
	}
	return "--" + f.Name
}

// Values holds the texts of some flags, by name. A switch that is on has one empty text.
type Values map[string][]string

// Parse returns the job that some flags ask for. Each error is a mistake of usage.
func Parse(given Values, inputs ...string) (Job, error) {
	j := New(inputs...)
	for _, f := range flags {
		texts := given[f.Name]
		if len(texts) == 0 {
			continue
		}
		if len(given[f.Excludes]) > 0 {
			return j, fmt.Errorf("%s and --%s exclude each other; give one", f, f.Excludes)
		}
		if err := f.set(&j, texts); err != nil {
			return j, fmt.Errorf("%s %w", f, err)
		}
	}
	if err := j.validate(); err != nil || !j.IsJoin() {
		return j, err
	}
	err := j.parseJoin(given)
	return j, err
}

// Values returns the flags of g in which j differs from New. ReadingFlags are
// those of its first source; Source.Values has any other's.
func (j Job) Values(g Group) Values {
	values, plain := Values{}, New()
	if j.IsJoin() { // which groups only if it is asked to
		plain.Query = Query{}
	}
	for _, f := range g.Flags() {
		if texts := f.get(&j); len(texts) > 0 && !slices.Equal(texts, f.get(&plain)) {
			values[f.Name] = texts
		}
	}
	return values
}

// Values returns the flags that say how to read s.
func (s Source) Values() Values { return Job{Sources: []Source{s}}.Values(ReadingFlags) }

// Args returns j.Values(g) as words of a command.
func (j Job) Args(g Group) []string { return j.Values(g).Args() }

// Args returns v as words of a command. None is empty, as Streaming would drop it.
func (v Values) Args() (args []string) {
	for _, f := range flags {
		for _, text := range v[f.Name] {
			switch {
			case f.Takes == Nothing:
				args = append(args, f.String())
			case text == "" || text[0] == '-':
				args = append(args, f.String()+"="+text)
			default:
				args = append(args, f.String(), text)
			}
		}
	}
	return args
}

// First returns the first flag of g that v has, as it is typed, or "".
func (v Values) First(g Group) string {
	for _, f := range g.Flags() {
		if len(v[f.Name]) > 0 {
			return f.String()
		}
	}
	return ""
}

// String returns the flags that ask for q, even those that go without saying, for a message.
func (q Query) String() string {
	values := Values{}
	for _, f := range QueryFlags.Flags() {
		values[f.Name] = f.get(&Job{Query: q})
	}
	return strings.Join(values.Args(), " ")
}
