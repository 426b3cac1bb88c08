"""Frequent itemsets on DuckDB, table to table, beside pyfim, rusket and mlxtend."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat

import sqlmine
from benchmarks import native
from benchmarks.baskets import as_text, blended, catalogue, journey, mixed, pooled, public
from benchmarks.choice import IS_QUICK, chosen
from benchmarks.data import exported, loaded
from benchmarks.tables import header, ratio, row, summarise
from benchmarks.timing import fastest, race


@dataclass(frozen=True)
class Job:
    name: str
    lines: str
    support: str
    max_length: int | None = None
    #: For sqlmine alone.
    memory_limit: str | None = None


ONLINE_RETAIL = public("online-retail-lines", "InvoiceNo", "StockCode")
_NUMBERED_RETAIL = public("online-retail-lines", "InvoiceNo", "DENSE_RANK() OVER (ORDER BY StockCode)")
_CUSTOMERS = public("online-retail-lines", "CustomerID", "StockCode") + " WHERE CustomerID IS NOT NULL"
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
HOUSEHOLDS, YEARS = journey("household_id"), pooled(public("retail"), 10_000, 14, 140)
LONG = [
    Job("long households, pairs", HOUSEHOLDS, "0.01", 2, "1GB"),
    Job("long households", HOUSEHOLDS, "0.05", None, "1GB"),
    Job("long households by product type, triples", journey("household_id", "product_type"), "0.2", 3, "1GB"),
    Job("long retail pool, triples", YEARS, "0.2", 3, "1GB"),
    Job("long T10I4 pool, pairs", pooled(public("T10I4D100K"), 20_000, 12, 40), "0.02", 2, "1GB"),
]
#: Nothing was tuned on these: other seeds, sizes, groupings and thresholds.
UNTUNED = [
    Job("untuned retail mix", mixed(public("retail"), 1_000_000, seed=7, main=70), "0.0005"),
    Job("untuned online-retail mix, text", as_text(mixed(_NUMBERED_RETAIL, 400_000, seed=7)), "0.008"),
    Job("untuned Complete Journey mix", mixed(journey(), 1_000_000, seed=7), "0.0003"),
    Job(
        "untuned mushroom blend (dense), text", as_text(blended(public("mushroom"), 450_000, seed=7)), "0.15"
    ),
]
UNTUNED_LONG = [
    Job("untuned households by half-year", journey("household_id * 2 + week // 27"), "0.02", None, "1GB"),
    Job("untuned online-retail customers", _CUSTOMERS, "0.02", 3, "1GB"),
    Job("untuned retail pool, pairs", pooled(public("retail"), 15_000, 20, 60, seed=7), "0.03", 2, "1GB"),
]
#: Each peer's ways, the likely quickest first.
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
#: Seconds before a peer is stopped.
PATIENCE = 15


def fingerprint(con, table):
    """pyfim leaves out some itemsets that are in every basket, so the comparison leaves out all."""
    return con.sql(f"""
        SELECT COUNT(*), BIT_XOR(HASH(CAST(items AS TEXT) || count)) FROM {table}
        WHERE count < (SELECT COUNT(DISTINCT basket) FROM lines)
    """).fetchall()[0]


def ours(path, job):
    con = loaded(path, **{"memory_limit": job.memory_limit} if job.memory_limit else {})
    options = {"basket": "basket", "item": "item", "min_support": job.support, "max_length": job.max_length}
    mine = sqlmine.frequent_itemsets
    yield lambda: mine("lines", con=con, into="ours", **options)
    yield fingerprint(con, "ours_itemsets")


def peer(path, job, route, algorithm):
    con = loaded(path)
    yield lambda: route(con, algorithm, Fraction(job.support), job.max_length)
    yield fingerprint(con, "peer")


def compare(jobs, *others):
    """Beside the two tuned peers, and then beside any others."""
    tuned, doubtful, ratios = {}, [], {name: {} for name in others}
    header(
        "Job",
        "Support",
        "Lines",
        "Itemsets",
        "sqlmine",
        "pyfim",
        "rusket",
        "Ratio",
        *chain(*zip(others, repeat("Ratio"))),
    )
    for job in jobs:
        with exported(job.lines) as (path, lines):
            peers = {
                name: [(peer, path, job, *way) for way in PEERS[name]]
                for name in ("pyfim", "rusket", *others)
            }
            timings = race({"sqlmine": [(ours, path, job)], **peers}, patience=PATIENCE)
        us, natives = timings["sqlmine"], [timings["pyfim"], timings["rusket"]]
        assert all(each.fate or each.answer == us.answer for each in timings.values()), (
            f"{job.name}: {timings}"
        )
        tuned[job.name] = ratio(fastest(natives), us)
        doubtful += [job.name] * any(each.fate for each in natives)
        for name in others:
            ratios[name][job.name] = ratio(timings[name], us)
        rest = chain(*((timings[name], ratios[name][job.name]) for name in others))
        row(job.name, job.support, lines, us.answer[0], us, *natives, tuned[job.name], *rest)
    summarise("Against the faster of pyfim and rusket", tuned, doubtful)
    for name in others:
        summarise(f"Against {name}", ratios[name])


def main():
    compare(chosen(LARGE), *["plain export"] * (not IS_QUICK))
    compare(chosen(LONG))
    compare(chosen(UNTUNED))
    compare(chosen(UNTUNED_LONG))
    compare(chosen(SMALL), *["mlxtend"] * (not IS_QUICK))


if __name__ == "__main__":
    main()
