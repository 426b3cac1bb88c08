"""Frequent itemsets inside PostgreSQL and Spark, beside what one would otherwise do there."""

from contextlib import contextmanager
from fractions import Fraction
from math import ceil

import duckdb

import sqlmine
from benchmarks.baskets import mixed, public
from benchmarks.choice import chosen
from benchmarks.data import exported
from benchmarks.itemsets import Job
from benchmarks.tables import header, ratio, row
from benchmarks.timing import RUNS, Timing, stopwatch
from tests.support.servers import postgres_server, spark_session

RETAIL, T10 = mixed(public("retail"), 500_000), mixed(public("T10I4D100K"), 500_000)
POSTGRES = [Job("PostgreSQL retail mix", RETAIL, "0.001", 3), Job("PostgreSQL T10I4 mix", T10, "0.005", 3)]
SPARK = [Job("Spark retail mix", RETAIL, "0.001"), Job("Spark T10I4D100K", public("T10I4D100K"), "0.001")]

# As a careful analyst would write it: only frequent items are paired, and only frequent pairs extended.
SELF_JOIN = """
    DROP TABLE IF EXISTS kept, pairs, held, triples;
    CREATE UNLOGGED TABLE kept AS
    SELECT basket, item FROM lines WHERE item IN (SELECT item FROM lines GROUP BY item HAVING COUNT(*) >= {least});
    ANALYZE kept;
    CREATE TABLE pairs AS
    SELECT a.item AS a, b.item AS b, COUNT(*) AS count
    FROM kept a JOIN kept b ON b.basket = a.basket AND a.item < b.item
    GROUP BY 1, 2 HAVING COUNT(*) >= {least};
    ANALYZE pairs;
    CREATE UNLOGGED TABLE held AS
    SELECT x.basket, p.a, p.b
    FROM kept x JOIN kept y ON y.basket = x.basket AND x.item < y.item JOIN pairs p ON p.a = x.item AND p.b = y.item;
    ANALYZE held;
    CREATE TABLE triples AS
    SELECT x.a, x.b, y.b AS c, COUNT(*) AS count
    FROM held x JOIN held y ON y.basket = x.basket AND y.a = x.a AND x.b < y.b
    GROUP BY 1, 2, 3 HAVING COUNT(*) >= {least}"""


def ours(con, job):
    options = {"basket": "basket", "item": "item", "min_support": job.support, "max_length": job.max_length}
    sqlmine.frequent_itemsets("lines", con=con, into="ours", **options)


def by_turns(runs, contenders):
    """They share a server, and so this process. The best of each."""
    rounds = [{name: stopwatch(run) for name, run in contenders.items()} for _ in range(runs)]
    return {name: Timing(min(each[name] for each in rounds)) for name in contenders}


def as_counts(rows, least_size=1):
    return {frozenset(items): count for items, count in rows if len(items) >= least_size}


def export_to_pyfim(con, least, max_length):
    import fim

    baskets = [
        items for (items,) in con.execute("SELECT ARRAY_AGG(item) FROM lines GROUP BY basket", binary=True)
    ]
    con.execute("DROP TABLE IF EXISTS exported; CREATE TABLE exported (items INT[], count BIGINT)")
    with con.cursor().copy("COPY exported FROM STDIN") as stream:
        for items, count in fim.eclat(baskets, supp=-least, zmax=max_length, report="a"):
            stream.write_row((sorted(items), count))


@contextmanager
def loaded_postgres(path):
    import psycopg

    with (
        postgres_server("shared_buffers=2GB", "work_mem=64MB") as url,
        psycopg.connect(url, autocommit=True) as con,
    ):
        duckdb.sql(f"FROM '{path}'").write_csv(f"{path}.csv", header=False)
        con.execute("CREATE TABLE lines (basket BIGINT, item INT)")
        with con.cursor().copy("COPY lines FROM STDIN (FORMAT csv)") as stream:
            stream.write(path.with_suffix(".parquet.csv").read_bytes())
        con.execute("VACUUM ANALYZE lines")
        yield url, con


def on_postgres(job, path):
    with loaded_postgres(path) as (_, con):
        least = ceil(
            con.execute("SELECT COUNT(DISTINCT basket) FROM lines").fetchone()[0] * Fraction(job.support)
        )

        contenders = {
            "sqlmine": lambda: ours(con, job),
            "self-join": lambda: con.execute(SELF_JOIN.format(least=least)),
            "export to pyfim": lambda: export_to_pyfim(con, least, job.max_length),
        }
        timings = by_turns(RUNS, contenders)
        found = con.execute("SELECT items, count FROM ours_itemsets").fetchall()
        joined = con.execute(
            "SELECT ARRAY[a, b], count FROM pairs UNION ALL SELECT ARRAY[a, b, c], count FROM triples"
        )
        assert as_counts(found, 2) == as_counts(joined)
        assert as_counts(found) == as_counts(con.execute("TABLE exported"))
        return timings


def on_spark(job, path):
    from pyspark.ml.fpm import FPGrowth

    with spark_session("local[2]", **{"spark.driver.memory": "8g"}) as spark:
        spark.read.parquet(str(path)).write.saveAsTable("lines")

        def mllib(support):
            baskets = spark.sql("SELECT COLLECT_SET(item) AS items FROM lines GROUP BY basket").cache()
            model = FPGrowth(minSupport=support).fit(baskets)
            model.freqItemsets.write.mode("overwrite").saveAsTable("peer")
            baskets.unpersist()

        # Both warm the JVM up on an easy job first.
        mllib(0.5)
        ours(spark, Job("", "", "0.5"))
        timings = by_turns(
            1, {"sqlmine": lambda: ours(spark, job), "MLlib FPGrowth": lambda: mllib(float(job.support))}
        )
        found = spark.sql("SELECT items, count FROM ours_itemsets").collect()
        assert as_counts(found) == as_counts(spark.table("peer").collect())
        return timings


def main():
    header("Job", "Support", "Lines", "sqlmine", "Peer", "Its time", "Ratio")
    for jobs, run in ((POSTGRES, on_postgres), (SPARK, on_spark)):
        for job in chosen(jobs):
            with exported(job.lines) as (path, lines):
                (_, us), *peers = run(job, path).items()
            for name, theirs in peers:
                row(job.name, job.support, lines, us, name, theirs, ratio(theirs, us))


if __name__ == "__main__":
    main()
