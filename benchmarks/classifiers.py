"""Accuracy of the rule learners on small tables and large, beside Weka's on the same splits."""

from statistics import mean

from benchmarks import learners
from benchmarks.choice import IS_QUICK, is_chosen
from benchmarks.decision_tables import public
from benchmarks.fits import ours, score, split
from benchmarks.outside import Fit, weka
from benchmarks.tables import header, row

SMALL = [
    *(
        "breast-cancer",
        "car",
        "credit-g",
        "diabetes",
        "hypothyroid",
        "iris",
        "kr-vs-kp",
        "lymphography",
        "mushroom",
    ),
    *("nursery", "soybean", "tic-tac-toe", "vote", "wine-quality-red", "wine-quality-white", "zoo"),
]
SEEDS = [1] if IS_QUICK else [1, 2, 3]


def fits(rows, seed, peers, own):
    with split(rows, seed) as (con, folder):
        timings = [*(weka(folder, name) for name in peers), *(ours(con, name)[0] for name in own)]
    return [each.answer for each in timings]


def means(rounds):
    return [all(own) and Fit(*map(mean, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]


def compare(size, tables, peers, own):
    header("Accuracy % (rules)", *peers, *own)
    found = []
    for table, rows in tables.items():
        if is_chosen(f"{size} accuracy {table}"):
            found.append(means([fits(rows, seed, peers, own) for seed in SEEDS]))
            row(table, *map(score, found[-1]))
    if found:
        row("**Mean**", *map(score, means(found)))


def main():
    small = {name: public(name) for name in SMALL}
    compare("small", small, ["JRip", "OneR"], ["ripper", "one_r", "cn2", "c45_rules"])
    compare("big", learners.TABLES, ["JRip"], ["ripper", "cn2", "c45_rules"])


if __name__ == "__main__":
    main()
