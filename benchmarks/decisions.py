"""Groups, rule generation, recommendations and sweeps, each beside what it must beat."""

import gc
from fractions import Fraction
from math import ceil

import pyarrow as pa

import sqlmine
from benchmarks import native
from benchmarks.baskets import journey, mixed, public
from benchmarks.harness import Ratio, exported, fastest, header, is_chosen, measure, ratio, row, stopwatch
from benchmarks.itemsets import loaded
from tests.support.servers import spark_session

LONG = {"basket": "basket", "item": "item"}
SHOPS = f"SELECT *, CAST(HASH(basket) % 300 AS INT) AS shop FROM ({mixed(public('retail'), 900_000, seed=3)})"


def call(path, name, key, options):
    con, function = loaded(path), getattr(sqlmine, name)
    yield lambda: function("lines", con=con, into="ours", **LONG, **options)
    yield con.sql(f"SELECT COUNT(*), SUM(count) FROM ours_{key}").fetchall()[0]


def loop_over_groups(path, algorithm, support):
    """One tuned export for all the groups, then a native miner for each."""
    import fim
    import rusket

    con = loaded(path)

    def run():
        gc.disable()
        baskets, codes, counts = native.export(con, "ORDER BY ANY_VALUE(shop)"), [], []
        start = 0
        for (size,) in con.sql(
            "SELECT COUNT(DISTINCT basket) FROM lines GROUP BY shop ORDER BY shop"
        ).fetchall():
            own, start = baskets.slice(start, size), start + size
            if algorithm == "rusket":
                found = rusket.mine(native.as_matrix(own), min_support=float(support), use_colnames=False)
                codes.append(pa.array(found["itemsets"]).cast(pa.list_(pa.int32())))
                counts.append(native.counts_of(found, size))
            else:
                found = getattr(fim, algorithm)(own.to_pylist(), supp=-ceil(size * support), report="a")
                codes.append(pa.array([items for items, _ in found], pa.list_(pa.int32())))
                counts.append(pa.array([count for _, count in found], pa.int64()))
        native.put_back(con, pa.concat_arrays(codes), pa.concat_arrays(counts))

    yield run
    yield con.sql("SELECT COUNT(*), SUM(count) FROM peer").fetchall()[0]


def groups():
    with exported(SHOPS) as (path, _):
        us = measure(call, path, "frequent_itemsets", "itemsets", {"by": "shop", "min_support": "0.005"})
        loops = [
            measure(loop_over_groups, path, name, Fraction("0.005"), patience=60)
            for name in ("eclat", "fpgrowth", "rusket")
        ]
        assert all(each.answer == us.answer for each in loops if each)
        job = f"300 groups, 9M lines, {us.answer[0]:,} itemsets"
        row(job, us, "a loop over the faster native miner", fastest(loops), ratio(fastest(loops), us))
        top = sqlmine.frequent_itemsets(path, **LONG, top=us.answer[0])
        ((least,),) = top.rows("itemsets", names=("count",))[1][-1:]
        whole = measure(call, path, "frequent_itemsets", "itemsets", {"min_count": least})
        row(job, us, f"one ungrouped run with {whole.answer[0]:,}", whole, ratio(whole, us))


def native_rules(path, support, confidence):
    """rusket has the same rules and the most of the measures; pyfim puts only one item on the right."""
    import rusket

    con = loaded(path)

    def run():
        matrix = native.as_matrix(native.export(con))
        found = rusket.mine(matrix, min_support=support, use_colnames=False)
        rules = rusket.association_rules(
            found, matrix.shape[0], metric="confidence", min_threshold=confidence
        )
        sides = {
            name: native.decoded(con, pa.array(map(list, rules.pop(name)), pa.list_(pa.int32())))
            for name in ("antecedents", "consequents")
        }
        con.register("found", pa.table({**sides, **{name: rules[name] for name in rules}}))
        con.execute("CREATE OR REPLACE TABLE peer AS FROM found").fetchall()

    yield run
    yield con.sql("SELECT COUNT(*) FROM peer").fetchall()[0]


def rules():
    for name, support, confidence in [
        ("T10I4D100K", 0.001, 0.50001),
        ("chess", 0.7, 0.90001),
        ("groceries", 0.0005, 0.20001),
    ]:
        with exported(public(name)) as (path, _):
            us = measure(
                call,
                path,
                "association_rules",
                "rules",
                {"min_support": support, "min_confidence": confidence},
            )
            peer = measure(native_rules, path, support, confidence, patience=120)
        assert not peer or peer.answer[0] == us.answer[0]
        row(f"{us.answer[0]:,} rules from {name}", us, "rusket", peer, ratio(peer, us))


def sweep():
    loosest = {"min_support": 0.001, "min_confidence": 0.1}
    settings = {
        "min_support": [0.001, 0.002, 0.003, 0.005, 0.01],
        "min_confidence": [0.1, 0.3],
        "min_interest": [1.1, 1.5],
    }
    with exported(journey(item="product_type")) as (path, _):
        us = measure(call, path, "sweep", "rules", settings)
        once = measure(call, path, "association_rules", "rules", loosest)
    row(f"A sweep of 20 settings, {us.answer[0]:,} rules", us, "its loosest run", once, ratio(once, us))


def recommend():
    from pyspark.ml.fpm import FPGrowth

    options = {"min_support": 0.001, "min_confidence": 0.01}
    with (
        exported(public("retail")) as (history, _),
        exported(mixed(public("retail"), 1_000_000, seed=4)) as (path, _),
    ):
        mined = sqlmine.association_rules(history, con=loaded(path), into="r", **LONG, **options, max_rhs=1)
        us = stopwatch(lambda: mined.recommend("lines", into="offers"))
        with spark_session("local[2]", **{"spark.driver.memory": "8g"}) as spark:
            gathered = (
                "SELECT basket, COLLECT_SET(item) AS items FROM parquet.`{}` WHERE basket % {} = 0 GROUP BY 1"
            )
            model = FPGrowth(minSupport=0.001, minConfidence=0.01).fit(spark.sql(gathered.format(history, 1)))
            assert model.associationRules.count() == mined.run.summary["rules"]
            offers = model.transform(spark.sql(gathered.format(path, 10)).repartition(2))
            theirs = stopwatch(lambda: offers.write.saveAsTable("offers"))
    job = f"Recommend for a million baskets, {mined.run.summary['rules']:,} rules"
    row(job, us, "Spark's transform on a tenth", theirs, Ratio(theirs / us))


def main():
    header("Job", "sqlmine", "Beside", "Its time", "Ratio")
    for job in (groups, rules, sweep, recommend):
        if is_chosen(job.__name__):
            job()


if __name__ == "__main__":
    main()
