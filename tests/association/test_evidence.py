"""How much stands behind an answer: its baskets, its customers, and the least that its lift may be."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests.support.baskets import LONG, brute_itemsets, brute_rules, frame, itemsets_of
from tests.support.command import command
from tests.support.evidence import (
    COUNTS,
    Sale,
    as_frame,
    create,
    customers,
    holding,
    in_groups,
    lift_low,
    made_up,
    records,
    sales,
    statements,
)

OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "by": st.just("shop"),
        "min_customers": st.integers(1, 3),
        "require": st.just("a"),
        "sums": st.just("basket"),
    },
)


def check(db, sales, options):
    given = {
        "con": db.con,
        "into": "r",
        **LONG,
        "customer": "who",
        "min_count": 2,
        "min_confidence": 0.3,
        **options,
    }
    result, itemsets, rules = sqlmine.association_rules(create(db, sales), **given), {}, {}
    for shop, own in in_groups(sales, options.get("by")).items():
        frequent = brute_itemsets([each.items for each in own], 2, options.get("max_length"))
        kept = {
            items: behind
            for items in frequent
            if (behind := customers(holding(own, items))) >= options.get("min_customers", 0)
            and options.get("require", items[0]) in items
        }
        itemsets |= {(shop, items): behind for items, behind in kept.items()}
        for lhs, rhs in brute_rules(frequent, 0.3):
            rules |= {(shop, lhs, rhs): kept[whole]} if (whole := tuple(sorted(lhs + rhs))) in kept else {}
    assert {
        (row.get("shop"), tuple(row["items"])): row["customers"] for row in records(result, "itemsets")
    } == itemsets
    found = records(result, "rules")
    assert {
        (row.get("shop"), tuple(row["lhs"]), tuple(row["rhs"])): row["customers"] for row in found
    } == rules
    lows = [row["lift_low"] for row in found]
    assert (
        lows
        == sorted(lows, reverse=True)
        == pytest.approx([lift_low(*map(row.get, COUNTS)) for row in found])
    )
    return found


@given(sales, OPTIONS)
def test_customers_and_lift_low(duck, sales, options):
    check(duck, sales, options)


def test_on_every_engine(every_db):
    assert check(every_db, made_up(1, 80), {"by": "shop", "min_customers": 2, "max_length": 3})


@pytest.mark.parametrize("people", [2, 70, 400, 100_000])
def test_customers_with_many_visits_or_one(db, people):
    assert check(db, made_up(2, 1_500, people) + [Sale("n", -1, "abc")] * 100, {})


def test_the_only_maximal_itemsets_are_those_with_enough_customers():
    rows = as_frame([Sale("n", 1, "abc")] * 9 + [Sale("n", 2, "ab")])
    options = {**LONG, "customer": "who", "min_customers": 2}
    assert itemsets_of(sqlmine.frequent_itemsets(rows, **options, only="maximal")) == {("a", "b"): 10}
    assert "`min_customers`" in sqlmine.association_rules(rows, **options | {"min_customers": 3}).notes[0]


def test_one_shoppers_long_habit_is_no_explosion():
    rows = frame([range(40)] * 6 + [[0, 1]]).assign(who=lambda each: each.basket // 6)
    assert len(sqlmine.association_rules(rows, **LONG, customer="who", min_customers=2).rules) == 2


@pytest.mark.parametrize(
    ("columns", "layout"),
    [
        ({"items": [["a", "b"], ["a"], ["a", "b"]]}, {"item": "items"}),
        ({"items": ["a,b", "a", "a,b"]}, {"item": "items", "split": ","}),
        ({"a": 1, "b": [1, 0, 1]}, {}),
        ({"p1": "a", "p2": ["b", None, "b"]}, {"shape": "ragged"}),
    ],
)
def test_the_customer_is_no_item_in_any_shape(db, columns, layout):
    rows = pd.DataFrame({"who": ["p", "q", "p"], **columns})
    rules = sqlmine.association_rules(rows, con=db.con, into="r", customer="who", **layout)
    assert {tuple(row["items"]): row["customers"] for row in records(rules, "itemsets")} == {
        ("a",): 2,
        ("b",): 1,
        ("a", "b"): 1,
    }
    for new in (rows, rows.drop(columns="who")):
        assert list(rules.recommend(new, into="o").df().recommendation) == ["b"]


def test_baskets_with_no_customer_or_two():
    rows = pd.DataFrame({"basket": [1, 1, 2], "item": [*"aba"], "who": ["p", None, None]})
    result = sqlmine.frequent_itemsets(rows, **LONG, customer="who")
    assert (list(result.itemsets.customers), result.notes) == (
        [1, 1, 1],
        ["No customer is known for 1 of the 2 baskets."],
    )
    assert (
        list(sqlmine.frequent_itemsets(rows.assign(who=None), **LONG, customer="who").itemsets.customers)
        == [0] * 3
    )
    with pytest.raises(sqlmine.SqlmineError, match="The basket 1 has more than one 'who'"):
        sqlmine.frequent_itemsets(rows.fillna("q"), **LONG, customer="who")
    assert (
        len(
            sqlmine.frequent_itemsets(
                rows.fillna("q"), basket=["who", "basket"], item="item", customer="who"
            ).itemsets
        )
        == 2
    )
    with pytest.raises(sqlmine.SqlmineError, match="`min_customers` needs `customer`"):
        sqlmine.frequent_itemsets(rows, **LONG, min_customers=2)


@pytest.mark.parametrize(
    ("options", "least"),
    [({}, 5), ({"top": 9}, 5), ({"min_support": 0.01}, 1), ({"min_count": 4}, 4), ({"by": None}, 1)],
)
def test_in_groups_the_default_needs_five_baskets(options, least):
    rows = as_frame([Sale("n", 1, "ab")] * 5 + [Sale("s", 1, "cd")] * 4 + [Sale("w", 1, "ef")])
    result = sqlmine.association_rules(rows, **LONG, **{"by": "shop"} | options)
    assert result.rules["count"].min() == least
    small = "With fewer than 5 baskets, 2 of the 3 groups can have no answer. In a small group, many"
    assert [note[: len(small)] for note in result.notes] == [small] * (least == 5)


def test_a_sweep_in_groups_has_the_same_default():
    rows = as_frame([Sale("n", 1, "ab")] * 5 + [Sale("s", 1, "cd")] * 4)
    assert list(sqlmine.sweep(rows, **LONG, by="shop").sweep.classic_rules) == [2, 0]


def test_a_fluke_sinks_and_is_counted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame(["xy", "y"] + ["ab"] * 5 + ["z"] * 100 + ["y"] * 3).to_csv("t.csv", index=False)
    done = command("rules t.csv --basket basket --item item --min-count 1")
    assert [line[:10] for line in done.stdout.splitlines()[2:]] == ["{a} => {b}", "{b} => {a}", "{x} => {y}"]
    assert "Fewer than 5 baskets are behind 1 of the 3 rules" in done.stderr


def test_statements_do_not_grow_with_the_groups():
    def rows(groups):
        return as_frame([Sale(shop, who, "abc") for shop in range(groups) for who in range(5)])

    assert (
        len(
            {
                statements(lambda n=n: sqlmine.association_rules(rows(n), **LONG, by="shop", customer="who"))
                for n in (2, 60)
            }
        )
        == 1
    )
