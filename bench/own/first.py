#!/usr/bin/env python3
"""A Streaming mapper: writes the first word of each line with a count of 1."""
import sys

write = sys.stdout.buffer.write
for line in sys.stdin.buffer:
    write(line.split(None, 1)[0] + b"\t1\n")
