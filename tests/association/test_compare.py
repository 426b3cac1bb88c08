"""Comparisons agree with brute force and scipy, find a planted change, and find none in a coin's."""

from random import Random
from uuid import UUID

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests.support.baskets import LONG, brute_itemsets, brute_rules
from tests.support.command import command
from tests.support.evidence import (
    Sale,
    as_frame,
    create,
    customers,
    holding,
    in_groups,
    made_up,
    nearly,
    records,
    sales,
    statements,
    two_sided,
)
from tests.support.public_data import journey

OPTIONS = st.fixed_dictionaries(
    {}, optional={"baseline": st.sampled_from("ns"), "customer": st.just("who"), "rhs_require": st.just("b")}
)


def measures(sales, lhs, rhs, prefix=""):
    count, left, right = (len(holding(sales, items)) for items in (lhs + rhs, lhs, rhs))
    lift = count * len(sales) / (left * right) if left * right else None
    found = {"count": count, "lhs_count": left, "confidence": count / left if left else None, "lift": lift}
    return {prefix + name: value for name, value in found.items()}


def is_broad(own, others, lhs, rhs):
    """Whether half of the change is left without any one customer of one shop."""

    def difference(without=None):
        sides = ([each for each in side if each[:2] != without] for side in (own, others))
        one, other = (measures(side, lhs, rhs)["confidence"] for side in sides)
        return 0 if None in (one, other) else one - other

    return all(difference(each[:2]) / difference() >= 0.5 for each in own + others if each.who is not None)


def check(db, sales, options):
    given = {"con": db.con, "into": "c", **LONG, "by": "shop", "min_count": 2, "max_length": 3, **options}
    found, groups = records(sqlmine.compare(create(db, sales), **given), "changes"), in_groups(sales, "shop")
    rules = {
        (lhs, rhs)
        for own in groups.values()
        for lhs, rhs in brute_rules(brute_itemsets([each.items for each in own], 2, given["max_length"]), 0.5)
        if options.get("rhs_require", rhs[0]) in rhs
        and customers(holding(own, lhs + rhs)) >= options.get("min_customers", 0)
    }
    compared = [shop for shop in groups if shop != options.get("baseline", "")]
    keys = [(row["shop"], (tuple(row["lhs"]), tuple(row["rhs"]))) for row in found]
    assert sorted(keys, key=str) == sorted([(shop, rule) for shop in compared for rule in rules], key=str)
    for row, (shop, (lhs, rhs)) in zip(found, keys, strict=True):
        others = (
            groups[options["baseline"]]
            if "baseline" in options
            else [each for each in sales if each.shop != shop]
        )
        expected = measures(groups[shop], lhs, rhs) | measures(others, lhs, rhs, "baseline_")
        p = two_sided(
            *(expected[side + name] for side in ("", "baseline_") for name in ("count", "lhs_count"))
        )
        expected |= {"p_value": p, "p_adjusted": min(p * len(found), 1), "change": "steady"}
        if p * len(found) <= 0.05 and (
            "min_customers" not in options or is_broad(groups[shop], others, lhs, rhs)
        ):
            expected["change"] = (
                "stronger" if expected["confidence"] > expected["baseline_confidence"] else "weaker"
            )
        if "customer" in options:
            expected |= {
                "customers": customers(holding(groups[shop], lhs + rhs)),
                "lhs_customers": customers(holding(groups[shop], lhs)),
            }
        assert {name: row[name] for name in expected} == nearly(expected)
    return found


@settings(max_examples=12)
@given(sales, OPTIONS)
def test_with_brute_force(duck, sales, options):
    check(duck, sales, options)


def test_on_every_engine(every_db):
    broad = [Sale(shop, n, items) for shop, items in [("n", "ef"), ("s", "e")] for n in range(40)]
    narrow = [Sale("n", 1, "cd")] * 60 + [Sale("s", n, "c") for n in range(40)]
    found = check(
        every_db, made_up(1, 60) + broad + narrow, {"customer": "who", "min_customers": 2, "max_length": 2}
    )
    verdicts = {
        row["rule"]: row["change"] for row in found if row["p_adjusted"] < 0.05 and row["shop"] == "n"
    }
    assert (verdicts["{e} => {f}"], verdicts["{c} => {d}"]) == ("stronger", "steady")


