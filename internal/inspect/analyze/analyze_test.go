package analyze

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"unskew/internal/inspect/gen"
	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/run/engine"
	"unskew/internal/salt"
	"unskew/internal/storage/files"
	"unskew/internal/value/aggregate"
)

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func generate(t testing.TB, kind gen.Kind, records int64) string {
	t.Helper()
	var text bytes.Buffer
	if err := gen.Write(&text, gen.Options{Kind: kind, Records: records}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// repeat returns the lines that line makes of the numbers below n.
func repeat(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// newJob counts the first field of each line.
func newJob(t testing.TB, paths ...string) *engine.Run {
	t.Helper()
	inputs, err := files.List(paths)
	if err != nil {
		t.Fatal(err)
	}
	return asking(&engine.Run{Inputs: []engine.Input{{Files: inputs, Reading: input.Reading{Threads: 2}}}, Budget: 256 << 20}, "1", "count")
}

// asking gives a job its key and its aggregate.
func asking(j *engine.Run, key job.Field, agg string) *engine.Run {
	parsed, _ := job.ParseAggregate(agg)
	j.Query = job.Query{Keys: []job.Field{key}, Aggregates: []job.Aggregate{parsed}}
	j.Inputs[0].Reading.Spec = &record.Spec{Columns: j.Query.Uses()}
	return j
}

func mapping(j *engine.Run, mapper string) *engine.Run {
	j.Programs.Mapper = mapper
	return j
}

func mustRun(t testing.TB, job *engine.Run, reducers int, opt Options) *Analysis {
	t.Helper()
	job.Reducers = reducers
	a, err := Run(t.Context(), job, opt)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func hotShares(a *Analysis) map[string]float64 {
	shares := map[string]float64{}
	for _, k := range a.Hot {
		shares[string(k.Columns[0])] = k.Share
	}
	return shares
}

// slowLoads is HashPartitioner, as Java has it.
func slowLoads(counts map[string]int64, reducers int) Loads {
	loads := make(Loads, reducers)
	for text, count := range counts {
		hash := int32(1)
		for _, c := range []byte(text) {
			hash = 31*hash + int32(int8(c))
		}
		loads[int(hash&math.MaxInt32)%reducers] += count
	}
	return loads
}

func TestFiguresMatchAMap(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		zipf, counts := rand.NewZipf(rng, 1.01+rng.Float64(), 1, 5000), map[string]int64{}
		path := write(t, "keys.txt", repeat(1+rng.IntN(20_000), func(int) string {
			n := zipf.Uint64()
			text := fmt.Sprintf([]string{"k%d", "order_%d", "Tür%d\xff", "\x01%d\x02"}[n%4], n)
			counts[text]++
			return text + " rest"
		}))
		job, reducers := newJob(t, path), 1+rng.IntN(40)
		job.Budget, job.Inputs[0].Reading.Threads = 1<<(16+rng.IntN(12)), 1+rng.IntN(4)
		a := mustRun(t, job, reducers, Options{})

		if want := slowLoads(counts, reducers); !slices.Equal(a.Unsalted, want) || a.Keys != int64(len(counts)) {
			t.Fatalf("seed %d: %d keys load %v, want %d and %v", seed, a.Keys, a.Unsalted, len(counts), want)
		}
		for _, o := range a.More {
			if want := slowLoads(counts, o.Reducers).Max(); o.Max != want {
				t.Errorf("seed %d: the busiest of %d gets %d, want %d", seed, o.Reducers, o.Max, want)
			}
		}
		hot, culprit := hotShares(a), int64(0)
		for text, count := range counts {
			if share := float64(count) / float64(a.Records); share >= 0.01 && hot[text] != share {
				t.Errorf("seed %d: %q has the share %v, want %v", seed, text, hot[text], share)
			}
			culprit = max(culprit, slowLoads(map[string]int64{text: count}, reducers)[a.Unsalted.Busiest()])
		}
		if got := counts[string(a.Culprit.Columns[0])]; got != culprit || a.Culprit.Reducer != a.Unsalted.Busiest() {
			t.Errorf("seed %d: the culprit is %+v, want one of %d records", seed, a.Culprit, culprit)
		}
		if a.Floor != slices.Max(slices.Collect(maps.Values(counts))) || a.Salted.fold(1)[0] != a.Records {
			t.Errorf("seed %d: floor %d, and salted loads %v of %d records", seed, a.Floor, a.Salted, a.Records)
		}
	}
}

func TestManyKeysGiveOneAnswerOnAnyThreads(t *testing.T) {
	path := write(t, "keys.txt", generate(t, gen.Unique, 2*maxWindowKeys)+generate(t, gen.Zipf, 100_000))
	job := newJob(t, path)
	job.Inputs[0].Reading.Threads = 4
	want := mustRun(t, job, 64, Options{})
	job.Budget = 2 << 20
	if got := mustRun(t, job, 64, Options{}); !reflect.DeepEqual(got, want) {
		t.Errorf("in little memory:\n%+v\nwant\n%+v", got, want)
	}
}

func TestStandInsSaltAsTheirKeysWould(t *testing.T) {
	for name, c := range map[string]struct {
		reducers int
		key      func(i, reducer int) salt.Key
	}{
		"a long tail":     {20, func(i, reducer int) salt.Key { return salt.Key{Weight: 1 + 1e6/int64(i+1), Home: int32(reducer)} }},
		"crowded by hash": {20, func(_, reducer int) salt.Key { return salt.Key{Weight: 1, Home: int32(reducer % 3)} }},
		"all heavy":       {20, func(_, reducer int) salt.Key { return salt.Key{Weight: 700, Home: int32(reducer % 17)} }},
		"chance":          {900, func(_, reducer int) salt.Key { return salt.Key{Weight: 1, Home: int32(reducer)} }},
	} {
		rng, opt := rand.New(rand.NewPCG(1, 0)), salt.Options{Reducers: c.reducers}
		bounded, whole, records := newWindow(c.reducers), newWindow(c.reducers), int64(0)
		for i := range 3 * maxWindowKeys {
			k := c.key(i, rng.IntN(c.reducers))
			bounded.add(&k)
			whole.keys, records = append(whole.keys, k), records+k.Weight
		}
		if len(bounded.keys) > maxWindowKeys {
			t.Errorf("%s: %d keys are kept", name, len(bounded.keys))
		}
		got, want := bounded.spread(opt, records, 3*maxWindowKeys), whole.spread(opt, records, 3*maxWindowKeys)
		for reducer := range want {
			if math.Abs(float64(got[reducer]-want[reducer])) > 0.005*float64(want[reducer]) {
				t.Fatalf("%s: reducer %d gets %d, want %d", name, reducer, got[reducer], want[reducer])
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	classic := generate(t, gen.Classic, 10_000)
	for name, c := range map[string]struct {
		text     string
		reducers int
		kind     *aggregate.Kind
		verdict  Verdict
		reason   Reason
	}{
		"nothing":           {"\n\n", 10, aggregate.Sum, Empty, ""},
		"even":              {generate(t, gen.Unique, 10_000), 10, aggregate.Sum, Even, Balanced},
		"thin":              {generate(t, gen.Unique, 10_000), 500, aggregate.Sum, Even, Chance},
		"tiny":              {"a 1\na 2\nb 3\n", 10, aggregate.Sum, Even, FewRecords},
		"one reducer":       {classic, 1, aggregate.Sum, Even, OneReducer},
		"classic":           {classic, 10, aggregate.Mean, Combiner, ""},
		"classic, distinct": {classic, 10, aggregate.Distinct, Salt, Distinct},
		"classic, median":   {classic, 10, aggregate.Median, Salt, Percentile},
		"classic, stddev":   {classic, 10, aggregate.StdDev, Combiner, ""},
		"one last byte":     {repeat(10_000, func(i int) string { return fmt.Sprintf("%03xx 1", i%4096) }), 31, aggregate.Sum, Salt, ManyKeys},
	} {
		job := newJob(t, write(t, "in.txt", c.text))
		asking(job, "1", c.kind.Name+":2")
		if a := mustRun(t, job, c.reducers, Options{}); a.Verdict != c.verdict || a.Reason != c.reason {
			t.Errorf("%s: %s (%s), want %s (%s)", name, a.Verdict, a.Reason, c.verdict, c.reason)
		}
	}
}

func TestMapperSeesItsInputsWhateverTheirNames(t *testing.T) {
	for _, name := range []string{"a,b.txt", "[x]*?.txt", `{a,b}\.txt`, "}a b,.txt"} {
		a := mustRun(t, mapping(newJob(t, write(t, name, "a b\tx\na b\n\n\tx\n \n")), "cat"), 3, Options{})
		if got, want := hotShares(a), (map[string]float64{"a b": 0.4, "": 0.4, " ": 0.2}); !maps.Equal(got, want) {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}
