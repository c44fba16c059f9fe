package main

import (
	"fmt"
	"slices"
	"time"
)

// A race is our command and its peer's, on the same inputs.
type race struct {
	name       string // group/case
	inputs     []string
	ours, peer side // a race against the clock has no peer
	rows       rowCheck
	targets    []target
	averaged   bool // it counts in the geometric mean
}

// A side is a shell script, run in the inputs' directory, that writes to $OUT.
type side struct {
	label  string
	script string
	rows   string // an untimed script that prints $OUT as sorted rows, if it is not that already
}

func races() []race {
	return slices.Concat(runRaces(), formatRaces(), shapeRaces(), codecRaces(), stageRaces(),
		streamingRaces(), engineRaces(), analyzeRaces(), scalingRaces(), memoryRaces(), startRaces())
}

func unskewRun(args string) side {
	return side{label: "unskew run", script: `unskew run --threads $THREADS ` + args + ` >"$OUT"`}
}

func piped(input, command string) side {
	return side{script: `cat ` + input + ` | ` + command + ` >"$OUT"`}
}

func (s side) named(label string) side { s.label = label; return s }
func (s side) then(rows string) side   { s.rows = rows; return s }

// query races unskew run against DuckDB.
func query(name, input, flags, selection, table string, targets ...target) race {
	return race{name: name, inputs: []string{input}, ours: unskewRun(input + " " + flags), peer: duckdb(selection, table),
		rows: sameRows, targets: targets, averaged: true}
}

// count is the query that counts the keys of a file with some more fields after the amount.
func count(name, input string, more int, targets ...target) race {
	return query(name, input, "", "k, count(*)", spaced(input, cents, more), targets...)
}

func runRaces() []race {
	return []race{
		count("run/classic", "classic.txt", 4, faster(5)),
		count("run/zipf-count", "zipf.txt", 3, faster(3)),
		query("run/zipf-sum", "zipf.txt", "--agg sum:2", "k, sum(v)", spaced("zipf.txt", cents, 3), faster(3)),
		count("run/unique", "unique.txt", 0, faster(3), leaner(3)),
	}
}

func formatRaces() []race {
	const (
		csv  = `read_csv('quoted.csv', auto_detect=false, header=true, delim=',', quote='\"', escape='\"', columns={'k': 'VARCHAR', 'v': 'DECIMAL(18,2)', 'note': 'VARCHAR'})`
		json = `read_json('zipf.jsonl', format='newline_delimited', columns={'user': 'STRUCT(id VARCHAR)', 'amount': 'DECIMAL(18,2)'}) t`
	)
	zipf := spaced("zipf.txt", cents, 3)
	five := query("format/five-aggregates", "zipf.txt", "--agg count --agg sum:2 --agg min:2 --agg max:2 --agg mean:2",
		"k, count(*), sum(v), min(v), max(v), avg(v)", zipf, faster(3))
	five.rows = sameRowsWithMean
	return []race{
		query("format/csv", "quoted.csv", "--key key --agg sum:amount", "k, sum(v)", csv, faster(3)),
		query("format/jsonl", "zipf.jsonl", "--key user.id --agg sum:amount", "t.user.id, sum(amount)", json, faster(3)),
		query("format/distinct-zipf", "zipf.txt", "--agg distinct:2", "k, count(DISTINCT v)", spaced("zipf.txt", text, 3), faster(3)),
		query("format/distinct-hot-key", "visitors.txt", "--agg distinct:2", "k, count(DISTINCT v)", spaced("visitors.txt", text, 0), faster(3)),
		five,
		query("format/two-column-key", "zipf.txt", "--key 1 --key 3", "k, c1, count(*)", zipf, faster(3)),
	}
}

