"""Every way of counting gives what brute force gives. The baskets are made up, to reach each way in turn."""

import random
from collections import defaultdict
from contextlib import contextmanager

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.association.counting import bitmaps, lengths, slabs, support
from tests.support.baskets import LONG, brute_itemsets, frame, itemsets_of, lines, subsets
from tests.support.faults import watching

INTEGER_LINES = {"basket": "INT", "item": "INT"}


def by_intersection(baskets, min_count, max_length=None):
    """Long baskets have too many subsets to list."""
    holders, found = defaultdict(set), {}
    for number, item in lines(baskets):
        holders[item].add(number)

    def extend(prefix, options):
        options = [(item, held) for item, held in options if len(held) >= min_count]
        for position, (item, held) in enumerate(options):
            found[(*prefix, item)] = len(held)
            if len(prefix) + 1 != max_length:
                extend((*prefix, item), [(other, held & theirs) for other, theirs in options[position + 1 :]])

    extend((), sorted(holders.items()))
    return found


def random_baskets(seed, baskets, items, length):
    """With repeats, and with the low items commoner."""
    rng, weights = random.Random(seed), [1 / (item + 20) for item in range(items)]
    return [rng.choices(range(items), weights, k=rng.randint(1, 2 * length)) for _ in range(baskets)]


@contextmanager
def steps():
    seen = []
    with watching(lambda record: seen.append(record.step)):
        yield seen


def test_long_baskets_are_counted_as_bitmaps(every_db):
    rng = random.Random(1)
    baskets = [[*rng.sample(range(100), 66), *range(100, 103 * (n % 2))] for n in range(150)]
    source = every_db.create("lines", INTEGER_LINES, lines(baskets))
    with steps() as seen, sqlmine.frequent_itemsets(source, con=every_db.con, **LONG, min_count=72) as found:
        expected = by_intersection(baskets, 72)
        assert itemsets_of(found) == expected
    assert (100, 101, 102) in expected
    assert "narrow_bitmaps" in seen and "count_buckets" not in seen


@pytest.mark.parametrize("giant", [0, 3_000])
def test_a_giant_basket_does_not_try_its_items_at_every_node(every_db, giant):
    rng = random.Random(3)
    baskets = [*(rng.sample(range(30), 3) for _ in range(400)), range(giant)]
    source = every_db.create(
        "lines", {**INTEGER_LINES, "paid": "INT"}, [(b, i, i) for b, i in lines(baskets)]
    )
    options = {"min_count": 3, "max_length": 2, "sums": "paid"}
    with steps() as seen, sqlmine.frequent_itemsets(source, con=every_db.con, **LONG, **options) as found:
        sums = {tuple(sorted(each.items)): each.paid_of_baskets for each in found.itemsets.itertuples()}
    assert "try_items" in seen and ("list_lines" in seen) == bool(giant)
    assert sums == {
        items: sum(sum(basket) for basket in baskets if all(item in basket for item in items))
        for items in by_intersection(baskets, 3, 2)
    }


def test_a_rare_item_that_is_repeated_is_no_sign_of_many_baskets(db):
    baskets = [[0] * 500, *random_baskets(2, 40, 100, 4)]
    source = db.create("lines", INTEGER_LINES, lines(baskets))
    with sqlmine.frequent_itemsets(source, con=db.con, **LONG, min_support="2/41") as found:
        assert itemsets_of(found) == brute_itemsets(baskets, 2)


def test_repeats_are_not_hidden_by_as_many_lines_that_are_no_items():
    sales = pd.DataFrame(
        [(1, "a"), (1, "a"), (1, "b"), (2, "b"), (2, "bag"), (3, "b")], columns=["basket", "item"]
    )
    found = sqlmine.frequent_itemsets(sales.assign(paid=1), **LONG, min_count=1, forbid="bag", sums="paid")
    assert itemsets_of(found) == {("a",): 1, ("b",): 3, ("a", "b"): 1}
    twice = pd.DataFrame([(n, n % 70) for n in range(140)] * 2, columns=["basket", "x"])
    found = sqlmine.frequent_itemsets(twice, basket="basket", shape="wide", min_count=2)
    assert list(found.itemsets["count"]) == [2] * 70


def test_rare_items_do_not_make_a_basket_too_long():
    ordinary = random_baskets(4, 8_000, 100, 6)
    stocktakes = [[0, 1, *range(2_000 * n + 100, 2_000 * n + 1_300)] for n in range(5)]
    options = {"min_count": 5, "max_length": 2, "max_itemsets": 6_000}
    found = sqlmine.frequent_itemsets(frame(ordinary + stocktakes), **LONG, **options)
    assert itemsets_of(found) == by_intersection(ordinary + stocktakes, 5, 2)


