"""Accuracy of the rule learners on small public tables, beside Weka's on the same splits."""

from statistics import mean

from benchmarks.choice import IS_QUICK, is_chosen
from benchmarks.decision_tables import public
from benchmarks.fits import ours, score, split
from benchmarks.outside import Fit, weka
from benchmarks.tables import header, row

TABLES = [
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
PEERS, LEARNERS = ["JRip", "OneR"], ["ripper", "one_r", "cn2", "c45_rules"]
SEEDS = [1] if IS_QUICK else [1, 2, 3]


def fits(table, seed):
    with split(public(table), seed) as (con, folder):
        timings = [*(weka(folder, name) for name in PEERS), *(ours(con, name)[0] for name in LEARNERS)]
    return [each.answer for each in timings]


def means(rounds):
    return [all(own) and Fit(*map(mean, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]


def main():
    header("Accuracy % (rules)", *PEERS, *LEARNERS)
    found = []
    for table in TABLES:
        if is_chosen(f"accuracy {table}"):
            found.append(means([fits(table, seed) for seed in SEEDS]))
            row(table, *map(score, found[-1]))
    if found:
        row("**Mean**", *map(score, means(found)))


if __name__ == "__main__":
    main()
