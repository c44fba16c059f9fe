package plan

import (
	"strings"
	"testing"

	"unskew/internal/hadoop/conf"
)

func ownScript(t *testing.T, merge string, site conf.Config, properties ...string) string {
	t.Helper()
	r := onCluster()
	r.Self, r.StagesDir, r.Config, r.Properties = "/here/unskew", "/linux", site, properties
	r.Programs.Mapper, r.Programs.Reducer, r.Programs.Merge = "cat", "uniq", merge
	r.Own = splitCommands(r.Programs)
	r.Own.Files = []Shipped{{Path: "hdfs://nn/table", Name: "table"}}
	return mustPlan(t, r, "hdfs://nn/a", 1).Script()
}

func TestASmallMergeOnTheDriverHasNothingOfTheClusters(t *testing.T) {
	const separator = "mapreduce.output.textoutputformat.separator=,"
	script := ownScript(t, "sumreducer --final", nil, "mapreduce.job.cache.archives=a.zip", separator)
	_, rest, _ := strings.Cut(script, "then\n/here/unskew streaming ")
	here, there, _ := strings.Cut(rest, "\nelse\nhadoop ")
	if !strings.Contains(here, "-files /here/sumreducer \\") || !strings.Contains(here, separator) ||
		strings.Contains(here, "a.zip") || !strings.Contains(there, "a.zip") {
		t.Errorf("got\n%s", script)
	}
}

func TestAMergeThatCouldDifferStaysOnTheCluster(t *testing.T) {
	for name, script := range map[string]string{
		"a user's program":   ownScript(t, "awk 1", nil),
		"a shipped file":     ownScript(t, "sumreducer - table", nil),
		"replication":        ownScript(t, Sumreducer, nil, "dfs.replication=1"),
		"compression":        ownScript(t, Sumreducer, nil, "mapred.output.compress=true"),
		"forced compression": ownScript(t, Sumreducer, conf.Config{compressProperty: {Value: "true", Final: true}}),
	} {
		if strings.Contains(script, "unskew streaming") {
			t.Errorf("%s:\n%s", name, script)
		}
	}
}

func TestTheSampleHasTheClustersTimeLimit(t *testing.T) {
	script := ownScript(t, Sumreducer, conf.New(map[string]string{"mapreduce.task.timeout": "7"}))
	if !strings.Contains(script, "-D mapreduce.task.timeout=7") {
		t.Errorf("got\n%s", script)
	}
}
