"""A few rich cases that give the same answers on DuckDB, PostgreSQL and Spark."""

import datetime
from decimal import Decimal

import pandas as pd
import pytest

import sqlmine
from tests.association.test_properties import themed_baskets
from tests.support.baskets import LONG, brute_itemsets, brute_rules, frame, itemsets_of, lines, rules_of

AWKWARD = ["${x}", "B", "a", "back\\slash", "it's", 'say "hi"', "é", "日本", "%s", "😀", "\uff5e"]


def test_awkward_names_and_values(every_db):
    baskets = [AWKWARD[start : start + 3] for start in range(len(AWKWARD))] * 2
    rows = [*lines(baskets), (0, None), (None, "a")]
    key, item = """Order "No." ${x}""", "select"
    source = every_db.create("lines", {key: "INT", item: "TEXT"}, rows)
    options = {"basket": key, "item": item, "min_count": 2, "min_confidence": 0.5, "having": "lift > 0"}
    made = sqlmine.association_rules(source, con=every_db.con, into="r", trace=True, **options)
    loaded = sqlmine.load("r", con=every_db.con)
    expected = brute_itemsets(baskets, 2)
    assert itemsets_of(loaded) == expected
    assert rules_of(loaded) == brute_rules(expected, 0.5)
    assert loaded.run == made.run
    assert loaded.run.parameters["basket"] == key

    reference = sqlmine.association_rules(pd.DataFrame(rows, columns=[key, item]), trace=True, **options)
    for table in ("itemsets", "rules", "levels", "trace"):
        ours, theirs = (each.table(table).filter(regex="(?<!_id)$") for each in (loaded, reference))
        pd.testing.assert_frame_equal(ours.astype(theirs.dtypes), theirs, check_exact=True)
    assert every_db.tables() == [
        "lines",
        "r_itemsets",
        "r_levels",
        "r_popular",
        "r_rules",
        "r_run",
        "r_trace",
    ]


def test_many_items_from_a_frame(every_db):
    baskets = themed_baskets(1, 1_500, 4_000, hubs=1)
    with sqlmine.frequent_itemsets(
        frame(baskets), con=every_db.con, **LONG, min_count=2, max_length=3, max_itemsets=2**40
    ) as result:
        assert itemsets_of(result) == brute_itemsets(baskets, 2, 3)


def test_a_wide_table_in_groups(every_db):
    day = datetime.date(2020, 1, 31)
    columns = {"Shop": "TEXT", "it's ${x}": "DOUBLE", "x": "BOOLEAN", "day": "DATE", "price": "DECIMAL(4, 2)"}
    rows = [
        ("a", 2.0, True, day, None),
        (None, 0.5, None, None, Decimal("1.50")),
        (None, float("nan"), None, None, None),
    ]
    source = every_db.create("t", columns, rows)
    with sqlmine.frequent_itemsets(
        source, con=every_db.con, shape="wide", by="shop", max_length=1, min_count=1
    ) as result:
        assert result.rows("itemsets", names=("Shop", "items", "support"))[1] == [
            ("a", ["day=2020-01-31"], 1.0),
            (None, ["it's ${x}=0.5"], 0.5),
            ("a", ["it's ${x}=2"], 1.0),
            (None, ["price=1.50"], 0.5),
            ("a", ["x=true"], 1.0),
        ]


def test_a_ragged_file_then_no_rows(every_db, tmp_path):
    (tmp_path / "baskets.txt").write_text("10,9\n9\n")
    result = sqlmine.frequent_itemsets(
        tmp_path / "baskets.txt", con=every_db.con, into="r", shape="ragged", max_length=2
    )
    assert itemsets_of(result) == {(9,): 2, (10,): 1, (9, 10): 1}
    nothing = "SELECT 1 AS basket, 'a' AS item WHERE FALSE"
    with pytest.raises(sqlmine.SqlmineError, match="no baskets: the source is empty"):
        sqlmine.association_rules(nothing, con=every_db.con, into="r", **LONG)
    assert len(result.itemsets) == 3