def test_long_baskets_with_a_core_in_common_turn_into_masks(monkeypatch):
    monkeypatch.setattr(support, "_FEW_WORDS", 0)
    rng = random.Random(5)
    baskets = [[*rng.sample(range(20, 1_000), 70), *range(17 * (n % 4 == 0))] for n in range(6_000)]
    with steps() as seen:
        found = sqlmine.frequent_itemsets(frame(baskets), **LONG, min_count=330)
    assert {items: count for items, count in itemsets_of(found).items() if items[1:]} == dict.fromkeys(
        subsets(range(17), least=2), 1_500
    )
    assert seen.index("narrow_bitmaps") < seen.index("project_heads")


def test_a_rare_item_marks_its_baskets_in_a_group_as_it_does_alone():
    rows = pd.DataFrame({"shop": "n", "x": "a", "y": [1, 2]})
    options = {"shape": "wide", "columns": ["x", "y"], "require": "y", "min_count": 2}
    alone, grouped = (
        sqlmine.frequent_itemsets(rows, by=by, **options).table("levels") for by in (None, "shop")
    )
    assert list(alone.frequent) == list(grouped.frequent) == [1]


def test_a_refusal_comes_before_the_last_slab():
    baskets = frame(random_baskets(3, 300, 3_000, 200))
    with steps() as whole:
        sqlmine.frequent_itemsets(baskets, **LONG, min_count=2, max_length=2)
    with steps() as refused, pytest.raises(sqlmine.BudgetError, match="At size 2"):
        sqlmine.frequent_itemsets(baskets, **LONG, min_count=2, max_itemsets=20_000)
    assert refused.count("count_buckets") == 1 < whole.count("count_buckets")


#: Sizes and costs that make a hundred small baskets take the roads of millions.
EXACT_SLABS = [(slabs, "_COUNTERS", 1_500), (slabs, "_PAIR_COST", 10**9), (slabs, "_HASH_COST", 10**9)]
PLANS = {
    "one hash table": [(slabs, "_HASH_COST", 0)],
    "exact slabs": EXACT_SLABS,
    "shared slabs": [(slabs, "_SHARED_COUNTERS", 509), (slabs, "_PAIR_COST", -999)],
    "giants": [(lengths, "VERY_LONG", 30), *EXACT_SLABS],
    "bitmaps": [(support, "_LONG", 0), (support, "_PAIR_WORDS", 10**9), (bitmaps, "_BLOCK_BITS", 20)],
    "bitmaps, then masks": [
        (support, "_LONG", 0),
        (support.Support, "_bitmaps_pay", lambda _, steps, __: not steps[1:]),
    ],
}
#: A step that shows that the plan was taken.
SIGNS = {"shared slabs": "recount_pairs", "giants": "place_baskets", "bitmaps": "place_baskets"}


@pytest.mark.parametrize("plan", PLANS)
@settings(max_examples=12)
@given(seed=st.integers(0, 999), shops=st.integers(1, 3), require=st.sampled_from([None, [0], [1, 2]]))
def test_every_plan_in_groups_and_with_required_items(plan, seed, shops, require):
    groups = [[*random_baskets(seed + n, 200 + 40 * n, 90, 3), range(n, 90)] for n in range(shops)]
    rows = [(shop, *line) for shop, baskets in enumerate(groups) for line in lines(baskets)]
    with pytest.MonkeyPatch.context() as patch, steps() as seen:
        for change in PLANS[plan]:
            patch.setattr(*change)
        found = sqlmine.frequent_itemsets(
            pd.DataFrame(rows, columns=["shop", "basket", "item"]),
            **LONG,
            by="shop",
            min_support="1/50",
            min_count=4,
            max_length=4,
            require=require,
        ).itemsets
    expected = {
        (shop, items, count)
        for shop, baskets in enumerate(groups)
        for items, count in by_intersection(baskets, max(4, -(-len(baskets) // 50)), 4).items()
        if set(require or ()) <= set(items)
    }
    assert set(zip(found.shop, map(tuple, found["items"]), found["count"], strict=True)) == expected
    assert len(found) == len(expected)
    assert require or SIGNS.get(plan, "count_buckets") in seen


def test_items_are_in_order_whatever_the_collation(duck):
    duck.sql("SET default_collation = 'nocase'")
    baskets = frame(["aBcD", "aBcD", "aBc", "aB", "a"])
    with sqlmine.frequent_itemsets(baskets, con=duck.con, **LONG, min_count=2) as found:
        assert max(itemsets_of(found), key=len) == ("B", "D", "a", "c")
