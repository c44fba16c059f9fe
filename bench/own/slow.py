#!/usr/bin/env python3
"""A Streaming reducer: adds up the counts of each key, and keeps a core busy for each line.

The cost is counted in this process's own processor time, so it is the same on any
machine, and two reducers gain nothing by sharing a core.
"""
import itertools
import sys
import time

SECONDS_PER_LINE = 60 / 910_000  # a minute for the hot key of a million classic lines

due = time.process_time()
pairs = (line.split(b"\t") for line in sys.stdin.buffer)
for key, group in itertools.groupby(pairs, lambda pair: pair[0]):
    total = 0
    for pair in group:
        total += int(pair[1])
        due += SECONDS_PER_LINE
        while time.process_time() < due:
            pass
    sys.stdout.buffer.write(b"%s\t%d\n" % (key, total))
