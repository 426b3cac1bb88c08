"""A session's settings change no answer, and sqlmine's collation stays out of its results."""

import pytest

import sqlmine
from tests.support.baskets import LONG, frame, itemsets_of
from tests.support.faults import watching

ROWS = """
SELECT
  n - n % 3 AS basket,
  CASE n % 5 WHEN 0 THEN 'a' WHEN 1 THEN 'B' WHEN 2 THEN 'A' WHEN 3 THEN 'it''s \\' ELSE 'b' END AS item,
  CASE WHEN n % 7 > 0 THEN n % 4 END AS k,
  CAST(n % 11 AS DOUBLE) / 10 AS x,
  CAST(CASE WHEN n % 4 = 0 THEN '2024-01-01 02:00:00+00' ELSE '2024-07-01 23:30:00+00' END AS TIMESTAMPTZ) AS at_time,
  CAST(CASE WHEN n % 5 = 0 THEN '2024-01-01' ELSE '2024-02-01' END AS DATE) AS day,
  CASE WHEN n % 3 = 0 THEN 'x' WHEN n % 2 = 0 THEN 'X' END AS shop,
  CASE WHEN n % 5 = 0 OR n % 4 = 0 THEN 'yes' WHEN n % 11 > 8 THEN 'Yes' ELSE 'no' END AS y
FROM GENERATE_SERIES(0, 119) AS s(n)
"""
HOSTILE = {
    "duckdb": [
        "default_order = 'DESC'",
        "default_null_order = 'NULLS_FIRST'",
        "default_collation = 'nocase'",
        "integer_division = true",
        "ieee_floating_point_ops = false",
        "preserve_insertion_order = false",
        "preserve_identifier_case = false",
        "TimeZone = 'Asia/Kolkata'",
        "Calendar = 'buddhist'",
        "memory_limit = '-1'",
        "lock_configuration = true",
    ],
    "postgres": [
        "TimeZone = 'Asia/Kolkata'",
        "DateStyle = 'German'",
        "extra_float_digits = -14",
        "standard_conforming_strings = off",
        "transform_null_equals = on",
        "array_nulls = off",
        "quote_all_identifiers = on",
        "default_transaction_isolation = 'serializable'",
    ],
}


def answers(con, path):
    where, learning = {"con": con, "into": "r"}, {"con": con, "into": "m", "target": "y", "exclude": "basket"}
    jobs = [
        lambda: sqlmine.association_rules(
            "t", **where, **LONG, by="shop", p_values=True, correction="fdr", sums="x"
        ),
        lambda: sqlmine.association_rules(
            "t", **where, **LONG, min_confidence=0, trace=True, top=9, prune=True
        ),
        lambda: sqlmine.association_rules("t", **where, basket="basket", item="at_time"),
        lambda: sqlmine.association_rules(
            "t", **where, **LONG, hierarchy="SELECT item, shop FROM t", max_length=2
        ),
        lambda: sqlmine.frequent_itemsets(
            "t", **where, columns=["at_time", "x", "item"], max_length=1, forbid="item=a"
        ),
        lambda: sqlmine.sweep("t", **where, **LONG, by="shop", min_confidence=[0.2, 0.6]),
        lambda: sqlmine.frequent_itemsets(path, **where, **LONG),
        lambda: sqlmine.ripper("t", **learning, optimizations=0),
        lambda: sqlmine.cn2("t", **learning, ordered=False, max_rules=3),
        lambda: sqlmine.c45_rules("t", **learning, max_depth=2),
        lambda: sqlmine.rough_rules("t", **learning, method="all", max_conditions=1),
        lambda: sqlmine.cross_validate("t", **learning, learner="one_r", folds=2),
        lambda: sqlmine.reducts("t", **learning, trace=True),
        lambda: sqlmine.approximations("t", **learning, columns=["shop", "item"]),
        lambda: sqlmine.discretize("t", **learning, method="frequency"),
    ]
    for job in jobs:
        result = job()
        for key in result.run.tables:
            table = result.table(key).filter(regex="(?<!_id)$").sort_index(axis=1)
            rows = [
                str([cell.timestamp() if hasattr(cell, "timestamp") else cell for cell in row])
                for row in table.to_numpy()
            ]
            yield result.run.kind, key, sorted(rows) if key in ("blocks", "hierarchy") else rows
        for method in {"predict", "recommend"} & set(dir(result)):
            header, rows = getattr(result, method)("t", into="p").rows()
            yield (
                result.run.kind,
                method,
                sorted(
                    str(sorted(cell for cell in zip(header, row, strict=True) if cell[0] != "rule_id"))
                    for row in rows
                ),
            )


def test_no_setting_changes_an_answer(db, tmp_path):
    db.make("t", ROWS)
    frame(["aA", "Bb", "a"]).to_csv(path := tmp_path / "t.csv", index=False)
    expected = list(answers(db.con, path))
    for setting in HOSTILE[db.dialect]:
        db.sql(f"SET {setting}")
    for found, wanted in zip(answers(db.con, path), expected, strict=True):
        assert found == wanted


@pytest.mark.slow
def test_spark_needs_no_setting_and_text_stays_text(spark):
    """Some services forbid these settings, so they must be left alone even during a run."""
    awkward = ["${x}", "back\\slash", "it's", "new\nline"]
    hostile = {
        "spark.sql.parser.escapedStringLiterals": "true",
        "spark.sql.variable.substitute": "true",
        "spark.sql.ansi.enabled": "false",
        "spark.sql.session.timeZone": "Asia/Kolkata",
    }
    rows, seen = frame([awkward]).rename(columns={"item": "${item}"}), []
    for name, value in hostile.items():
        spark.con.conf.set(name, value)
    try:
        before = spark.con.conf.getAll
        with watching(lambda _: seen.append(spark.con.conf.getAll == before)):
            options = {"basket": "basket", "item": "${item}", "allow": awkward, "max_length": 1}
            result = sqlmine.frequent_itemsets(rows, con=spark.con, into="r", **options)
        assert (itemsets_of(result), set(seen)) == ({(each,): 1 for each in awkward}, {True})
        assert sqlmine.load("r", con=spark.con).run.parameters["allow"] == awkward
    finally:
        for name in hostile:
            spark.con.conf.unset(name)


@pytest.mark.parametrize("into", ["r", None])
def test_results_join_to_a_column_of_any_collation(db, into):
    collation = "NOCASE" if db.dialect == "duckdb" else '"en-x-icu"'
    db.sql(f"CREATE TABLE names (name TEXT COLLATE {collation}); INSERT INTO names VALUES ('a')")
    with sqlmine.association_rules(
        frame(["ab"] * 5).assign(shop="a"), con=db.con, into=into, **LONG, by="shop"
    ) as result:
        joined = f"{result.tables['rules']} AS r JOIN names ON name = r.lhs[1] AND name = r.shop AND name <> r.rule"
        assert db.count(joined) == 1
