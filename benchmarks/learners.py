"""Speed of the rule learners on large tables, beside Weka, Orange and wittgenstein; and how their time grows."""

from functools import cache, partial

from benchmarks.choice import is_chosen
from benchmarks.decision_tables import discounts, many_classes, noisy, postcodes, public
from benchmarks.fits import ours, score, split
from benchmarks.outside import python_peer, weka, write_arff
from benchmarks.tables import header, ratio, row, summarise
from tests.support.servers import spark_session

TABLES = {
    **{name: public(name) for name in ("bank-marketing", "adult", "connect-4", "kddcup99-10pct")},
    "15% noise": noisy(60_000),
    "1,000 postcodes": postcodes(90_000, 1_000, seed=7),
    # Nothing was tuned on these.
    "discounts": discounts(60_000),
    "25% noise": noisy(750_000, 25, seed=7),
}
#: Each learner's peer on every table, and some more on bank-marketing.
PAIRS = [("ripper", "JRip"), ("cn2", "JRip"), ("c45_rules", "PART"), ("one_r", "OneR")]
MORE_PAIRS = [("ripper", "wittgenstein"), ("cn2", "orange_cn2")]
#: Seconds before a peer is stopped.
PATIENCE = {"JRip": 185, "PART": 60, "orange_cn2": 60}
GROWTH = {
    "30,000 rows": [noisy(45_000), noisy(450_000)],
    "4 classes": [many_classes(45_000, 4), many_classes(45_000, 40)],
    "120 labels": [postcodes(45_000, 120), postcodes(45_000, 1_200)],
}


def peer(folder, name):
    if name[0].isupper():
        return weka(folder, name, PATIENCE.get(name, 60))
    return python_peer(
        name, folder / "training.parquet", folder / "testing.parquet", patience=PATIENCE.get(name, 60)
    )


def against_peers():
    fit = ("Seconds", "Accuracy % (rules)")
    header("Table", "Rows", "Learner", "Statements", *fit, "Peer", *fit, "Ratio")
    ratios = {pair: {} for pair in PAIRS + MORE_PAIRS}
    for table, rows in TABLES.items():
        pairs = PAIRS + MORE_PAIRS * (table == "bank-marketing")
        if not (pairs := [pair for pair in pairs if is_chosen(f"speed {table} {' '.join(pair)}")]):
            continue
        with split(rows) as (con, folder):
            ((size,),) = con.sql("SELECT COUNT(*) FROM training").fetchall()
            us, them = cache(partial(ours, con)), cache(partial(peer, folder))
            for learner, name in pairs:
                (own, statements), theirs = us(learner), them(name)
                times = ratios[learner, name][table] = ratio(theirs, own)
                row(
                    table,
                    size,
                    learner,
                    statements,
                    own,
                    score(own.answer),
                    name,
                    theirs,
                    score(theirs.answer),
                    times,
                )
    for pair in PAIRS:
        summarise("{} against {}".format(*pair), ratios[pair])


def on_bank_marketing():
    header("All of bank-marketing", "Statements", "Seconds", "Rules", "Beside", "Seconds", "Times as long")
    with split(public("bank-marketing")) as (con, folder):
        if is_chosen("LEM2"):
            write_arff(con, "everything", "everything", folder / "training.arff")
            (own, statements), theirs = ours(con, "rough_rules", "everything"), weka(folder, "JRip")
            row("LEM2", statements, own, own.answer.rules, "JRip", theirs, own.seconds / theirs.seconds)
        for learner in ("ripper", "cn2"):
            if is_chosen(f"folds {learner}"):
                one, _ = ours(con, learner, "everything")
                own, statements = ours(con, "cross_validate", "everything", learner=learner, folds=5)
                row(
                    f"five folds of {learner}",
                    statements,
                    own,
                    None,
                    "one fit",
                    one,
                    own.seconds / one.seconds,
                )
        if is_chosen("Spark ripper"):
            with spark_session("local[2]", **{"spark.driver.memory": "8g"}) as spark:
                for part in ("training", "testing"):
                    spark.read.parquet(str(folder / f"{part}.parquet")).write.saveAsTable(part)
                own, statements = ours(spark, "ripper")
            row("ripper on Spark, two thirds of it", statements, own, own.answer.rules, None, None, None)


def growth():
    learners = ["ripper", "cn2", "c45_rules"]
    header("Seconds, from so many to ten times that", *learners)
    for name, sizes in GROWTH.items():
        if is_chosen(f"growth {name}"):
            small, large = (seconds(rows, learners) for rows in sizes)
            row(name, *(f"{a:.2f} to {b:.2f}: {b / a:.1f}×" for a, b in zip(small, large, strict=True)))


def seconds(rows, learners):
    with split(rows) as (con, _):
        return [ours(con, learner)[0].seconds for learner in learners]


def main():
    against_peers()
    on_bank_marketing()
    growth()


if __name__ == "__main__":
    main()
