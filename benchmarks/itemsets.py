"""Frequent itemsets on DuckDB, table to table, beside pyfim, rusket and mlxtend."""

from dataclasses import dataclass
from fractions import Fraction

import duckdb

import sqlmine
from benchmarks import native
from benchmarks.baskets import as_text, blended, catalogue, journey, mixed, public
from benchmarks.harness import chosen, exported, fastest, header, measure, ratio, row, summarise


@dataclass(frozen=True)
class Job:
    name: str
    lines: str
    support: str
    max_length: int | None = None


ONLINE_RETAIL = public("online-retail-lines", "InvoiceNo", "StockCode")
LARGE = [
    Job("large retail mix, text", as_text(mixed(public("retail"), 900_000)), "0.001"),
    Job("large T10I4 mix, text", as_text(mixed(public("T10I4D100K"), 1_000_000)), "0.005"),
    Job("large T10I4 mix", mixed(public("T10I4D100K"), 1_000_000, seed=2), "0.001"),
    Job("large groceries mix", mixed(public("groceries"), 2_000_000), "0.001"),
    Job("large connect blend (dense)", blended(public("connect"), 260_000), "0.9"),
    Job("large chess blend (dense), text", as_text(blended(public("chess"), 250_000)), "0.75"),
    Job("large mushroom blend (dense)", blended(public("mushroom"), 400_000), "0.25"),
    Job("large 100,000 items, pairs, text", as_text(catalogue(100_000, 1_000_000)), "0.0001", 2),
]
SMALL = [
    Job("small groceries", public("groceries"), "0.001"),
    Job("small retail", public("retail"), "0.001"),
    Job("small T10I4D100K", public("T10I4D100K"), "0.001"),
    Job("small online-retail", ONLINE_RETAIL, "0.005"),
    Job("small Complete Journey", journey(), "0.0002"),
    Job("small chess", public("chess"), "0.6"),
    Job("small mushroom", public("mushroom"), "0.1"),
    Job("small connect", public("connect"), "0.8"),
]
PEERS = {
    "pyfim": [(native.pyfim, "eclat"), (native.pyfim, "fpgrowth"), (native.pyfim, "apriori")],
    "rusket": [(native.rusket, "fpgrowth"), (native.rusket, "eclat")],
    "plain export": [
        (native.plain_pyfim, "eclat"),
        (native.plain_pyfim, "fpgrowth"),
        (native.plain_rusket, "fpgrowth"),
    ],
    "mlxtend": [(native.mlxtend, "fpgrowth")],
}


def loaded(path):
    con = duckdb.connect()
    con.execute(f"SET enable_progress_bar = false; CREATE TABLE lines AS FROM '{path}'").fetchall()
    return con


def fingerprint(con, table):
    """pyfim leaves out a lone item that is in every basket, so the comparison does too."""
    return con.sql(f"""
        SELECT COUNT(*), BIT_XOR(HASH(CAST(items AS TEXT) || count)) FROM {table}
        WHERE LEN(items) > 1 OR count < (SELECT COUNT(DISTINCT basket) FROM lines)
    """).fetchall()[0]


def ours(path, job):
    con = loaded(path)
    options = {"basket": "basket", "item": "item", "min_support": job.support, "max_length": job.max_length}
    mine = sqlmine.frequent_itemsets
    yield lambda: mine("lines", con=con, into="ours", **options)
    yield fingerprint(con, "ours_itemsets")


def peer(path, job, route, algorithm):
    con = loaded(path)
    yield lambda: route(con, algorithm, Fraction(job.support), job.max_length)
    yield fingerprint(con, "peer")


def floor(path):
    con = loaded(path)
    yield lambda: con.execute(
        "CREATE OR REPLACE TABLE b AS SELECT LIST(item) FROM lines GROUP BY basket"
    ).fetchall()


def best_of_peer(path, job, name, us):
    """The peer's quickest algorithm. One that is clearly behind is stopped."""
    patience, timings = 20 if name == "mlxtend" else 3 + 6 * us.seconds, []
    for route, algorithm in PEERS[name]:
        timing = measure(peer, path, job, route, algorithm, patience=patience)
        assert not timing or timing.answer == us.answer, (
            f"{job.name}: {name} {algorithm} gives another answer"
        )
        patience = min(patience, 0.3 + 1.1 * timing.seconds) if timing else patience
        timings.append(timing)
    return fastest(timings)


def compare(jobs, third):
    header(
        "Job", "Support", "Lines", "Itemsets", "Floor", "sqlmine", "pyfim", "rusket", "Ratio", third, "Ratio"
    )
    tuned, others = [], []
    for job in jobs:
        with exported(job.lines) as (path, lines):
            us = measure(ours, path, job)
            *natives, other = (best_of_peer(path, job, name, us) for name in ("pyfim", "rusket", third))
            tuned.append(ratio(fastest(natives), us))
            others.append(ratio(other, us))
            facts = (job.name, job.support, lines, us.answer[0], measure(floor, path))
            row(*facts, us, *natives, tuned[-1], other, others[-1])
    summarise("Against the faster of pyfim and rusket", tuned)
    summarise(f"Against {third}", others)


def main():
    compare(chosen(LARGE), "plain export")
    compare(chosen(SMALL), "mlxtend")


if __name__ == "__main__":
    main()
