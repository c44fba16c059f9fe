package main

import (
	"io"

	"al.essio.dev/pkg/shellescape"
)

// A recipe makes an input. It is either a function, or a shell script that
// writes to $OUT, from at most one other input, which it finds in $IN.
type recipe struct {
	from, script string
	write        func(w io.Writer, records int)
	source       string // the text of write, so that a change makes the input again
}

func generated(flags string) recipe {
	return recipe{script: `unskew gen ` + flags + ` >"$OUT"`}
}

func rewritten(from, program string) recipe {
	return recipe{from: from, script: `mawk '` + program + `' "$IN" >"$OUT"`}
}

func filtered(from, pipeline string) recipe {
	return recipe{from: from, script: `<"$IN" ` + pipeline + ` >"$OUT"`}
}

// asParquet has DuckDB write the rows of a scan, with its default settings.
func asParquet(from, scan string) recipe {
	const program = `import duckdb, sys; duckdb.connect().execute("COPY (FROM %s) TO '%s' (FORMAT parquet)" % (sys.stdin.read(), sys.argv[1]))`
	return recipe{from: from, script: `"$PYTHON" -c ` + shellescape.Quote(program) + " \"$OUT\" <<'END'\n" + scan + "\nEND"}
}

// Inputs are kept between runs, and made again when their recipe changes.
var recipes = map[string]recipe{
	"groupby.csv":  {write: writeGroupBy, source: generatorSource},
	"stations.txt": {write: writeStations, source: generatorSource},
	"access.log":   {write: writeWeblog, source: weblogSource},

	"classic.txt": generated(`--records $RECORDS`),
	"zipf.txt":    generated(`--records $RECORDS --kind zipf`),
	"unique.txt":  generated(`--records $RECORDS --kind unique`),
	"one.txt":     {script: `printf 'key\t1\n' >"$OUT"`},

	"zipf-10x.txt":   generated(`--records ${RECORDS}0 --kind zipf`),
	"unique-10x.txt": generated(`--records ${RECORDS}0 --kind unique`),

	// Keys of 96 bytes that differ from the start, and of 60 that differ only near the end.
	"long.txt":    rewritten("zipf.txt", `{ k = $1 $1 $1; print k k k k, $2 }`),
	"urls.txt":    rewritten("zipf.txt", `{ print "https://shop.example.com/catalog/" ($1 < "8" ? "books" : "music") "/item?number=" $1, $2 }`),
	"sorted.txt":  filtered("unique.txt", `sort`),
	"grouped.txt": filtered("zipf.txt", `sort -s -k1,1`),
	// Half the lines have the hot key, which changes a hundred times.
	"moving.txt":  rewritten("zipf.txt", `NR % 2 { $1 = "hot" int(NR * 100 / ENVIRON["RECORDS"]) } { print }`),
	"wide.txt":    rewritten("zipf.txt", `NR % 5 == 0 { w = $3 " " $4 " " $5; w = w " " w " " w " " w; print $1, $2, w, w, w, w }`),
	"crlf.txt":    rewritten("zipf.txt", `{ print $0 "\r" }`),
	"words.txt":   rewritten("zipf.txt", `{ printf "%s%s", $1, NR % 10 ? " " : "\n" } END { if (NR % 10) print "end" }`),
	"small-files": {from: "zipf.txt", script: `mkdir "$OUT" && split -a 4 -l $((RECORDS / 5000 + 1)) "$IN" "$OUT/part-"`},

	// Amounts of 18 digits, the most that DuckDB reads at its usual speed, and a few of 30.
	"decimals.txt":      rewritten("zipf.txt", `{ printf "%s %d%s%07d\n", $1, 100000 + NR % 899999, $2, NR % 9999991 }`),
	"huge-decimals.txt": rewritten("decimals.txt", `NR % 50 == 0 { printf "%s%012d\n", $0, NR }`),

	"quoted.csv": rewritten("zipf.txt", `BEGIN { print "k,v,note" }
		{ printf "\"%s\",%s,\"%s, %s\"\n", $1, $2, $3, NR % 8 ? $4 : "\"\"" $4 "\"\"" }`),
	"zipf.jsonl": rewritten("zipf.txt", `{ printf "{\"user\":{\"id\":\"%s\"},\"amount\":%s,\"note\":\"%s %s\"}\n", $1, $2, $3, $4 }`),
	// The classic keys, each line with a value of its own.
	"visitors.txt": rewritten("classic.txt", `{ printf "%s u%d\n", $1, NR * 7919 % 2147483647 }`),

	// Sides of joins. One in twenty of the users who click has no row, and each account has one.
	"clicks.csv":     generated(`--kind clicks --records $RECORDS --keys $((RECORDS / 10)) --missing 0`),
	"users.csv":      generated(`--kind users --keys $((RECORDS / 10))`),
	"many-users.csv": generated(`--kind users --keys $RECORDS`),
	"most-users.csv": generated(`--kind users --keys $((RECORDS * 4))`),
	"one-key.txt":    {script: `seq -f 'hot %.0f' $((RECORDS / 10)) >"$OUT"`},
	"accounts.csv": {script: `unskew gen --kind users --keys $RECORDS --seed 1 | mawk -F , 'NR == 1 { print "user,amount"; next }
		{ printf "%s,%d.%02d\n", $1, NR * 7 % 1000, NR % 100 }' >"$OUT"`},

	// The first has the types that DuckDB finds in the CSV file, and the second exact amounts.
	"groupby.parquet": asParquet("groupby.csv", "read_csv('groupby.csv')"),
	"zipf.parquet":    asParquet("zipf.txt", zipfCount.table.scan.duckDB),

	"classic.txt.gz":  filtered("classic.txt", `gzip`),
	"classic.txt.zst": filtered("classic.txt", `zstd -q`),
	"zipf.txt.gz":     filtered("zipf.txt", `gzip`),
	"zipf.txt.zst":    filtered("zipf.txt", `zstd -q`),

	// What the later stages read: a line for each record, in order of the keys.
	"pairs.tsv":  rewritten("grouped.txt", `{ print $1 "\t1" }`),
	"salted.tsv": rewritten("grouped.txt", `{ print $1 "_" NR % 10 "\t1" }`),
}