counts = st.integers(0, 12) | st.integers(0, 400) | st.integers(0, 5_000)


@settings(max_examples=15)
@given(st.lists(st.tuples(counts, counts), min_size=2, max_size=8))
def test_p_values_of_large_and_lopsided_tables(duck, groups):
    duck.create(
        "g",
        {"shop": "INT", "hits": "INT", "misses": "INT"},
        [(n, *each) for n, each in enumerate([(9, 9), *groups, groups[0][::-1]])],
    )
    baskets = """SELECT shop, CASE WHEN n = 0 THEN ['z'] WHEN n <= hits THEN ['a', 'b'] ELSE ['a'] END AS items
        FROM (SELECT *, UNNEST(RANGE(hits + misses + 1)) AS n FROM g)"""
    for baseline in (None, 1):
        result = sqlmine.compare(
            baskets, con=duck.con, into="c", item="items", by="shop", baseline=baseline, rhs_allow="b"
        )
        for row in records(result, "changes"):
            p = two_sided(
                *(row[side + name] for side in ("", "baseline_") for name in ("count", "lhs_count"))
            )
            assert row["p_value"] == pytest.approx(p, rel=1e-6, abs=1e-290)


def test_a_rule_that_slips_under_a_threshold_is_steady():
    rows = as_frame(
        [
            Sale(shop, 1, "ab" if n < hits else "a")
            for shop, hits in [("n", 51), ("s", 49)]
            for n in range(100)
        ]
    )
    (row,) = records(sqlmine.compare(rows, **LONG, by="shop", baseline="n", rhs_allow="b"), "changes")
    assert (row["shop"], row["confidence"], row["change"]) == ("s", 0.49, "steady")


def test_one_shopper_makes_no_change():
    usual = [Sale(shop, n, "ab" if n < 20 else "a") for shop in "ns" for n in range(40)]
    rows = as_frame(
        [each for each in usual if each.shop == "n" or each.who >= 20] + [Sale("s", 0, "ab")] * 500
    )
    options = {**LONG, "by": "shop", "baseline": "n", "rhs_allow": "b", "customer": "who"}
    assert [*sqlmine.compare(rows, **options).changes.change] == ["stronger"]
    for baseline in "ns":
        assert [
            *sqlmine.compare(rows, **options | {"baseline": baseline}, min_customers=2).changes.change
        ] == ["steady"]


@pytest.mark.parametrize("habit", ["ab", "a"])
def test_nor_does_one_shopper_among_many(db, habit):
    usual = [Sale(shop, n, "ab" if n < 100 else "a") for shop in "ns" for n in range(200)]
    options = {
        "con": db.con,
        "into": "c",
        **LONG,
        "customer": "who",
        "min_customers": 5,
        "rhs_allow": "b",
        "min_confidence": 0.1,
    }
    for people, is_steady in [(1, True), (50, False)]:
        rows = as_frame(usual + [Sale("s", n % people, habit) for n in range(200)])
        later = sqlmine.association_rules(rows[rows.shop == "n"], **options).evaluate(
            rows[rows.shop == "s"], into="e"
        )
        verdicts = [*later.rules.change, *sqlmine.compare(rows, **options, by="shop").changes.change]
        assert [each == "steady" for each in verdicts] == [is_steady] * 3


def test_nor_does_one_shopper_in_later_baskets(db):
    rows = as_frame([Sale("n", n, "ab" if n < 5 else "a") for n in range(45)])
    options = {"con": db.con, "into": "r", **LONG, "customer": "who", "min_customers": 5, "rhs_allow": "b"}
    rules = sqlmine.association_rules(rows, **options, min_confidence=0.05)
    for people, change in [(1, "steady"), (40, "stronger")]:
        later = rules.evaluate(as_frame([Sale("n", n % people, "ab") for n in range(40)]), into="e")
        assert later.rules[["customers", "change"]].to_numpy().tolist() == [[people, change]]
        assert ["too few customers" in note for note in later.notes] == [True] * (people == 1)


