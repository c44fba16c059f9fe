//go:build hadoop

package main

import (
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/hadooptest"
	"unskew/internal/job"
	"unskew/internal/oracle"
)

func TestAJoinOfEachTypeOnYARN(t *testing.T) {
	hadooptest.NeedStreaming(t)
	const (
		shuffled = ` --strategy shuffle --reducers 2`
		onYARN   = `unskew join "$@" --engine hadoop`
	)
	for kind, c := range map[job.JoinType]struct {
		script  string
		grouped bool
	}{
		job.Inner:     {onYARN + shuffled, true},
		job.LeftJoin:  {onYARN + ` --strategy broadcast -o $HDFS/out; hadoop fs -cat "$HDFS/out/part-*"`, false},
		job.RightJoin: {onYARN + shuffled + ` --dry-run | sh`, false},
		job.Full:      {onYARN + shuffled + ` -o $HDFS/out; hadoop fs -cat "$HDFS/out/part-*"`, false},
		job.Semi:      {onYARN, false},
		job.Anti:      {onYARN + shuffled, false},
	} {
		t.Run(string(kind), func(t *testing.T) {
			// The first random join in which one key has most of many rows.
			var asked oracle.Join
			for seed := uint64(0); asked.Filtered || asked.CSV || asked.Grouped != c.grouped || asked.Hottest < max(300, asked.Rows*3/4); seed++ {
				asked = oracle.NewJoin(t, seed, kind, 0)
			}
			got := mustJoin(t, `HDFS=hdfs://$1; shift; `+c.script, slices.Concat([]string{hadooptest.Dir(t)}, asked.Sides, asked.Flags)...)
			checkJoin(t, asked, got.rows)
			if strings.Contains(c.script, shuffled) && !wasSplit(got) {
				t.Errorf("no key was split:\n%s", got.notes)
			}
		})
	}
}
