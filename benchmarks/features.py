"""Every function and command, on a small and a large input, with peak memory."""

import logging
import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import sqlmine
from benchmarks.baskets import journey, public
from benchmarks.choice import chosen
from benchmarks.data import DATA
from benchmarks.tables import header, row
from benchmarks.timing import measure

SIZES = {
    "small": {"lines": public("groceries"), "t": f"FROM '{DATA}/tables/hypothyroid.parquet'"},
    "large": {
        "lines": journey("household_id * 100 + week", "product_type"),
        "t": f"FROM '{DATA}/tables/bank-marketing.parquet'",
    },
}
LONG, CLASS = {"basket": "basket", "item": "item"}, {"target": "class"}
RULES = {**LONG, "min_support": 0.005, "min_confidence": 0.3}
COMMANDS = {
    "frequent_itemsets": "itemsets",
    "association_rules": "rules",
    "load": "show",
    "list_results": "list",
}
STORED = {"r": "--rules", "m": "--model", "b": "--bins"}


@dataclass(frozen=True)
class Job:
    """`function` may be a stored result's method, as in "m.predict"."""

    function: str
    source: str | None
    options: dict
    remark: str = ""

    @property
    def name(self):
        return f"`{self.function.rpartition('.')[2]}`{self.remark and ', '}{self.remark}"


JOBS = [
    Job("frequent_itemsets", "lines", {**LONG, "min_support": 0.005}),
    Job("frequent_itemsets", "lines.csv", {**LONG, "min_support": 0.005}, "CSV"),
    Job("frequent_itemsets", "one_hot", {"shape": "one-hot", "min_support": 0.005}, "one-hot"),
    Job("frequent_itemsets", "binned", {"shape": "wide", "min_support": 0.3, "max_length": 4}, "wide"),
    Job("frequent_itemsets", "lines", {**LONG, "top": 1000}, "top 1,000"),
    Job("association_rules", "lines", RULES),
    Job("association_rules", "lines", {**RULES, "prune": True, "max_p": 0.01}, "pruned and tested"),
    Job("association_rules", "lines", {**RULES, "sums": "paid"}, "sums"),
    Job("association_rules", "lines", {**RULES, "hierarchy": "tree", "max_length": 2}, "hierarchy"),
    Job("sweep", "lines", {**RULES, "min_interest": 1.2}),
    Job("compare", "SELECT *, HASH(basket) % 4 AS part FROM lines", {**RULES, "by": "part"}),
    Job("substitutes", "lines", LONG),
    Job("r.recommend", "lines", {}),
    Job("r.backtest", "lines", {}),
    Job("r.evaluate", "lines", {}, "rules"),
    Job("r.report", None, {}),
    Job("load", None, {}),
    *(Job(learner, "t", CLASS) for learner in ("ripper", "cn2", "one_r", "c45_rules")),
    Job("rule_set", "t", {**CLASS, "rules": "m_rules", "simplify": "rules"}),
    Job("cross_validate", "t", {**CLASS, "folds": 5}, "5 folds"),
    Job("m.predict", "t", {}),
    Job("m.evaluate", "t", {}, "model"),
    Job("m.to_sql", None, {}),
    Job("m.check", None, {}),
    Job("discretize", "t", CLASS),
    Job("b.apply", "t", {}),
    Job("approximations", "binned", CLASS),
    Job("reducts", "binned", CLASS),
    Job("rough_rules", "binned", CLASS, "LEM2"),
    Job("rough_rules", "binned", {**CLASS, "method": "all", "max_conditions": 2}, "all"),
    Job("list_results", None, {}),
    Job("clean", None, {}),
]


def prepare(folder, size):
    with duckdb.connect(folder / "a.duckdb") as con:
        con.execute(f"""
            SET enable_progress_bar = false;
            CREATE TABLE t AS {SIZES[size]["t"]};
            CREATE TABLE lines AS SELECT *, HASH(basket, item) % 1000 / 100 AS paid FROM ({SIZES[size]["lines"]});
            CREATE TABLE tree AS SELECT DISTINCT item, item[1] AS initial FROM lines;
            CREATE TABLE common AS SELECT item FROM lines GROUP BY item ORDER BY COUNT(*) DESC LIMIT 300;
            CREATE TABLE one_hot AS
            SELECT * EXCLUDE (basket)
            FROM (PIVOT (SELECT basket, item FROM lines SEMI JOIN common USING (item)) ON item);
            COPY lines TO '{folder}/lines.csv'
        """).fetchall()
        sqlmine.association_rules("lines", con=con, into="r", **RULES)
        sqlmine.ripper("t", con=con, into="m", **CLASS)
        sqlmine.discretize("t", con=con, into="b", **CLASS).apply("t", into="binned")


def in_python(folder, job):
    os.chdir(folder)
    logging.disable(logging.WARNING)
    con, (name, _, function) = duckdb.connect("a.duckdb"), job.function.rpartition(".")
    con.execute("SET enable_progress_bar = false").fetchall()
    arguments = [job.source] if job.source else {"report": ["r.html"], "load": ["r"]}.get(function, [])
    options = job.options | ({"into": "out"} if job.source else {}) | ({} if name else {"con": con})
    call = getattr(sqlmine.load(name, con=con) if name else sqlmine, function)
    yield lambda: call(*arguments, **options)


def on_the_command_line(folder, job):
    name, _, function = job.function.rpartition(".")
    words = [COMMANDS.get(function, function).replace("_", "-"), "--db", "a.duckdb"]
    if job.source:
        words += [job.source, "--into", "out", *([STORED[name], name] if name else [])]
    else:
        words += {"report": ["r", "--output", "r.html"], "load": ["r"]}.get(function, [name] if name else [])
    for keyword, value in job.options.items():
        words += [f"--{keyword.replace('_', '-')}", *([] if value is True else [str(value)])]
    yield from command(folder, words)


def command(folder, words):
    yield lambda: subprocess.run(
        [sys.executable, "-m", "sqlmine", *words], cwd=folder, check=True, capture_output=True
    )
    yield round(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)


def main():
    with TemporaryDirectory() as name:
        folders = {size: Path(name, size) for size in SIZES}
        for size, folder in folders.items():
            folder.mkdir()
            prepare(folder, size)
        header(
            "Seconds",
            *(f"{size.title()}: {way}" for size in SIZES for way in ("Python", "command")),
            "Its MB",
        )
        for job in chosen(JOBS):
            timings = [
                measure(way, folder, job, runs=1, patience=90)
                for folder in folders.values()
                for way in (in_python, on_the_command_line)
            ]
            row(job.name, *timings, timings[-1].answer)
        Path(name, "nine.txt").write_text("A,B,E\nA,B,D\nB,C\nB,D\nA,C\nB,C\nA,C\nA,B,C,E\nA,B,C\n")
        for line in ("--help", "rules nine.txt --shape ragged --min-count 2"):
            row(f"`sqlmine {line}`", None, measure(command, name, line.split()), None, None, None)


if __name__ == "__main__":
    main()
