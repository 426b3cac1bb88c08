"""Groups, rules, sweeps, sums and recommendations, each beside a peer or a plainer run."""

import gc
from fractions import Fraction
from math import ceil, inf

import pyarrow as pa

import sqlmine
from benchmarks import native
from benchmarks.baskets import journey, mixed, public
from benchmarks.choice import is_chosen
from benchmarks.data import exported, loaded
from benchmarks.tables import header, ratio, row
from benchmarks.timing import measure, race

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


def beside(job, entries, patience=inf):
    """Prints sqlmine, which is the first entry, beside the second. `job` is filled in with sqlmine's answer."""
    (_, us), (name, other) = race(entries, patience=patience).items()
    row(job.format(*us.answer), us, name, other, ratio(other, us))
    return us, other


def groups():
    with exported(SHOPS) as (path, _):
        ours = (call, path, "frequent_itemsets", "itemsets", {"by": "shop", "min_support": "0.005"})
        loops = [
            (loop_over_groups, path, name, Fraction("0.005")) for name in ("rusket", "eclat", "fpgrowth")
        ]
        entries = {"sqlmine": [ours], "a loop over the faster native miner": loops}
        us, loop = beside("300 groups, 9M lines, {:,} itemsets", entries, patience=60)
    assert loop.fate or loop.answer == us.answer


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
            options = {"min_support": support, "min_confidence": confidence}
            entries = {
                "sqlmine": [(call, path, "association_rules", "rules", options)],
                "rusket": [(native_rules, path, support, confidence)],
            }
            us, peer = beside(f"{{:,}} rules from {name}", entries, patience=120)
        assert peer.fate or peer.answer[0] == us.answer[0]


def sweep():
    loosest = {"min_support": 0.001, "min_confidence": 0.1}
    settings = {
        "min_support": [0.001, 0.002, 0.003, 0.005, 0.01],
        "min_confidence": [0.1, 0.3],
        "min_interest": [1.1, 1.5],
    }
    with exported(journey(item="product_type")) as (path, _):
        entries = {
            "sqlmine": [(call, path, "sweep", "rules", settings)],
            "its loosest run": [(call, path, "association_rules", "rules", loosest)],
        }
        beside("A sweep of 20 settings, {:,} rules", entries)


def sums():
    lines = journey("household_id * 100 + week", "product_type")
    plain = {"min_support": 0.005, "min_confidence": 0.3}
    with exported(f"SELECT *, HASH(basket, item) % 1000 / 100 AS paid FROM ({lines})") as (path, _):
        entries = {
            "sqlmine": [(call, path, "association_rules", "rules", {**plain, "sums": "paid"})],
            "the same without": [(call, path, "association_rules", "rules", plain)],
        }
        beside("`sums` on 1.5M lines, {:,} rules", entries)


def offers(history, path):
    options = {"min_support": 0.001, "min_confidence": 0.01, "max_rhs": 1}
    mined = sqlmine.association_rules(history, con=loaded(path), into="r", **LONG, **options)
    yield lambda: mined.recommend("lines", into="offers")
    yield mined.run.summary["rules"]


def recommend():
    """No peer ranks its offers."""
    with (
        exported(public("retail")) as (history, _),
        exported(mixed(public("retail"), 1_000_000, seed=4)) as (path, _),
    ):
        us = measure(offers, history, path)
    row(f"Recommend for a million baskets, {us.answer:,} rules", us, None, None, None)


def main():
    header("Job", "sqlmine", "Beside", "Its time", "Ratio")
    for job in (groups, rules, sweep, sums, recommend):
        if is_chosen(job.__name__):
            job()


if __name__ == "__main__":
    main()
