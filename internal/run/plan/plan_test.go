package plan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/argv"
	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/yarn"
	"unskew/internal/job"
	"unskew/internal/output"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
	"unskew/internal/value/aggregate"
)

func TestSplitFollowsStreaming(t *testing.T) {
	for command, want := range map[string][]string{
		`  a  b `:                {"a", "b"},
		`x --sep='a b'`:          {"x", "--sep=", "a b"},
		`awk '{print "a"}' "'s"`: {"awk", `{print "a"}`, "'s"},
		"a '' \tb\\ c 'open":     {"a", "\tb\\", "c", "open"},
	} {
		if got := argv.Split(command); !slices.Equal(got, want) {
			t.Errorf("argv.Split(%q) = %q, want %q", command, got, want)
		}
	}
}

func TestAnyWordsReachATask(t *testing.T) {
	pieces := []string{"a", " ", "'", `"`, "${x}", `\`, "%41", "+", "é", "\xff", "\n", "-"}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		words := make([]string, 1+rng.IntN(3))
		for i := range words {
			for range 1 + rng.IntN(3) {
				words[i] += pieces[rng.IntN(len(pieces))]
			}
		}
		command := Join(words)
		got, err := argv.Split(command), error(nil)
		if got[0] == Unskew {
			got, err = Unescaped(got[2:])
		}
		if err != nil || !slices.Equal(got, words) || !isPrintable(command) {
			t.Fatalf("%q became %q, and then %q (%v)", words, command, got, err)
		}
	}
}

// evenProbe cuts files without reading them.
type evenProbe struct{ *Request }

func (p evenProbe) FindFields() (bool, error) { return false, nil }

// describe makes up a file of one header or record, by its name.
func describe(t *testing.T, query job.Query, name string) []input.Description {
	found, err := layout.Sniff(&record.Spec{Columns: query.Uses()}, layout.Head{Name: name, Data: []byte(map[bool]string{true: "k\n", false: "1\n"}[query.Keys[0] == "k"]), Whole: true})
	if err != nil {
		t.Fatal(err)
	}
	_, compression := layout.Suffixes(name)
	return []input.Description{{Layout: found, Codec: compression, UTF16: strings.Contains(name, "utf16")}}
}

func (p evenProbe) Cut(size int64) (splits []input.Split, _ error) {
	for _, in := range p.Inputs {
		for start := int64(0); start < in.Size; start += size {
			splits = append(splits, input.Split{File: in.File, Start: start, End: min(start+size, in.Size), Layout: &layout.Layout{}})
		}
	}
	return splits, nil
}

func TestPlans(t *testing.T) {
	const gib = 1 << 30
	distinct := func(r *Request) { r.Query.Aggregates[0] = job.Aggregate{Kind: aggregate.Distinct, Field: "2"} }
	partials := func(r *Request) { r.Result.Partials = true }
	local := func(r *Request) { r.Cluster = nil }
	toHDFS := func(r *Request) { r.Dir = "hdfs://nn/out" }
	for name, c := range map[string]struct {
		path    string
		size    int64
		changes []func(*Request)
		jobs    string
		ending  Ending
	}{
		"modest":         {"hdfs://nn/a", gib, nil, "saltmapper --format text --no-salt", Merge},
		"big":            {"hdfs://nn/a", 9 * gib, nil, "saltmapper --format text --no-salt | sumreducer --sorted", Merge},
		"big, to HDFS":   {"hdfs://nn/a", 9 * gib, []func(*Request){toHDFS}, "saltmapper --format text --no-salt | sumreducer --sorted --final", InPlace},
		"big, top":       {"hdfs://nn/a", 9 * gib, []func(*Request){toHDFS, func(r *Request) { r.Result.Top = 1 }}, "saltmapper --format text --no-salt | sumreducer --sorted", Merge},
		"reducers":       {"hdfs://nn/a", 1, []func(*Request){func(r *Request) { r.Reducers = 3 }}, "saltmapper --format text --no-salt | sumreducer --sorted", Merge},
		"local":          {"/a.log.gz", 1, []func(*Request){local}, "saltmapper --format text --no-salt | sumreducer --sorted", Merge},
		"no combining":   {"/a", 1, []func(*Request){local, func(r *Request) { r.NoCombine = true }}, "saltmapper --format text --no-combine | sumreducer --sorted; desaltmapper | sumreducer --sorted", Merge},
		"distinct":       {"hdfs://nn/a", 1, []func(*Request){distinct}, "saltmapper --agg distinct:2 --format text --salt-by-value | sumreducer --sorted --count-distinct", MergeSalted},
		"big distinct":   {"hdfs://nn/a", 9 * gib, []func(*Request){distinct, toHDFS}, "saltmapper --agg distinct:2 --format text --salt-by-value | sumreducer --sorted --count-distinct; desaltmapper | sumreducer --sorted --final", InPlace},
		"partials":       {"hdfs://nn/a", 1, []func(*Request){distinct, partials}, "saltmapper --agg distinct:2 --format text --salt-by-value | sumreducer --sorted", MergeSalted},
		"big partials":   {"hdfs://nn/a", 9 * gib, []func(*Request){distinct, partials, toHDFS}, "saltmapper --agg distinct:2 --format text --salt-by-value | sumreducer --sorted; desaltmapper | sumreducer --sorted", InPlace},
		"all replicas":   {"hdfs://nn/a", 1, []func(*Request){func(r *Request) { r.Cluster.DataNodes = 3 }}, "unskew map-ranges --no-salt", Merge},
		"unknown nodes":  {"hdfs://nn/a", 1, []func(*Request){func(r *Request) { r.Cluster.DataNodes = 0 }}, "saltmapper --format text --no-salt", Merge},
		"uploaded":       {"/a", 1, nil, "unskew map-ranges --no-salt", Merge},
		"csv":            {"hdfs://nn/a.CSV", 1, nil, "unskew map-ranges --no-salt", Merge},
		"named column":   {"hdfs://nn/a", 1, []func(*Request){func(r *Request) { r.Query.Keys[0] = "k" }}, "unskew map-ranges --key k --no-salt", Merge},
		"JSON path":      {"hdfs://nn/a.jsonl", 1, []func(*Request){func(r *Request) { r.Query.Keys[0] = "k" }}, "saltmapper --key k --format jsonl --no-salt", Merge},
		"snappy":         {"hdfs://nn/a.snappy", 1, nil, "unskew map-ranges --no-salt", Merge},
		"capital suffix": {"hdfs://nn/a.GZ", 1, nil, "unskew map-ranges --no-salt", Merge},
		"hidden":         {"hdfs://nn/_a", 1, nil, "unskew map-ranges --no-salt", Merge},
		"comma":          {"hdfs://nn/a,b", 1, nil, "unskew map-ranges --no-salt", Merge},
		"UTF-16":         {"hdfs://nn/utf16", 1, nil, "unskew map-ranges --no-salt", Merge},
	} {
		r := &Request{
			Site:    Site{Cluster: &yarn.Cluster{DataNodes: 20}, Slots: 40, Scratch: "hdfs://nn/tmp"},
			Result:  output.Options{Format: output.TSV},
			Reading: input.Reading{Spec: &record.Spec{}}, Query: job.Query{Keys: []job.Field{"1"}, Aggregates: []job.Aggregate{{Kind: aggregate.Count}}},
		}
		for _, change := range c.changes {
			change(r)
		}
		r.Place([]files.File{{Path: c.path, Size: c.size, Replication: 3}}, describe(t, r.Query, c.path), "/")
		p, err := New(r, evenProbe{r})
		if err != nil {
			t.Fatal(err)
		}
		var jobs []string
		for _, job := range p.Jobs {
			jobs = append(jobs, strings.TrimSuffix(Join(job.Mapper)+" | "+Join(job.Reducer), " | "))
		}
		if got := strings.Join(jobs, "; "); got != c.jobs || p.Ending != c.ending {
			t.Errorf("%s: %q and ending %d, want %q and %d", name, got, p.Ending, c.jobs, c.ending)
		}
	}
}

func TestAScriptPublishesPartsOnlyWithTheirManifest(t *testing.T) {
	r := &Request{
		Site: Site{
			Cluster: &yarn.Cluster{}, Scratch: "hdfs://nn/me/.s", Driver: Unskew,
			Submit: func(args []string) []string { return append([]string{"hadoop"}, args...) },
		},
		Reading: input.Reading{Spec: &record.Spec{}}, Query: job.Query{Aggregates: []job.Aggregate{{Kind: aggregate.Count}}},
		Dir: "hdfs://nn/me/out",
	}
	script, err := (&Plan{Jobs: []Job{{Properties: []string{"a=b"}, Output: r.Dir}}, Ending: InPlace}).Script(r)
	if err != nil {
		t.Fatal(err)
	}
	rest := script
	for _, want := range []string{
		"-output hdfs://nn/me/.s-output ", "-put - hdfs://nn/me/.s-output/.unskew.json", `"holds":"results"`,
		"unskew publish hdfs://nn/me/.s-output -o hdfs://nn/me/out\n",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is not in its place in\n%s", want, script)
		}
	}
}

func TestLightJVMsKeepTheSitesOptions(t *testing.T) {
	site := map[string]string{"opts": "-Xmx3g", "admin": "-XX:+UseG1GC"}
	r, job := &Request{Site: Site{Cluster: &yarn.Cluster{}, Config: conf.New(site)}}, &Job{}
	r.lighten(job, "opts", "-Xmx1g", "admin")
	r.lighten(job, "unset", "-Xmx1g", "unset")
	if want := []string{"opts=" + yarn.LightJVM + " -Xmx3g", "unset=" + yarn.LightJVM + " -XX:+UseSerialGC -Xmx1g"}; !slices.Equal(job.Properties, want) {
		t.Errorf("got %q, want %q", job.Properties, want)
	}
}

func TestRangesComeBackInFewTasks(t *testing.T) {
	var want []input.Split
	for i := range 1000 {
		want = append(want, input.Split{File: files.File{Path: "/a b,%41\xff\n", Size: int64(i)}})
	}
	tasks := pack(want, 32<<20)
	text, err := encodeRanges(tasks)
	if err != nil || len(tasks) != 2 || strings.Count(text, "\n") != 2 {
		t.Fatalf("%d tasks in %d lines (%v), want 2", len(tasks), strings.Count(text, "\n"), err)
	}
	if got, err := DecodeRanges([]byte("0\t" + text)); err != nil || !slices.Equal(got, want) {
		t.Errorf("%d ranges came back, changed (%v)", len(got), err)
	}
}
