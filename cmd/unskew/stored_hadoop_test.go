//go:build hadoop

package main

import "testing"

func TestStoredResultsOnYARN(t *testing.T) {
	for name, script := range map[string]string{
		"the files on HDFS": `
			refused() { local why=$1; shift; if "$@" 2>log; then false; else grep -q -e "$why" log; fi; }
			unskew run $HDFS/in $HDFS/./in "$HDFS/i?" --partials -o $HDFS/days/1
			unskew merge "$HDFS/days/1/*" | cmp want
			refused 'lies in the input' unskew merge $HDFS/days -o $HDFS/days/total
			refused 'would match' unskew merge "$HDFS/days/*" -o $HDFS/days/total
			refused 'holds the input' unskew merge $HDFS/days/1/part-00000 -o $HDFS/days/1 --overwrite
			refused "not a job's output" unskew run in -o $HDFS/days --overwrite
			unskew run in --top 1 -o $HDFS/days/1 --overwrite --stats $HDFS/stats.json
			unskew run in --top 2 -o $HDFS/days/1 --overwrite --stats $HDFS/stats.json
			refused 'only the top 2' unskew merge $HDFS/days/1/part-00000`,
		"partials and figures": `
			unskew run $HDFS/in --agg distinct:1 --partials -o $HDFS/1 --engine hadoop --reducers 2 --stats stats --quiet 2>log
			test ! -s log
			tr -d ' \n' <stats | grep -q '"records_read":60000,.*"Mapinputrecords".*"reducer_input_records":\[[0-9]*,[0-9]*\]'
			unskew run in --agg distinct:1 --partials -o 2
			unskew merge $HDFS/1 2 --output-format csv | cmp <(unskew run in --agg distinct:1 --output-format csv)`,
		"a job writes the replacement": `
			unskew run /dev/null -o $HDFS/outs/out
			unskew run $HDFS/in --engine hadoop --reducers 1 --mapper saltmapper\ --no-salt --reducer sumreducer --merge sumreducer -o $HDFS/outs/out --overwrite
			unskew merge $HDFS/outs/out | cmp want
			test "$(hadoop fs -ls -R $HDFS/outs | wc -l)" = 3`,
		"a dry run replaces": `
			unskew run /dev/null -o $HDFS/out
			unskew run in --engine hadoop --partials -o $HDFS/out --overwrite --dry-run | sh
			unskew merge $HDFS/out --output-format csv | cmp <(unskew run in --output-format csv)`,
	} {
		t.Run(name, func(t *testing.T) { onCluster(t, script) })
	}
}
