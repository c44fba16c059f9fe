#!/usr/bin/env python3
"""Prints, for each key, the summary of its values that the argument names."""
import itertools
import statistics
import sys


def sessions(values):
    times = sorted(map(int, values))
    return [1 + sum(later - earlier > 1800 for earlier, later in zip(times, times[1:]))]


def divide(values):
    sums, counts = zip(*(value.split() for value in values))
    return [sum(map(float, sums)) / sum(map(int, counts))]


SUMMARIES = {
    "sum": lambda values: [sum(map(float, values))],
    "mean": lambda values: [statistics.fmean(map(float, values))],
    "median": lambda values: [statistics.median(map(float, values))],
    "distinct": lambda values: [len(set(values))],
    "set": lambda values: sorted(set(values)),
    "top3": lambda values: sorted(values, key=float)[-3:],
    "top500": lambda values: sorted(values, key=float)[-500:],
    "sum-and-count": lambda values: [f"{sum(map(float, values))} {len(values)}"],
    "divide": divide,
    "sessions": sessions,
}

records = (line.rstrip("\n").split("\t", 1) for line in sys.stdin)
for key, group in itertools.groupby(records, lambda record: record[0]):
    for result in SUMMARIES[sys.argv[1]]([value for _, value in group]):
        print(key, result, sep="\t")
