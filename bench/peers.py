"""Usage: peers.py DuckDB|Polars|ClickHouse <QUERY

Runs the query on $THREADS threads, writes its rows with tabs to $OUT, and
prints the seconds that took. Each peer is imported, set up and given a trivial
query before the clock starts.
"""

import os
import sys
import time

THREADS = os.environ["THREADS"]
OUT = os.environ["OUT"]


def start_duckdb():
    import duckdb

    db = duckdb.connect(config={"threads": THREADS, "preserve_insertion_order": False})
    db.execute("SET enable_progress_bar = false")
    db.execute("SELECT range, count(*) FROM range(2) GROUP BY ALL").fetchall()
    return lambda sql: db.execute(f"COPY ({sql}) TO '{OUT}' (FORMAT csv, DELIMITER '\t', QUOTE '', HEADER false)")


def start_polars():
    os.environ["POLARS_MAX_THREADS"] = THREADS
    import polars as pl

    pl.scan_csv(b"k\n1\n").group_by("k").len().collect(engine="streaming")
    return lambda frame: eval(frame, {"pl": pl}).sink_csv(
        OUT, separator="\t", include_header=False, quote_style="never", maintain_order=False, engine="streaming"
    )


def start_clickhouse():
    from chdb.session import Session

    db = Session()
    db.query(f"SET max_threads = {THREADS}, max_parsing_threads = {THREADS}, max_insert_threads = {THREADS}")
    db.query("SELECT number, count() FROM numbers(2) GROUP BY number")
    return lambda sql: db.query(f"INSERT INTO FUNCTION file('{OUT}', TSVRaw) {sql}")


PEERS = {"DuckDB": start_duckdb, "Polars": start_polars, "ClickHouse": start_clickhouse}

query = sys.stdin.read()
run = PEERS[sys.argv[1]]()
start = time.perf_counter()
run(query)
print(time.perf_counter() - start)
