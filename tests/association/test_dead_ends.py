"""Empty results explain themselves, and jobs that cannot work are refused."""

import re

import pytest

import sqlmine
from tests.support.baskets import LONG, frame

BASKETS = frame(["AB", "AB", "A", "B", "AC", "C", "D"])


@pytest.mark.parametrize(
    ("mine", "options", "remedy"),
    [
        (sqlmine.frequent_itemsets, {"min_support": 0.9}, "min_support=0.571"),
        (sqlmine.frequent_itemsets, {"min_count": 50}, "min_count=4"),
        (sqlmine.association_rules, {"min_support": 0.4}, "min_support=0.285"),
        (sqlmine.association_rules, {"min_count": 50}, "min_count=2"),
        (sqlmine.association_rules, {"min_confidence": 0.9}, "min_confidence=0.666"),
        (sqlmine.association_rules, {"min_lift": 3}, "min_lift=1.16"),
    ],
)
def test_an_empty_result_names_a_threshold_that_works(mine, options, remedy):
    empty = mine(BASKETS, **LONG, **options)
    assert re.findall("`(.*?)`", empty.run.notes[0])[-1] == remedy
    keyword, value = remedy.split("=")
    mended = mine(BASKETS, **LONG, **{keyword: int(value) if keyword == "min_count" else value})
    assert empty.table(empty.main).empty
    assert not mended.table(empty.main).empty
    assert list(empty.table(empty.main)) == list(mended.table(empty.main))


@pytest.mark.parametrize(
    ("baskets", "options", "note"),
    [
        (BASKETS, {"having": "lift > 99"}, "having"),
        (BASKETS, {"max_p": 0}, "`max_p`"),
        (frame("AAB"), {}, "Every basket has one item"),
        (frame(["AA", "A", "B"]), {"min_count": 1}, "No basket holds two items"),
        (
            frame("AAB"),
            {"hierarchy": "SELECT 'A' AS item, 'x' AS kind"},
            "No basket holds two unrelated items",
        ),
    ],
)
def test_other_reasons_for_no_rules(baskets, options, note):
    assert note in repr(sqlmine.association_rules(baskets, **LONG, **options))


@pytest.mark.parametrize(("copies", "items"), [(3, 45), (30, 50)])
def test_an_explosion_is_refused(duck, copies, items):
    with pytest.raises(sqlmine.BudgetError, match=r"min_support.*max_length.*max_itemsets"):
        sqlmine.association_rules(
            frame([range(items)] * copies), con=duck.con, into="r", **LONG, max_itemsets=200_000
        )
    assert duck.tables() == []


def test_budgets_are_inclusive_and_adjustable():
    baskets = frame([range(6)])
    assert len(sqlmine.association_rules(baskets, **LONG, max_itemsets=63, max_rules=602).rules) == 602
    with pytest.raises(sqlmine.BudgetError, match="max_itemsets=62"):
        sqlmine.association_rules(baskets, **LONG, max_itemsets=62)
    with pytest.raises(sqlmine.BudgetError, match="max_rules=601"):
        sqlmine.association_rules(baskets, **LONG, max_rules=601)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 5}, "min_count"),
        ({"min_support": 0}, "above 0"),
        ({"min_support": float("nan")}, "must be a number"),
        ({"min_count": 0.5}, "whole number"),
        ({"min_confidence": 80}, "between 0 and 1"),
        ({"max_length": 1}, "at least 2"),
        ({"item": "itme"}, "Did you mean 'item'"),
        ({"having": "lfit > 1"}, "Did you mean 'lift'"),
        ({"having": "lift > 1; DROP TABLE x"}, "2 statements"),
        ({"having": "lift >"}, "does not parse"),
        ({"into": "r"}, "needs `con`"),
        ({"con": 5}, "`con` must be"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.association_rules(BASKETS, **LONG | options)
