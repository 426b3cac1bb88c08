"""Each piece of advice is followed here, and must lead to an answer."""

import re

import pandas as pd
import pytest

import sqlmine
from tests.support.baskets import LONG, frame
from tests.support.faults import watching
from tests.support.public_data import journey

ONE_LONG_BASKET = pd.concat([frame([range(40)]).assign(shop=1), frame([[1, 2]] * 9 + [[3]]).assign(shop=2)])


def keywords(advice):
    return {
        name: int(value) if value.isdecimal() else value
        for name, value in re.findall(r"`(\w+)=([\d.]+)`", advice)
    }


def remedies(mine, source, **options):
    """The keywords of each way out that a refusal offers."""
    with pytest.raises(sqlmine.BudgetError) as refusal:
        mine(source, **options)
    offered = re.search(r"To go on, (.*), or mine fewer", str(refusal.value))[1]
    return [keywords(each) for each in offered.split(", or ")]


@pytest.mark.parametrize("mine", [sqlmine.frequent_itemsets, sqlmine.association_rules])
@pytest.mark.parametrize("asked", [{"top": 5, "min_count": 1}, {"min_support": 0.01}, {"min_support": 1}])
def test_a_group_of_one_long_basket(db, mine, asked):
    options = {"con": db.con, "into": "r", **LONG, "by": "shop", "max_itemsets": 100_000, **asked}
    by_count, by_length = remedies(mine, ONE_LONG_BASKET, **options)
    assert (by_count["min_count"], by_length) == (2, {"max_length": 2})
    assert len(mine(ONE_LONG_BASKET, **options | by_length).itemsets) >= 780
    assert len(mine(ONE_LONG_BASKET, **options | by_count).itemsets) > 0 or asked == {"min_support": 1}


def test_repeated_lines_are_not_mistaken_for_an_explosion():
    rows = frame([[*range(40)] * 2, [50]])
    assert len(sqlmine.frequent_itemsets(rows, **LONG, min_support=1).itemsets) == 0


@pytest.mark.slow
def test_the_top_rules_of_each_real_store():
    options = {"basket": "basket_id", "item": "product_id", "by": "store_id", "top": 5}
    result = sqlmine.association_rules(journey("transactions"), **options)
    assert (result.rules.store_id.nunique() > 100, result.rules["count"].min()) == (True, 5)
    assert result.rules.lift_low.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("baskets", "asked"),
    [
        ([range(45)] * 3, {"min_count": 4}),
        ([range(45), range(50, 95)], {"min_count": 2}),
        (["ab", "ab", *"cdefg"], {"min_support": 0.5, "min_count": 3}),
    ],
)
def test_the_advised_threshold_does_not_explode(baskets, asked):
    (note,) = sqlmine.association_rules(frame(baskets), **LONG, **asked).run.notes
    assert len(sqlmine.association_rules(frame(baskets), **LONG, **asked | keywords(note)).rules) > 0


@pytest.mark.parametrize(("copies", "items"), [(3, 50_000), (3, 20_000), (200, 900)])
def test_looking_for_advice_has_a_budget(copies, items):
    rows, steps = frame([range(items)] * copies), []
    with watching(lambda record: steps.append(record.step)):
        (note,) = sqlmine.association_rules(rows, **LONG, min_count=copies + 1).run.notes
    assert "with `allow`, at a lower threshold" in note and "count_buckets" not in steps
    assert len(sqlmine.association_rules(rows, **LONG, allow=[0, 1], min_count=copies).rules) == 2


def test_each_way_out_of_a_budget():
    rows = frame([range(12)] * 2 + [[20, 21]] * 3)
    with pytest.raises(sqlmine.BudgetError, match=r"Raise the threshold from `min_support=0.01`") as refusal:
        sqlmine.association_rules(rows, **LONG, max_itemsets=500)
    length = keywords(str(refusal.value))["max_length"]
    for remedy in ({"max_length": length}, {"min_support": 0.5}, {"max_itemsets": 5_000, "max_rhs": 1}):
        assert len(sqlmine.association_rules(rows, **LONG, **{"max_itemsets": 500} | remedy).rules) > 0
    with pytest.raises(sqlmine.BudgetError) as refusal:
        sqlmine.association_rules(rows, **LONG, max_itemsets=20)
    assert "max_length" not in str(refusal.value)  # no rule has just one item


def test_the_advised_length_fits_the_budget_of_rules_too():
    rows, budgets = frame([range(20), *[[1, 2]] * 20, [3]]), {"max_itemsets": 30_000, "max_rules": 50_000}
    with pytest.raises(sqlmine.BudgetError) as refusal:
        sqlmine.association_rules(rows, **LONG, **budgets)
    length = keywords(str(refusal.value))["max_length"]
    assert sqlmine.association_rules(rows, **LONG, **budgets, max_length=length).rules["size"].max() == length


def test_advice_heeds_the_least_length():
    rows, asked = frame(["ab", "ab", "a", "a", "c"]), {"min_length": 2, "min_support": 0.9}
    (note,) = sqlmine.frequent_itemsets(rows, **LONG, **asked).run.notes
    assert len(sqlmine.frequent_itemsets(rows, **LONG, **asked | keywords(note)).itemsets) == 1
    assert "lower" not in sqlmine.frequent_itemsets(rows, **LONG, min_length=3, min_count=1).run.notes[0]
