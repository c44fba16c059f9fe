#!/usr/bin/env bash
# Runs a command beside a test cluster of its own, and removes that cluster afterwards.
# On Linux both live in a fresh network namespace: nothing outside can reach them, and they reach nothing outside.
set -euo pipefail

cluster=$(dirname "$0")/cluster.sh

say() { echo "with-cluster.sh: $*" >&2; }

if [[ $# == 0 || $1 == -h || $1 == --help ]]; then
	echo "Usage: scripts/with-cluster.sh COMMAND [ARG...]   (for example: go test -tags hadoop ./...)" >&2
	exit 2
fi

# Starts this script again in a new namespace. It returns only if there can be none.
isolate() {
	local unshare=(unshare --net --uts)
	"${unshare[@]}" true 2>/dev/null || unshare+=(--map-root-user)
	"${unshare[@]}" true 2>/dev/null || return 0
	PATH=$PATH:/usr/sbin:/sbin
	command -v ip >/dev/null || { say "ip is not on the PATH; install iproute2" && exit 1; }
	# Tasks call their master by the machine's name, whose usual address is not in the namespace.
	UNSKEW_ISOLATED=1 exec "${unshare[@]}" sh -c 'ip link set lo up && hostname localhost && exec "$@"' sh "$0" "$@"
}

# shellcheck disable=SC2317 # the exit trap calls it
finish() {
	trap '' HUP INT TERM
	if [[ -n $child ]]; then
		kill "$child" 2>/dev/null || true
		wait "$child" || true
	fi
	"$cluster" down
	if [[ $1 == 0 || ! -d $UNSKEW_CLUSTER_DIR/logs ]]; then
		rm -rf "$UNSKEW_CLUSTER_DIR"
	else
		rm -rf "${UNSKEW_CLUSTER_DIR:?}"/{bin,conf,data}
		say "the cluster's logs are in $UNSKEW_CLUSTER_DIR/logs"
	fi
}

if [[ -z ${UNSKEW_ISOLATED:-} ]]; then
	if [[ -n ${UNSKEW_CLUSTER_DIR:-} ]] && "$cluster" status >/dev/null 2>&1; then
		eval "$("$cluster" env)"
		exec "$@"
	fi
	"$cluster" install # while there is a network
	isolate "$@"
	say "there are no network namespaces here, so nothing confines the cluster"
fi
unset UNSKEW_ISOLATED

UNSKEW_CLUSTER_DIR=$(mktemp -d "${TMPDIR:-/tmp}/unskew-cluster.XXXXXX")
export UNSKEW_CLUSTER_DIR
child=
trap 'finish $?' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

"$cluster" up
eval "$("$cluster" env)"
# In the background, because a shell heeds no signal while it waits for a command in the foreground.
(trap - INT QUIT && exec "$@") <&0 &
child=$!
status=0
wait "$child" || status=$?
child=
exit "$status"
