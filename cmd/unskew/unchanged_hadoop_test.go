//go:build hadoop

package main

import (
	"regexp"
	"testing"
)

// The run is on a terminal, which script provides, so that it shows its progress.
func TestAPastedJobIsUnchangedOnYARN(t *testing.T) {
	got := onCluster(t, `cat >name.sh <<'END'
echo "hello from $mapreduce_task_ismap" >&2
awk -v name="$map_input_file" -v given="$mapreduce_map_input_file" 'name == given { print name "\t1" } END { print "reporter:counter:mine,lines," NR >"/dev/stderr" }'
END
		dir=pasted-$$; hadoop fs -mkdir -p $dir; gzip <in | hadoop fs -put - $dir/packed
		cat >run.sh <<END
unskew run --engine hadoop --verbose --merge sumreducer --streaming hadoop jar x.jar -files name.sh \
	-input $HDFS/in,$dir/pack* -input file://$PWD/in -output $dir/out -mapper 'sh name.sh' -reducer sumreducer -numReduceTasks 2
END
		script -qec 'sh run.sh' /dev/null | tr '\r' '\n' | uniq; echo
		hadoop fs -cat $dir/out/part-* | sed "s|$PWD|PWD|; s|${HDFS#hdfs://}|/HDFS|"; hadoop fs -rm -r $dir`)
	for pattern, count := range map[string]int{
		`(?m)^file:PWD/in\t60000$`:                             1,
		`(?m)^hdfs://[^/]+/HDFS/in\t60000$`:                    1,
		`(?m)^hdfs://[^/]+/user/\w+/pasted-\d+/packed\t60000$`: 1,
		`(?m)^  mine: lines=180000$`:                           1,
		`attempt_\w+_m_\w+: hello from true`:                   3,
	} {
		if found := len(regexp.MustCompile(pattern).FindAllString(got, -1)); found != count {
			t.Errorf("%s matches %d times, want %d:\n%q", pattern, found, count, got)
		}
	}
	if !regexp.MustCompile(`job 1: map \d+ %, reduce \d+ %, \d of 3 maps and \d of 2 reduces done`).MatchString(got) {
		t.Errorf("no tasks are counted:\n%q", got)
	}
}
