package main

import (
	"fmt"

	"unskew/bench/race"
)

// A join is an inner join of two tables on user=id. The right one is no larger, as ClickHouse wants it.
type join struct{ left, right table }

func joinRaces() []race.Race {
	users := func(input string) table {
		return csv.table(input, "", column{"id", text}, column{"country", text}, column{"name", text})
	}
	clicks := func(amount kind) table {
		return csv.table("clicks.csv", "", column{"user", text}, column{"amount", amount}, column{"page", text})
	}
	// Columns that are only printed are text, so that no peer parses them.
	accounts := csv.table("accounts.csv", "", column{"user", text}, column{"amount", text})
	return []race.Race{
		join{clicks(text), users("users.csv")}.printed("join/zipf", "user, amount, page, country, name").Aiming(4, 3),
		join{clicks(cents), users("users.csv")}.summed("join/zipf-sum").Aiming(2.5, 2),
		join{accounts, users("many-users.csv")}.printed("join/unique", "user, amount, country, name").Aiming(2, 1.5),
	}
}

func (j join) printed(name, columns string) race.Race {
	joined := j.scan()
	const sql = "SELECT %s FROM %s"
	queries := spellings{fmt.Sprintf(sql, columns, joined.duckDB), joined.polars, fmt.Sprintf(sql, columns, joined.clickHouse) + j.left.settings}
	return race.Race{Name: name, Inputs: j.inputs(), Verbatim: true, Ours: j.ours(""), Peers: queries.peers()}
}

// summed adds up the left's amounts by the right's countries.
func (j join) summed(name string) race.Race {
	joined := j.left
	joined.scan = j.scan()
	return race.Race{Name: name, Inputs: j.inputs(),
		Ours: j.ours(" --key country --agg sum:amount"), Peers: job{joined, "country", "sum:amount"}.peers()}
}

func (j join) inputs() []string { return []string{j.left.input, j.right.input} }

func (j join) ours(flags string) race.Side {
	return race.Side{Script: fmt.Sprintf(`unskew join --threads $THREADS %s %s %s --on user=id%s >"$OUT"`, j.left.input, j.right.input, j.left.flags, flags)}
}

func (j join) scan() spellings {
	const sql = "%s AS l JOIN %s AS r ON l.user = r.id"
	left, right := j.left.scan, j.right.scan
	return spellings{
		duckDB:     fmt.Sprintf(sql, left.duckDB, right.duckDB),
		polars:     fmt.Sprintf("%s.join(%s, left_on='user', right_on='id', maintain_order='none')", left.polars, right.polars),
		clickHouse: fmt.Sprintf(sql, left.clickHouse, right.clickHouse),
	}
}
