#!/bin/sh
# Counts first words on Hadoop with the two Streaming jobs. Copy it, and give saltmapper your own flags.
# Usage: scripts/two-jobs.sh INPUT OUTPUT [REDUCERS]
set -eu

usage='usage: two-jobs.sh INPUT OUTPUT [REDUCERS], with paths on HDFS'
input=${1:?$usage} output=${2:?$usage} reducers=${3:-10}
salted=${output%/}.salted
jar=${HADOOP_STREAMING_JAR:?set it to the path of hadoop-streaming.jar}
cd "${UNSKEW_BIN:-$(dirname "$0")/../bin}" # the stages, built for Linux

# Job 1 spreads each hot key over the reducers, which sum its parts.
hadoop jar "$jar" -files saltmapper,sumreducer \
	-input "$input" -output "$salted" \
	-mapper saltmapper -reducer sumreducer -numReduceTasks "$reducers"

# Job 2 takes the salts off and adds up the parts.
hadoop jar "$jar" -files desaltmapper,sumreducer \
	-input "$salted" -output "$output" \
	-mapper desaltmapper -reducer 'sumreducer --final' -numReduceTasks 1

hadoop fs -rm -r -skipTrash "$salted"
