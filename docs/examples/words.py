#!/usr/bin/env python3
"""A Streaming mapper: writes each word with a count of 1."""
import sys

for line in sys.stdin.buffer:
    for word in line.split():
        sys.stdout.buffer.write(word + b"\t1\n")
