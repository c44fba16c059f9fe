#!/bin/bash
# Runs the classic example through both Streaming jobs and checks its totals. The client container runs it.
set -euo pipefail

unskew gen --records 10000000 | hadoop fs -put - /classic.txt
/opt/unskew/scripts/two-jobs.sh /classic.txt /totals

got=$(hadoop fs -cat '/totals/part-*')
want=$(printf '%s\t100000\n' 1 10 2 3 4 && printf '5\t9100000\n' && printf '%s\t100000\n' 6 7 8 9)
if [[ $got != "$want" ]]; then
	printf 'FAIL: the totals are\n%s\nbut should be\n%s\n' "$got" "$want" >&2
	exit 1
fi
printf '%s\nPASS: the totals are exact\n' "$got"
