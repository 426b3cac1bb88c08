"""Apriori against brute force."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests.support.baskets import LONG, brute_itemsets, brute_rules, frame, itemsets_of, lines, rules_of

small_baskets = st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=7), min_size=1, max_size=14)
limits = st.none() | st.integers(2, 4)
INTEGER_LINES = {"basket": "INT", "item": "INT"}


@given(
    small_baskets,
    st.integers(1, 4),
    st.sampled_from([0, 0.3, 0.5, "2/3", 1]),
    limits,
    st.none() | st.integers(1, 2),
)
def test_itemsets_and_rules(db, baskets, min_count, confidence, max_length, max_rhs):
    source = db.create("lines", INTEGER_LINES, lines(baskets))
    options = {
        "min_count": min_count,
        "min_confidence": confidence,
        "max_length": max_length,
        "max_rhs": max_rhs,
    }
    with sqlmine.association_rules(source, con=db.con, **LONG, **options) as result:
        expected = brute_itemsets(baskets, min_count, max_length)
        assert itemsets_of(result) == expected
        assert rules_of(result) == brute_rules(expected, confidence, max_rhs)


def themed_baskets(seed, items, baskets, hubs=0):
    """Made-up baskets with repeats. A hub is a rare item that goes with a great many commoner ones."""
    rng = random.Random(seed)
    themes = [rng.sample(range(items), 4) for _ in range(items // 2)]
    plain = [rng.choice(themes)[: rng.randint(2, 4)] + rng.choices(range(items), k=3) for _ in range(baskets)]
    return plain + [[-1 - hub, *theme] for hub in range(hubs) for theme in themes for _ in range(2)]


@pytest.mark.parametrize("trace", [False, True])
@pytest.mark.parametrize("items", [62, 63, 64, 65, 300])
def test_more_items_and_partners_than_a_word_has_bits(db, items, trace):
    baskets = themed_baskets(items, items, 600, hubs=2)
    source = db.create("lines", INTEGER_LINES, lines(baskets))
    with sqlmine.frequent_itemsets(source, con=db.con, **LONG, min_count=2, trace=trace) as result:
        assert itemsets_of(result) == brute_itemsets(baskets, 2)


def test_an_anchor_with_hundreds_of_partners(db):
    rng = random.Random(1)
    anchor = [-1, *range(200)]
    baskets = [anchor[:120], anchor, anchor[:1] + anchor[90:]] + [
        rng.sample(range(200), 12) for _ in range(150)
    ]
    source = db.create("lines", INTEGER_LINES, lines(baskets))
    with sqlmine.frequent_itemsets(source, con=db.con, **LONG, min_count=3, max_length=3) as result:
        assert itemsets_of(result) == brute_itemsets(baskets, 3, 3)


def test_too_many_pairs_for_one_counter_each():
    baskets = themed_baskets(0, 2_500, 8_000)
    result = sqlmine.frequent_itemsets(frame(baskets), **LONG, min_count=3)
    assert itemsets_of(result) == brute_itemsets(baskets, 3)


@given(small_baskets, st.integers(1, 3), st.booleans())
def test_levels_are_those_of_the_paper(baskets, min_count, trace):
    frequent = brute_itemsets(baskets, min_count)
    counts = Counter(item for basket in baskets for item in set(basket))
    order = sorted(counts, key=None if trace else lambda item: (counts[item], item))
    level = [(item,) for item in order if (item,) in frequent]
    expected = [(1, len(counts), 0, len(counts), len(level))]
    while joined := [a + b[-1:] for a, b in combinations(level, 2) if a[:-1] == b[:-1]]:
        kept = [c for c in joined if all(part in level for part in combinations(c, len(c) - 1))]
        level = [c for c in kept if tuple(sorted(c)) in frequent]
        expected.append((len(joined[0]), len(joined), len(joined) - len(kept), len(kept), len(level)))
    result = sqlmine.frequent_itemsets(frame(baskets), **LONG, min_count=min_count, trace=trace)
    assert result.rows("levels")[1] == expected


@given(small_baskets)
def test_measures_follow_their_definitions(baskets):
    result = sqlmine.association_rules(frame(baskets), **LONG, min_count=1, min_confidence=0, max_length=3)
    itemsets = result.itemsets.set_index("itemset_id")["items"]
    for rule in result.rules.to_dict("records"):
        a, b, both = (rule[name] / len(baskets) for name in ("lhs_count", "rhs_count", "count"))
        confidence, gap = rule["count"] / rule["lhs_count"], round(both - a * b, 12)
        expected = {
            "support": both,
            "confidence": confidence,
            "lift": confidence / b,
            "leverage": gap,
            "conviction": 1 if b == 1 else math.inf if confidence == 1 else (1 - b) / (1 - confidence),
            "jaccard": both / (a + b - both),
            "cosine": both / math.sqrt(a * b),
            "kulczynski": (both / a + both / b) / 2,
            "certainty": (confidence - b) / (1 - b if gap > 0 else b),
            "zhang": gap and gap / max(both * (1 - a), a * (b - both)),
        }
        assert {name: rule[name] for name in expected} == pytest.approx(expected, abs=1e-9)
        assert itemsets[rule["itemset_id"]] == sorted(rule["lhs"] + rule["rhs"])


def test_lift_is_inclusive_and_having_sees_every_column():
    baskets = frame(["AB", "AB", "A", "B", "C", "CA", "D", "D", "D", "D"])
    rules = sqlmine.association_rules(baskets, **LONG, min_count=1, min_confidence=0, min_lift=1.25).rules
    assert sorted(rules.lift) == [1.25, 1.25, 5 / 3, 5 / 3]
    having = "list_contains(rhs, 'A') AND count > 1 OR zhang < -5 -- a comment"
    assert list(sqlmine.association_rules(baskets, **LONG, having=having).rules.rule) == ["{B} => {A}"]


def test_length_has_no_hidden_cap():
    result = sqlmine.frequent_itemsets(frame([range(15)] * 2), **LONG, min_count=2)
    assert result.rows("levels", names=("frequent",))[1] == [(math.comb(15, size),) for size in range(1, 16)]


def test_giant_baskets_among_ordinary_ones(db):
    ordinary = [[item] * 4 for item in range(1_300)] + themed_baskets(2, 1_300, 1_500, hubs=1)
    giants = [set(range(1_300)), set(range(100, 1_250))]
    counts = brute_itemsets(ordinary, 1, 3)
    expected = {
        items: n + sum(set(items) <= giant for giant in giants)
        for items, n in counts.items()
        if n > 1 or len(items) == 1
    }
    found = sqlmine.frequent_itemsets(
        frame(ordinary + giants), con=db.con, into="r", **LONG, min_count=4, max_length=3
    )
    assert itemsets_of(found) == {items: n for items, n in expected.items() if n >= 4}
    with pytest.raises(sqlmine.BudgetError, match="1,300 frequent items"):
        sqlmine.frequent_itemsets(frame(ordinary + giants), **LONG, min_count=1, max_itemsets=3_000)
