"""An Arrow stream out of PostgreSQL, beside mining there; and the memory that a long stream takes."""

import numpy as np
import pyarrow as pa

import sqlmine
from benchmarks.choice import chosen, is_chosen
from benchmarks.data import exported
from benchmarks.engines import POSTGRES, loaded_postgres
from benchmarks.tables import header, row
from benchmarks.timing import measure, race
from tests.support.servers import postgres_server

LONG = {"basket": "basket", "item": "item"}


def counts(result):
    yield {frozenset(items): count for items, count in result.rows("itemsets", names=("items", "count"))[1]}


def in_place(url, options):
    yield lambda: sqlmine.frequent_itemsets("lines", con=url, into="ours", **options).close()
    yield from counts(sqlmine.load("ours", con=url))


def streamed(url, options):
    from adbc_driver_postgresql import dbapi

    def run():
        with dbapi.connect(url) as replica, replica.cursor() as cursor:
            cursor.execute("SELECT basket, item FROM lines")
            results.append(sqlmine.frequent_itemsets(cursor.fetch_record_batch(), **options))

    results = []
    yield run
    yield from counts(results[-1])


def passed_on(url, millions):
    """Made up: lines of about a kilobyte, so that the stream is large and its mining is not."""

    def batches():
        for start in range(0, round(millions * 1e6), 10_000):
            keys = pa.array([f"{n // 5:01000}" for n in range(start, start + 10_000)])
            yield pa.record_batch([keys, np.arange(10_000) % 5], schema)

    schema = pa.schema({"basket": pa.string(), "item": pa.int64()})
    yield lambda: sqlmine.frequent_itemsets(
        pa.RecordBatchReader.from_batches(schema, batches()), con=url, **LONG
    )
    yield None


def main():
    header("Job", "Lines", "In place", "Streamed into DuckDB", "Peak MB")
    for job in chosen(POSTGRES):
        options = {**LONG, "min_support": job.support, "max_length": job.max_length}
        with exported(job.lines) as (path, lines), loaded_postgres(path) as (url, _):
            here, there = race({way: [(way, url, options)] for way in (in_place, streamed)}).values()
        assert here.answer == there.answer
        row(job.name, lines, here, there, round(there.megabytes))
    if is_chosen("A stream into PostgreSQL"):
        header("A stream into PostgreSQL", "Seconds", "Peak MB of the client")
        for millions in (0.3, 3):
            with postgres_server() as url:
                timing = measure(passed_on, url, millions, runs=1)
            row(f"{millions} GB", timing, round(timing.megabytes))


if __name__ == "__main__":
    main()
