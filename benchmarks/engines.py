"""Frequent itemsets inside PostgreSQL and Spark, beside what one would otherwise do there."""

from fractions import Fraction
from math import ceil

import duckdb

import sqlmine
from benchmarks.baskets import mixed, public
from benchmarks.harness import Ratio, chosen, exported, header, row, stopwatch
from benchmarks.itemsets import Job
from tests.support.servers import postgres_server, spark_session

RETAIL, T10 = mixed(public("retail"), 500_000), mixed(public("T10I4D100K"), 500_000)
POSTGRES = [Job("PostgreSQL retail mix", RETAIL, "0.001", 3), Job("PostgreSQL T10I4 mix", T10, "0.005", 3)]
SPARK = [Job("Spark retail mix", RETAIL, "0.001"), Job("Spark T10I4D100K", public("T10I4D100K"), "0.001")]

# As a careful analyst would write it: only frequent items are paired, and only frequent pairs extended.
SELF_JOIN = """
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
    return stopwatch(lambda: sqlmine.frequent_itemsets("lines", con=con, into="ours", **options))


def as_counts(rows, least_size=1):
    return {frozenset(items): count for items, count in rows if len(items) >= least_size}


def export_to_pyfim(con, least, max_length):
    import fim

    baskets = [
        items for (items,) in con.execute("SELECT ARRAY_AGG(item) FROM lines GROUP BY basket", binary=True)
    ]
    con.execute("CREATE TABLE exported (items INT[], count BIGINT)")
    with con.cursor().copy("COPY exported FROM STDIN") as stream:
        for items, count in fim.eclat(baskets, supp=-least, zmax=max_length, report="a"):
            stream.write_row((sorted(items), count))


def on_postgres(job, path):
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
        least = ceil(
            con.execute("SELECT COUNT(DISTINCT basket) FROM lines").fetchone()[0] * Fraction(job.support)
        )

        us = ours(con, job)
        by_hand = stopwatch(lambda: con.execute(SELF_JOIN.format(least=least)))
        pyfim = stopwatch(lambda: export_to_pyfim(con, least, job.max_length))
        found = con.execute("SELECT items, count FROM ours_itemsets").fetchall()
        joined = con.execute(
            "SELECT ARRAY[a, b], count FROM pairs UNION ALL SELECT ARRAY[a, b, c], count FROM triples"
        )
        assert as_counts(found, 2) == as_counts(joined)
        assert as_counts(found) == as_counts(con.execute("TABLE exported"))
        return us, {"self-join": by_hand, "export to pyfim": pyfim}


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
        us, theirs = ours(spark, job), stopwatch(lambda: mllib(float(job.support)))
        found = spark.sql("SELECT items, count FROM ours_itemsets").collect()
        assert as_counts(found) == as_counts(spark.table("peer").collect())
        return us, {"MLlib FPGrowth": theirs}


def main():
    header("Job", "Support", "Lines", "sqlmine", "Peer", "Its time", "Ratio")
    for jobs, run in ((POSTGRES, on_postgres), (SPARK, on_spark)):
        for job in chosen(jobs):
            with exported(job.lines) as (path, lines):
                us, peers = run(job, path)
            for name, seconds in peers.items():
                row(job.name, job.support, lines, us, name, seconds, Ratio(seconds / us))


if __name__ == "__main__":
    main()
