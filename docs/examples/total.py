#!/usr/bin/env python3
"""A Streaming reducer: adds up the counts of each key, which come together."""
import itertools
import sys

pairs = (line.split(b"\t") for line in sys.stdin.buffer)
for key, group in itertools.groupby(pairs, lambda pair: pair[0]):
    sys.stdout.buffer.write(b"%s\t%d\n" % (key, sum(int(pair[1]) for pair in group)))
