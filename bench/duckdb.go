package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func findDuckDB() (string, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("DUCKDB"), "duckdb"))
	if err != nil {
		return "", errors.New("DuckDB is neither on the PATH nor at $DUCKDB; get it with\n" +
			"\tmicromamba create -p ~/duckdb -c conda-forge duckdb-cli && export DUCKDB=~/duckdb/bin/duckdb")
	}
	return filepath.Abs(path)
}

// duckdb returns the side that writes a query's groups to a file, in order of their keys.
func duckdb(selection, table string) side {
	return side{label: "DuckDB", script: fmt.Sprintf(
		`"$DUCKDB" -init /dev/null -c "SET threads=$THREADS; COPY (SELECT %s FROM %s GROUP BY ALL ORDER BY %s) TO '$OUT' (FORMAT csv, DELIMITER '\t', QUOTE '', HEADER false)"`,
		selection, table, keysOf(selection))}
}

// keysOf returns the columns of a selection that come before its first aggregate.
func keysOf(selection string) string {
	before, _, _ := strings.Cut(selection, "(")
	return before[:strings.LastIndex(before, ",")]
}

const (
	cents = "DECIMAL(18,2)"
	text  = "VARCHAR"
)

// spaced is a table of lines with a key k, an amount v, and some more fields c1, c2...
// Every type is given, so that DuckDB spends no time on guessing.
func spaced(file, amountType string, more int) string {
	return fmt.Sprintf("read_csv('%s', auto_detect=false, header=false, delim=' ', quote='', escape='', columns=%s)", file, columns(amountType, more))
}

func columns(amountType string, more int) string {
	all := fmt.Sprintf("{'k': '%s', 'v': '%s'", text, amountType)
	for i := range more {
		all += fmt.Sprintf(", 'c%d': '%s'", i+1, text)
	}
	return all + "}"
}
