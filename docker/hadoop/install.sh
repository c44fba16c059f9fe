#!/bin/sh
# Fetches the jars of pom.xml into a directory: lib/, web/ and hadoop-streaming.jar.
# Usage: install.sh DIR [RELEASE], where RELEASE is a profile of pom.xml.
set -eu
target=$1 release=${2:-}

mkdir -p "$target"
mvn --batch-mode --quiet --file "$(dirname "$0")/pom.xml" "-Dtarget=$target" ${release:+"-P$release"} \
	dependency:copy-dependencies@jars dependency:unpack@webapps dependency:copy@streaming >&2
touch "$target/installed"
