#!/bin/sh
# Fetches the jars of pom.xml into a directory: lib/, web/ and, where Maven has it, hadoop-streaming.jar.
# Usage: install.sh DIR
set -eu
target=$1
pom=$(dirname "$0")/pom.xml

maven() {
	mvn --batch-mode --quiet --file "$pom" "-Dtarget=$target" "$@" >"$target/maven.log" 2>&1
}

mkdir -p "$target"
if [ ! -f "$target/installed" ] && ! maven dependency:copy-dependencies@jars dependency:unpack@webapps; then
	cat "$target/maven.log" >&2
	exit 1
fi
touch "$target/installed"
# HDFS is of use without Streaming, and HADOOP_STREAMING_JAR can stand in for it. The flag makes Maven forget an earlier miss.
maven --update-snapshots dependency:copy@streaming || echo "Maven could not get hadoop-streaming; see $target/maven.log" >&2