func shapeRaces() []race {
	const words = `(SELECT unnest(string_split(line, ' ')) AS k FROM read_csv('words.txt', auto_detect=false, header=false, delim='\t', quote='', escape='', columns={'line': 'VARCHAR'}))`
	pipe := count("shape/pipe", "zipf.txt", 3, faster(2))
	pipe.ours = piped("zipf.txt", "unskew run --threads $THREADS -")
	pipe.peer.script = "cat zipf.txt | " + duckdb("k, count(*)", spaced("/dev/stdin", cents, 3)).script
	huge := query("shape/huge-decimals", "huge-decimals.txt", "--agg sum:2", "k, sum(v)", spaced("huge-decimals.txt", "DECIMAL(38,21)", 0), faster(2))
	huge.averaged = false // DuckDB is so slow here that it would flatter the mean.
	return []race{
		count("shape/long-keys", "long.txt", 0, faster(2)),
		count("shape/urls", "urls.txt", 0, faster(2)),
		count("shape/sorted", "sorted.txt", 0, faster(2)),
		count("shape/reversed", "reversed.txt", 0, faster(2)),
		count("shape/sorted-zipf", "grouped.txt", 3, faster(2)),
		count("shape/moving-skew", "moving.txt", 3, faster(2)),
		count("shape/uniform", "uniform.txt", 3, faster(2)),
		count("shape/crlf", "crlf.txt", 3, faster(2)),
		count("shape/wide-rows", "wide.txt", 48, faster(2)),
		query("shape/wide-rows-last-key", "wide.txt", "--key 50", "c48, count(*)", spaced("wide.txt", cents, 48), faster(2)),
		query("shape/small-files", "small-files", "", "k, count(*)", spaced("small-files/*", cents, 3), faster(2)),
		query("shape/long-decimals", "decimals.txt", "--agg sum:2", "k, sum(v)", spaced("decimals.txt", "DECIMAL(18,9)", 0), faster(2)),
		query("shape/words", "words.txt", "--words", "k, count(*)", words, faster(2)),
		pipe,
		huge,
	}
}

func codecRaces() (all []race) {
	for _, plain := range []string{"classic", "zipf"} {
		for _, suffix := range []string{"gz", "zst"} {
			input := plain + ".txt." + suffix
			all = append(all, race{name: "codec/" + plain + "-" + suffix, inputs: []string{input, plain + ".txt"}, ours: unskewRun(input),
				peer: side{"decompression", `"$BENCH" -drain ` + input, "unskew run " + plain + ".txt"},
				rows: sameRows, targets: []target{within(1.2)}})
		}
	}
	return all
}

func stageRaces() []race {
	const (
		finish  = `<"$OUT" desaltmapper | sumreducer --final`
		sorted  = `sort "$OUT"`
		counter = `'{ n[$1]++ } END { for (k in n) print k "\t" n[k] }'`
		adder   = `'{ n[$1] += $2 } END { for (k in n) printf "%s\t%.2f\n", k, n[k] }'`
		salter  = `'{ print ($1 == "5" ? "5_" NR % 10 : $1) "\t1" }'`
		reducer = `-F '\t' '$1 "" != k { if (NR > 1) print k "\t" n; k = $1 ""; n = 0 } { n += $2 } END { print k "\t" n }'`
	)
	stage := func(name, input, ours, ourRows, program, peerRows string) race {
		return race{name: "stage/" + name, inputs: []string{input}, ours: piped(input, ours).then(ourRows),
			peer: piped(input, "mawk "+program).named("mawk").then(peerRows), rows: sameRows, targets: []target{faster(3)}}
	}
	return []race{
		stage("saltmapper-classic", "classic.txt", "saltmapper", finish, counter, sorted),
		stage("saltmapper-zipf", "zipf.txt", "saltmapper", finish, counter, sorted),
		stage("saltmapper-sum", "zipf.txt", "saltmapper --agg sum:2", finish, adder, sorted),
		stage("saltmapper-unique", "unique.txt", "saltmapper", finish, counter, sorted),
		stage("saltmapper-no-combine", "classic.txt", "saltmapper --no-combine", finish, salter, finish),
		stage("sumreducer", "pairs.tsv", "sumreducer", "", reducer, ""),
		stage("sumreducer-sorted", "pairs.tsv", "sumreducer --sorted", "", reducer, ""),
		stage("desaltmapper", "salted.tsv", "desaltmapper", "", `'{ sub(/_[0-9]+\t/, "\t"); print }'`, ""),
	}
}

// shuffle sorts whole lines with Streaming, which ends each with a tab.
func shuffle(options, input string) side {
	return side{
		script: fmt.Sprintf(`unskew streaming %s -input %s -output "$OUT" -mapper cat -reducer cat`, options, input),
		rows:   `cat "$OUT"/part-* | tr -d '\t'`,
	}
}

func streamingRaces() []race {
	sorter := side{label: "sort", script: `sort --parallel $THREADS -o "$OUT" zipf.txt`}
	return []race{
		{name: "streaming/sort", inputs: []string{"zipf.txt"}, ours: shuffle("", "zipf.txt"), peer: sorter,
			rows: sameRows, targets: []target{faster(2)}},
		{name: "streaming/spill", inputs: []string{"zipf.txt"}, ours: shuffle("-D unskew.local.memory.mb=32", "zipf.txt"), peer: sorter,
			rows: sameRows, targets: []target{fits(48)}},
	}
}

