//go:build hadoop

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"unskew/internal/hadoop/hadooptest"
)

func TestEveryFormOfATableOnYARN(t *testing.T) {
	hadooptest.NeedStreaming(t)
	dir, hdfs := warehouse(t), hadooptest.Dir(t)
	hadooptest.FS(t, "-put", filepath.Join(dir, "sales.parquet"), filepath.Join(dir, "days"), hdfs)
	for _, c := range []struct{ job, in, flags string }{
		{saleJobs[0], "hdfs://" + hdfs + "/sales.parquet", "--split-size 60k"},
		{saleJobs[1], "days-csv", ""}, // which is uploaded
		{saleJobs[3], "hdfs://" + hdfs + "/days", "--reducers 2"},
	} {
		shell(t, `cd "$1"; rows() { in=$1; shift; unskew `+c.job+` "$@" | sort; }
			rows sales.csv >want; rows "$2" | cmp want; rows "$2" --engine hadoop `+c.flags+` | cmp want`, dir, c.in)
	}
}

func TestOneColumnOfFiftyOnHDFS(t *testing.T) {
	const columns, rows = 50, 100_000
	group, rng := parquet.Group{}, rand.New(rand.NewPCG(1, 0))
	for column := range columns {
		group[fmt.Sprint("c", column)] = parquet.Int(64)
	}
	var file strings.Builder
	w := parquet.NewWriter(&file, parquet.NewSchema("wide", group), parquet.MaxRowsPerRowGroup(rows/8))
	for range rows {
		row := make(parquet.Row, columns)
		for column := range row {
			row[column] = parquet.Int64Value(rng.Int64N(9)).Level(0, 0, column)
		}
		if _, err := w.WriteRows([]parquet.Row{row}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	path := hadooptest.Dir(t) + "/wide"
	hadooptest.Put(t, path, file.String())
	// The cluster has its network to itself, so this counts all that the DataNode sends, read or not.
	sent, _ := strconv.Atoi(shell(t, `bytes() { awk '$1 == "lo:" { print $2 }' /proc/net/dev; }
		before=$(bytes); test "$(unskew run "$1" --key c7 | wc -l)" = 9; printf %d $(($(bytes) - before))`, "hdfs://"+path))
	t.Logf("%d of %d bytes were sent", sent, file.Len())
	if sent < file.Len()/columns/2 || sent > file.Len()/10 {
		t.Error("want about a fiftieth, and under a tenth")
	}
}
