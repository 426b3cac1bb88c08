"""Substitutes agree with brute force and scipy, and a planted pair comes first."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson

import sqlmine
from tests.support.baskets import LONG, frame
from tests.support.command import command
from tests.support.evidence import (
    CATEGORY,
    Sale,
    as_frame,
    create,
    holding,
    in_groups,
    made_up,
    nearly,
    records,
    sales,
    statements,
)

OPTIONS = st.fixed_dictionaries(
    {"min_expected": st.sampled_from([0.1, 0.5, 1]), "max_p": st.sampled_from([1, 0.9])},
    optional={"by": st.just("shop"), "category": st.just("kind"), "customer": st.just("who")},
)


def by_chance(sales):
    """For each pair that has any."""
    expected = Counter()
    for size, baskets in Counter(len(set(each.items)) for each in sales).items():
        counts = Counter(item for each in sales if len(set(each.items)) == size for item in set(each.items))
        for one, other in combinations(sorted(counts), 2):
            expected[one, other] += Fraction(counts[one] * counts[other] * (size - 1), baskets * size)
    return expected


def check(result, sales, options):
    wanted = {}
    for shop, own in in_groups(sales, options.get("by")).items():
        tested = {
            pair: each
            for pair, each in by_chance(own).items()
            if each >= Fraction(str(options["min_expected"]))
        }
        if "category" in options:
            tested = {pair: each for pair, each in tested.items() if CATEGORY[pair[0]] == CATEGORY[pair[1]]}
        for pair, expected in tested.items():
            count = len(holding(own, pair))
            p = poisson.cdf(count, float(expected))
            row = {
                "count": count,
                "expected": float(expected),
                "lift": float(count / expected),
                "p_value": p,
                "p_adjusted": min(p * len(tested), 1),
            }
            one, other = ({each.who for each in holding(own, [item])} for item in pair)
            row |= {"customers": len(one & other - {None})} if "customer" in options else {}
            row |= {"kind": CATEGORY[pair[0]]} if "category" in options else {}
            if count < expected and row["p_adjusted"] <= options["max_p"]:
                wanted[shop, pair] = nearly(row)
    found = records(result, "pairs")
    assert [row["p_value"] for row in found] == sorted(row["p_value"] for row in found)
    assert ({(row.pop("shop", None), tuple(row.pop("items"))): row for row in found}, len(found)) == (
        wanted,
        len(wanted),
    )
    return found


@given(sales, OPTIONS)
def test_with_brute_force(duck, sales, options):
    check(sqlmine.substitutes(create(duck, sales), con=duck.con, into="s", **LONG, **options), sales, options)


def test_on_every_engine(every_db):
    sales = made_up(1, 90)
    options = {"by": "shop", "category": "kind", "customer": "who", "min_expected": 1, "max_p": 1}
    assert check(
        sqlmine.substitutes(create(every_db, sales), con=every_db.con, into="s", **LONG, **options),
        sales,
        options,
    )


def shoppers(seed, baskets, items):
    """Nobody takes both of the first two items, and fuel is nearly always bought alone."""
    chance, sales = Random(seed), []
    for _ in range(baskets):
        chosen = set(chance.choices(items, [1 / (n + 3) for n in range(len(items))], k=chance.randint(1, 60)))
        chosen -= {chance.choice(items[:2])} if chosen >= set(items[:2]) else set()
        sales += [
            Sale(None, 1, [*sorted(chosen), *["fuel"] * (chance.random() < 0.05)]),
            Sale(None, 1, ["fuel"]),
        ]
    return sales


@pytest.mark.parametrize("items", [40, 90])
def test_a_planted_pair_is_the_only_one_and_fuel_is_nobodys_substitute(db, items):
    sales = shoppers(1, 500, [f"i{n:02}" for n in range(items)])
    result = sqlmine.substitutes(as_frame(sales), con=db.con, into="s", **LONG)
    assert [list(each) for each in result.pairs["items"]] == [["i00", "i01"]]
    options = {"min_expected": 25, "max_p": 1}
    assert (
        len(
            check(
                sqlmine.substitutes(as_frame(sales), con=db.con, into="s", **LONG, **options), sales, options
            )
        )
        > 10
    )


def test_a_pair_that_is_expected_just_often_enough_in_any_shape():
    baskets = ["ax", "by"] * 40
    flags = pd.DataFrame([{item: item in basket for item in "abxy"} for basket in [*baskets, ""]])
    for source, layout in [(frame(baskets), LONG), (flags, {}), ([[*each] for each in baskets], {})]:
        pairs = sqlmine.substitutes(source, **layout).pairs
        assert (["".join(each) for each in pairs["items"]], list(pairs.expected)) == (
            ["ab", "ay", "bx", "xy"],
            pytest.approx([10] * 4),
        )
    assert "so none was tested" in sqlmine.substitutes(flags, min_expected=10.001).notes[0]
    assert "Of the 1 pair tested" in sqlmine.substitutes([["a", "b"]] * 30).notes[0]


def test_an_item_in_two_categories_gives_its_pair_once():
    rows = frame(["ax", "by"] * 40).assign(kind=lambda each: each.item.map({"a": "tea", "b": "tea"}))
    rows.loc[[0, 2], "kind"] = "coffee"
    result = sqlmine.substitutes(rows, **LONG, category="kind")
    assert (list(result.pairs.kind), result.notes) == (
        ["tea"],
        ["No pair was tested for 2 items with no category."],
    )


def test_two_values_of_one_column_are_no_substitutes(db):
    rows = pd.DataFrame({"n>=1": [*"ab"] * 50, "n>=2": [*"xy"] * 50})
    pairs = sqlmine.substitutes(rows, con=db.con, into="s", shape="wide").pairs
    assert [*map(list, pairs["items"])] == [["n>=1=a", "n>=2=y"], ["n>=1=b", "n>=2=x"]]


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    as_frame([Sale("n", 1, "ad"), Sale("n", 1, "bf")] * 40).to_csv("t.csv", index=False)
    done = command(
        "substitutes t.csv --basket basket --item item --category kind --customer who --db d.duckdb --into s"
    )
    assert done.stdout.splitlines()[2].split() == ["{a,", "b}", "0", "10", "0", "4.54e-05", "x", "1"]
    assert "Chance would put a with b in 10 baskets" in sqlmine.load("s", con="d.duckdb").report(
        "s.html"
    ).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "kind", "category": "kind"}, "`category` is among `by`"),
        ({"min_expected": 0}, "must be above 0"),
        ({"max_pairs": 2}, "More than 2 pairs could be expected"),
        ({"category": "kind", "split": ","}, "`category` needs long lines"),
        ({"category": ["kind", "shop"]}, "the name of one column"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.substitutes(as_frame([Sale("n", 1, "abc")] * 30), **LONG, **options)


def test_statements_do_not_grow_with_the_groups():
    rows = pd.concat(as_frame([Sale(shop, 1, "ad"), Sale(shop, 1, "be")] * 40) for shop in range(30))
    assert (
        len(
            {
                statements(lambda n=n: sqlmine.substitutes(rows[rows.shop < n], **LONG, by="shop"))
                for n in (2, 30)
            }
        )
        == 1
    )
