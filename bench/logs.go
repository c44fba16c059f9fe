package main

import (
	"fmt"

	"unskew/bench/race"
)

// DuckDB and Polars read a web log as a table with spaces and quotes. ClickHouse is quicker with whole lines.
var weblog = delimited{separator: " ", quotes: true}.table("access.log", "",
	column{"ip", text}, column{"identity", text}, column{"login", text}, column{"stamp", text}, column{"zone", text},
	column{"request", text}, column{"status", integer}, column{"size", text}, column{"referer", text}, column{"agent", text})

func logRaces() []race.Race {
	scan := weblog.scan
	const lines = "file('access.log', LineAsString)"
	failedPaths := spellings{
		duckDB: "SELECT split_part(split_part(request, ' ', 2), '?', 1) AS path, count(*) FROM " + scan.duckDB + " WHERE status = 500 GROUP BY path",
		polars: scan.polars + ".filter(pl.col('status') == 500)" +
			".group_by(pl.col('request').str.split_exact(' ', 1).struct[1].str.split_exact('?', 0).struct[0]).len()",
		clickHouse: "SELECT cutQueryString(splitByChar(' ', line, 7)[7]) AS path, count() FROM " + lines +
			` WHERE position(line, '" 500 ') > 0 GROUP BY path`,
	}
	// The peers group by the text of the hour, and parse only the groups' keys.
	const byHour = "(SELECT substring(%s, 14) AS h, count(*) AS n FROM %s GROUP BY h)"
	hours := spellings{
		duckDB: "SELECT strftime(strptime(h, '%d/%b/%Y:%H'), '%Y-%m-%dT%H'), n FROM " + fmt.Sprintf(byHour, "stamp, 2", scan.duckDB),
		polars: scan.polars + ".group_by(pl.col('stamp').str.slice(1, 14)).len()" +
			".with_columns((pl.col('stamp') + ':00').str.to_datetime('%d/%b/%Y:%H:%M').dt.strftime('%Y-%m-%dT%H'))",
		clickHouse: "SELECT formatDateTime(parseDateTime(h, '%d/%b/%Y:%H', 'UTC'), '%Y-%m-%dT%H'), n FROM " +
			fmt.Sprintf(byHour, "line, position(line, '[') + 1", lines),
	}
	onLog := func(name, flags string, queries spellings) race.Race {
		ours := unskewRun(weblog.input + " --format weblog " + flags)
		return race.Race{Name: name, Inputs: []string{weblog.input}, Ours: ours, Peers: queries.peers()}.Aiming(2, 1.5)
	}
	return []race.Race{
		onLog("log/failed-paths", "--where 'status = 500' --key path", failedPaths),
		onLog("log/hours", "--key 'hour(time)'", hours),
	}
}
