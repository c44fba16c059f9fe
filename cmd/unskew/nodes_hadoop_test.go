//go:build hadoop

package main

import (
	"path/filepath"
	"testing"

	"unskew/internal/hadoop/hadooptest"
)

// onThreeNodes is onCluster with the sides of a join in $HDFS, in blocks of 1 MiB with $REPLICAS each.
// "cluster" is the cluster's script.
func onThreeNodes(t *testing.T, replicas, script string) {
	t.Helper()
	hadooptest.NeedThreeNodes(t)
	cluster, err := filepath.Abs("../../scripts/cluster.sh")
	if err != nil {
		t.Fatal(err)
	}
	onCluster(t, `script=$1; cluster() { "$script" "$@"; }
		unskew gen --kind clicks --records 150000 --keys 5000 -o clicks.csv; unskew gen --kind users --keys 5000 -o users.csv
		hadoop fs -D dfs.blocksize=1m -D dfs.replication=$2 -put clicks.csv users.csv $HDFS
		`+script, cluster, replicas)
}

func TestThreeNodesRunMappersBesideTheirBlocks(t *testing.T) {
	onThreeNodes(t, "1", `
		set -- --key page --agg sum:amount
		unskew run --engine hadoop $HDFS/clicks.csv "$@" --split-size 1m -D unskew.plan.big.size=1 --stats stats >got
		unskew run clicks.csv "$@" | cmp got
		grep -q '"Data-local map tasks"' stats; grep -q '"Map input records": *0' stats
		set -- --on user=id --type full
		unskew join --engine hadoop $HDFS/clicks.csv users.csv "$@" --split-size 2m --dry-run >script
		grep -q -e -inputreader script; sh script 2>log | sort >got || { cat log >&2; false; }
		unskew join clicks.csv users.csv "$@" | sort | cmp got`)
}

func TestThreeNodesLeaveErasureCodingToHadoop(t *testing.T) {
	onThreeNodes(t, "1", `
		hdfs ec -enablePolicy -policy XOR-2-1-1024k; hadoop fs -mkdir $HDFS/coded; hdfs ec -setPolicy -path $HDFS/coded -policy XOR-2-1-1024k
		hadoop fs -put in clicks.csv $HDFS/coded
		unskew run --engine hadoop $HDFS/coded/in -o $HDFS/coded/out; unskew merge $HDFS/coded/out | cmp want
		if unskew run --engine hadoop $HDFS/coded/clicks.csv --key user 2>log; then false; fi
		grep -q "line reader cannot be used, since CSV" log`)
}

func TestThreeNodesStayExactWhenOneIsKilled(t *testing.T) {
	hadooptest.NeedProduction(t)
	for _, c := range []struct{ name, job, engine, task string }{
		{"a count", `run $IN/clicks.csv --key user`, "direct", "m"},
		{"a percentile", `run $IN/clicks.csv --key user --agg p95:amount`, "direct", "r"},
		{"a full join", `join $IN/clicks.csv $IN/users.csv --on user=id --type full`, "direct", "r"},
		{"an own job", `run $IN/in ` + countLines, "local", "m"},
	} {
		t.Run(c.name, func(t *testing.T) {
			onThreeNodes(t, "3", `trap 'cluster up' EXIT
				IN=$HDFS; unskew `+c.job+` --engine hadoop --split-size 3m --stats stats >got & job=$!
				task="$UNSKEW_CLUSTER_DIR/data/nm-local-dir[23]*/.*YarnChild .*_`+c.task+`_0"
				until victim=$(pgrep -af "$task"); do kill -0 $job; sleep 0.05; done
				node=$(grep -o 'nm-local-dir[23]*' <<<"$victim" | sed -n '1s/nm-local-dir//p')
				cluster kill ${node:-1}; wait $job
				grep -Eq '"(Killed|Failed) (map|reduce) tasks"' stats
				IN=.; unskew `+c.job+` --engine `+c.engine+` | sort | cmp - <(sort got)`)
		})
	}
}
