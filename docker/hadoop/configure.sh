#!/bin/sh
# Fills in conf/ and bin/ for one cluster, as STATE/conf and STATE/bin.
# Usage: configure.sh loopback|containers JARS JAVA_HOME STATE
set -eu
network=$1 jars=$2 java=$3 state=$4
here=$(dirname "$0")

if [ "$network" = containers ]; then
	# Each daemon's host is its service in compose.yaml.
	hosts='s|@host:\([a-z]*\)@|\1|g; s|@bind@|0.0.0.0|g'
else
	hosts='s|@host:[a-z]*@|127.0.0.1|g; s|@bind@|127.0.0.1|g'
fi

mkdir -p "$state/conf" "$state/bin"
for file in "$here"/conf/* "$here"/bin/*; do
	sed "$hosts; s|@jars@|$jars|g; s|@java@|$java|g; s|@state@|$state|g" "$file" >"$state/${file#"$here"/}"
done

# Of two properties with one name the later counts.
for setting in ${UNSKEW_YARN_SETTINGS:-}; do
	site=$state/conf/yarn-site.xml
	property="<property><name>${setting%%=*}</name><value>${setting#*=}</value></property>"
	printf '%s\n  %s\n</configuration>\n' "$(sed '$d' "$site")" "$property" >"$site.new"
	mv "$site.new" "$site"
done

chmod +x "$state/bin/hadoop"
ln -sf hadoop "$state/bin/hdfs"
ln -sf hadoop "$state/bin/yarn"
