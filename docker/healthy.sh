#!/bin/bash
# Succeeds if a daemon's web page holds a text. Plain bash, because the base image may have no curl.
# Usage: healthy HOST PORT PATH TEXT
set -eu
exec 3<>"/dev/tcp/$1/$2"
printf 'GET %s HTTP/1.0\r\nHost: %s\r\n\r\n' "$3" "$1" >&3
[[ $(cat <&3) == *"$4"* ]]
