package main

import "unskew/bench/race"

// These jobs are also run on the other engines, and under a budget.
var (
	classicCount   = count("classic.txt", 4)
	zipfCount      = count("zipf.txt", 3)
	uniqueCount    = count("unique.txt", 0)
	hotKeyDistinct = job{spaced("visitors.txt", text, 0), "k", "distinct:v"}
	csvSum         = job{quoted, "k", "sum:v"}

	quoted = delimited{separator: ",", header: true, quotes: true}.table("quoted.csv", "", column{"k", text}, column{"v", cents}, column{"note", text})
)

// count counts the keys of a file with some more fields after the amount.
func count(input string, more int) job { return job{spaced(input, cents, more), "k", "count"} }

// rated returns races with a target and a floor, which count in the geometric mean.
func rated(target, floor float64, races ...race.Race) []race.Race {
	for i := range races {
		races[i].Targets, races[i].Floors = []race.Goal{race.Faster(target)}, []race.Goal{race.Faster(floor)}
		races[i].Averaged = true
	}
	return races
}

// groupByRaces are db-benchmark's questions, by their numbers there, and the One Billion Row Challenge.
func groupByRaces() []race.Race {
	groupBy := delimited{separator: ",", header: true, quotes: true}.table("groupby.csv", "",
		column{"id1", text}, column{"id2", text}, column{"id3", text},
		column{"id4", integer}, column{"id5", integer}, column{"id6", integer},
		column{"v1", integer}, column{"v2", integer}, column{"v3", decimal(18, 6)})
	stations := delimited{separator: ";"}.table("stations.txt", "--format csv --delimiter ';'",
		column{"station", text}, column{"temperature", decimal(9, 1)})
	return rated(2.5, 1.8,
		job{groupBy, "id1", "sum:v1"}.race("groupby/q1"),
		job{groupBy, "id1 id2", "sum:v1"}.race("groupby/q2"),
		job{groupBy, "id3", "sum:v1 mean:v3"}.race("groupby/q3"),
		job{groupBy, "id4", "mean:v1 mean:v2 mean:v3"}.race("groupby/q4"),
		job{groupBy, "id6", "sum:v1 sum:v2 sum:v3"}.race("groupby/q5"),
		job{groupBy, "id3", "max:v1 min:v2"}.race("groupby/q7"),
		job{groupBy, "id1 id2 id3 id4 id5 id6", "sum:v3 count"}.race("groupby/q10"),
		job{stations, "station", "min:temperature mean:temperature max:temperature"}.race("groupby/stations"),
	)
}

func skewRaces() []race.Race {
	zipf := zipfCount.table
	return rated(3, 2,
		classicCount.race("skew/classic"),
		zipfCount.race("skew/zipf"),
		uniqueCount.race("skew/unique"),
		count("urls.txt", 0).race("skew/long-prefixes"),
		count("sorted.txt", 0).race("skew/sorted"),
		count("moving.txt", 3).race("skew/moving-hot-key"),
		job{zipf, "k", "sum:v"}.race("skew/sum"),
		job{zipf, "k", "distinct:v"}.race("skew/distinct"),
		hotKeyDistinct.race("skew/distinct-hot-key"),
	)
}

func formatRaces() []race.Race {
	return []race.Race{
		csvSum.race("format/csv"),
		job{nestedJSON, "k", "sum:v"}.race("format/jsonl"),
		job{words, "k", "count"}.race("format/words"),
		count("crlf.txt", 3).race("format/crlf"),
		count("small-files", 3).race("format/small-files"),
	}
}

func shapeRaces() []race.Race {
	zipf, wide := zipfCount.table, spaced("wide.txt", cents, 48)
	return []race.Race{
		job{zipf, "k", "count sum:v min:v max:v mean:v"}.race("shape/five-aggregates"),
		job{zipf, "k c1", "count"}.race("shape/two-column-key"),
		count("long.txt", 0).race("shape/long-keys"),
		count("grouped.txt", 3).race("shape/sorted-zipf"),
		job{wide, "k", "count"}.race("shape/wide-rows"),
		job{wide, "c48", "count"}.race("shape/wide-rows-last-key"),
		job{spaced("decimals.txt", decimal(18, 9), 0), "k", "sum:v"}.race("shape/long-decimals"),
		job{spaced("huge-decimals.txt", decimal(38, 21), 0), "k", "sum:v"}.race("shape/huge-decimals"),
	}
}