def test_notes_on_a_left_side_that_vanished_and_on_mirrored_rows():
    rows = as_frame([Sale("n", 1, "ab")] * 30 + [Sale("s", 1, "a")] * 30)
    absent, mirrored = sqlmine.compare(rows, **LONG, by="shop").notes
    assert (absent.startswith("In 2 rows the verdict is steady"), "Pass `baseline`" in mirrored) == (
        True,
        True,
    )


def test_a_baseline_of_another_type(db):
    rows = [(f"{n:032}", 1, "a") for n in (1, 2)]
    source = db.create("t", {"shop": "UUID", "basket": "INT", "item": "TEXT"}, rows)
    options = {"con": db.con, "into": "c", **LONG, "by": "shop"}
    assert sqlmine.compare(source, **options, baseline=UUID(int=1)).run.summary["groups"] == 2
    with pytest.raises(sqlmine.SqlmineError, match="which no basket has"):
        sqlmine.compare(source, **options, baseline="zz")


@pytest.mark.slow
def test_a_coin_changes_nothing_and_a_planted_change_comes_first():
    lines, chance = pd.read_parquet(journey("transactions"))[["basket_id", "product_id"]], Random(1)
    coin = {basket: chance.choice("HT") for basket in sorted(set(lines.basket_id))}
    lines = lines.assign(side=lines.basket_id.map(coin))
    options = {"basket": "basket_id", "item": "product_id", "min_support": 0.001, "min_confidence": 0.05}
    fair = sqlmine.compare(lines, **options, by="side").changes
    assert (len(fair) > 1_000, set(fair.change)) == (True, {"steady"})
    strawberries, bananas = 1127831, 1082185
    with_both = lines.basket_id.isin(lines.basket_id[lines.product_id == strawberries]) & (
        lines.product_id == bananas
    )
    lines = lines[~(with_both & (lines.side == "T") & (lines.basket_id % 4 > 0))]
    planted = sqlmine.compare(lines, **options, by="side", baseline="H", max_length=2).changes.iloc[0]
    later = (
        sqlmine.association_rules(lines[lines.side == "H"], **options, max_length=2)
        .evaluate(lines[lines.side == "T"])
        .rules.iloc[0]
    )
    for first in (planted, later):
        assert (first.rule, first.change) == (f"{{{strawberries}}} => {{{bananas}}}", "weaker")
    assert later.p_value == pytest.approx(
        two_sided(later["count"], later.lhs_count, later.old_count, later.old_lhs_count), rel=1e-6, abs=0
    )


def test_the_command_and_a_baseline_of_two_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    as_frame([Sale("n", 1, "ab")] * 20 + [Sale("s", 2, "a")] * 20).to_csv("t.csv", index=False)
    done = command(
        "compare t.csv --basket basket --item item --by shop --by who --baseline n --baseline 1 --db d.duckdb --into c"
    )
    assert (done.stdout.splitlines()[2].split()[-1], "1 real change among 2 rules" in done.stderr) == (
        "weaker",
        True,
    )
    assert "Changes" in sqlmine.load("c", con="d.duckdb").report("c.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs `by`"),
        ({"by": "who"}, "'who' makes one group"),
        (
            {"by": "shop", "baseline": "w"},
            "names 'w', which no basket has. There are groups such as 'n', 's'",
        ),
        ({"by": "shop", "baseline": ["n", "s"]}, "one value for each of 'shop'"),
        ({"by": "shop", "min_count": 1, "max_rules": 5}, "4 rules in 2 groups make 8 comparisons"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.compare(as_frame([Sale("n", 1, "ab"), Sale("s", 1, "cd")]), **LONG, **options)


def test_statements_do_not_grow_with_the_groups():
    rows = pd.concat(as_frame([Sale(shop, 1, "abc")] * 5) for shop in range(60))
    assert (
        len(
            {statements(lambda n=n: sqlmine.compare(rows[rows.shop < n], **LONG, by="shop")) for n in (2, 60)}
        )
        == 1
    )