// engineRaces show what the local engine's processes and shuffle cost, and have no target.
func engineRaces() []race {
	local := func(name, input, flags, planFlags string) race {
		return race{name: "local/" + name, inputs: []string{input}, rows: sameRows,
			ours: unskewRun("--engine local " + planFlags + " " + input + " " + flags), peer: unskewRun(input + " " + flags).named("direct")}
	}
	pipe := local("pipe", "zipf.txt", "", "")
	pipe.ours = piped("zipf.txt", "unskew run --engine local --threads $THREADS -")
	return []race{
		local("classic", "classic.txt", "", ""),
		local("zipf", "zipf.txt", "", ""),
		local("unique", "unique.txt", "", ""),
		local("csv", "quoted.csv", "--key key --agg sum:amount", ""),
		local("distinct-hot-key", "visitors.txt", "--agg distinct:2", ""),
		local("no-combine", "classic.txt", "", "--no-combine"),
		pipe,
		{name: "gen/zipf", ours: side{script: `unskew gen --kind zipf --records $RECORDS >"$OUT"`}},
	}
}

func analyzeRaces() (all []race) {
	for _, kind := range []string{"classic", "zipf", "unique"} {
		input := kind + ".txt"
		all = append(all, race{name: "analyze/" + kind, inputs: []string{input},
			ours: side{script: `unskew analyze ` + input + ` >"$OUT"`}, peer: unskewRun(input), targets: []target{within(1.3)}})
	}
	return append(all, race{name: "analyze/sample", inputs: []string{"zipf-10x.txt"},
		ours: side{script: `unskew analyze --sample 64m zipf-10x.txt >"$OUT"`}, targets: []target{under(time.Second)}})
}

func scalingRaces() (all []race) {
	for _, kind := range []string{"classic", "zipf", "unique"} {
		input := kind + ".txt"
		all = append(all, race{name: "scale/two-threads-" + kind, inputs: []string{input},
			ours: side{script: `unskew run --threads 2 ` + input + ` >"$OUT"`},
			peer: side{label: "one thread", script: `unskew run --threads 1 ` + input + ` >"$OUT"`},
			rows: sameRows, targets: []target{faster(1.7)}})
	}
	for _, kind := range []string{"zipf", "unique"} {
		small, large := kind+".txt", kind+"-10x.txt"
		all = append(all, race{name: "scale/tenfold-" + kind, inputs: []string{small, large},
			ours: unskewRun(large), peer: unskewRun(small).named("a tenth"), targets: []target{within(11)}})
	}
	return all
}

func memoryRaces() []race {
	bounded := func(name, input string, ours side, flags string) race {
		return race{name: "memory/" + name, inputs: []string{input}, ours: ours, peer: unskewRun(input + flags).named("default budget"),
			rows: sameRows, targets: []target{fits(96)}}
	}
	return []race{
		bounded("run", "unique.txt", unskewRun("--memory 64m unique.txt"), ""),
		bounded("distinct", "visitors.txt", unskewRun("--memory 64m --agg distinct:2 visitors.txt"), " --agg distinct:2"),
		bounded("stages", "unique.txt", piped("unique.txt", "saltmapper --memory 64m | desaltmapper | sumreducer --memory 64m"), ""),
		{name: "memory/tenfold-unique", inputs: []string{"unique-10x.txt"},
			ours: unskewRun("--memory 512m unique-10x.txt"), targets: []target{fits(512)}},
	}
}

// startRaces time a job of one line. The shell's own start is part of each figure.
func startRaces() []race {
	start := func(name, command string) race {
		return race{name: "start/" + name, inputs: []string{"one.txt"}, ours: side{script: command + ` <one.txt >"$OUT"`},
			targets: []target{under(10 * time.Millisecond)}}
	}
	return []race{
		start("saltmapper", "saltmapper"),
		start("sumreducer", "sumreducer"),
		start("desaltmapper", "desaltmapper"),
		start("run", "unskew run one.txt"),
		start("analyze", "unskew analyze one.txt"),
		start("gen", "unskew gen --records 1"),
		{name: "start/streaming", inputs: []string{"one.txt"}, ours: shuffle("", "one.txt"), targets: []target{under(50 * time.Millisecond)}},
	}
}
