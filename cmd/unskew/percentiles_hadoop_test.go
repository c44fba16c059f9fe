//go:build hadoop

package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"unskew/internal/oracle"
)

func TestAHotKeysPercentilesOnYARN(t *testing.T) {
	report := onCluster(t, hotNumbers+`unskew run in --agg median:2 --agg p99.9:2 --agg count --engine hadoop --reducers 2 --split-size 5m --stats stats; cat stats`, "600000", "i * 7919 % n")
	checkRowsAndLoads(t, report, "cold\t1\t1\t1\nhot\t300000\t599399.501\t600000\n")
}

func TestRandomPercentilesAndTopRowsOnYARN(t *testing.T) {
	for seed := uint64(0); ; seed++ {
		job, rows := oracle.New(t, seed).DrawTop(rand.New(rand.NewPCG(seed, 0)))
		if shape := job.Query.Shape(); !shape.HasSets() || !shape.HasMembers() || rows.Per == nil || len(job.Want) < 3000 {
			continue
		}
		if got := onCluster(t, `unskew run --engine hadoop --reducers 2 "$@"`, slices.Concat(job.Paths, job.Flags)...); got != job.Want {
			t.Errorf("%q:\n got %q\nwant %q", job.Flags, got, job.Want)
		}
		return
	}
}
