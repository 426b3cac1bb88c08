"""Textbook cases, and the published counts of public data sets."""

import pytest

import sqlmine
from tests.support.baskets import LONG, frame, itemsets_of, rules_of
from tests.support.public_data import journey, public

NINE = ["ABE", "ABD", "BC", "BD", "AC", "BC", "AC", "ABCE", "ABC"]


def spelt(text):
    return {tuple(part.split()[0]): int(part.split()[1]) for part in text.split(", ")}


def fates(result, fate, size=None):
    rows = result.rows("trace")[1]
    return {
        "".join(items): count for length, items, count, met in rows if met == fate and size in (None, length)
    }


def test_four_baskets():
    result = sqlmine.frequent_itemsets(frame(["ACD", "BCE", "ABCE", "BE"]), **LONG, min_count=2, trace=True)
    assert itemsets_of(result) == spelt("A 2, B 3, C 3, E 3, AC 2, BC 2, BE 3, CE 2, BCE 2")
    assert fates(result, "infrequent") == {"D": 1, "AB": 1, "AE": 1}
    assert result.rows("levels")[1] == [(1, 5, 0, 5, 4), (2, 6, 0, 6, 4), (3, 1, 0, 1, 1)]


def test_a_candidate_survives_pruning_and_fails_the_count():
    result = sqlmine.frequent_itemsets(
        frame(["ABC", "AB", "AC", "BC", "ABCD"]), **LONG, min_count=3, trace=True
    )
    assert itemsets_of(result) == spelt("A 4, B 4, C 4, AB 3, AC 3, BC 3")
    assert fates(result, "infrequent") == {"D": 1, "ABC": 2}


def test_nine_baskets_trace():
    result = sqlmine.frequent_itemsets(frame(NINE), **LONG, min_count=2, trace=True)
    assert itemsets_of(result) == spelt(
        "A 6, B 7, C 6, D 2, E 2, AB 4, AC 4, AE 2, BC 4, BD 2, BE 2, ABC 2, ABE 2"
    )
    assert fates(result, "infrequent") == {"AD": 1, "CD": 0, "CE": 1, "DE": 0}
    assert fates(result, "pruned") == dict.fromkeys(["ACE", "BCD", "BCE", "BDE", "ABCE"])
    assert result.rows("levels")[1] == [(1, 5, 0, 5, 5), (2, 10, 0, 10, 6), (3, 6, 4, 2, 2), (4, 1, 1, 0, 0)]


def test_nine_baskets_rules():
    everything = sqlmine.association_rules(frame(NINE), **LONG, min_count=2, min_confidence=0).rules
    longest = {
        f"{''.join(r.lhs)}>{''.join(r.rhs)}": r.confidence for r in everything.itertuples() if r.size == 3
    }
    assert longest == {
        **{"A>BC": 1 / 3, "B>AC": 2 / 7, "C>AB": 1 / 3, "AB>C": 1 / 2, "AC>B": 1 / 2, "BC>A": 1 / 2},
        **{"A>BE": 1 / 3, "B>AE": 2 / 7, "E>AB": 1, "AB>E": 1 / 2, "AE>B": 1, "BE>A": 1},
    }
    strong = sqlmine.association_rules(frame(NINE), **LONG, min_count=2, min_confidence=0.5).rules
    assert (len(everything), len(strong), sum(strong["size"] == 3)) == (24, 16, 7)


def test_beer_and_diapers():
    text = (
        "beer nuts diapers,beer coffee diapers,beer diapers eggs,nuts eggs milk,nuts coffee diapers eggs milk"
    )
    baskets = frame([basket.split() for basket in text.split(",")])
    result = sqlmine.association_rules(baskets, **LONG, min_count=2, min_confidence=0.6, trace=True)
    pairs = ["coffee diapers", "diapers eggs", "diapers nuts", "eggs milk", "eggs nuts", "milk nuts"]
    counts = {"beer": 3, "nuts": 3, "diapers": 4, "eggs": 3, "coffee": 2, "milk": 2, "beer diapers": 3}
    expected = counts | dict.fromkeys([*pairs, "eggs milk nuts"], 2)
    assert {" ".join(items): count for items, count in itemsets_of(result).items()} == expected
    assert fates(result, "infrequent", size=3) == {"diaperseggsnuts": 1}
    assert sorted(result.rules.query("size == 3").confidence) == [2 / 3, 2 / 3, 1, 1, 1, 1]
    assert len(result.rules) == 17
    assert len(sqlmine.association_rules(baskets, **LONG, min_count=2, min_confidence=0).rules) == 20


@pytest.mark.parametrize(("others", "support"), [(93, 0.07), (18, 0.28)])
def test_support_is_inclusive_and_exact(others, support):
    def frequent(threshold):
        return itemsets_of(
            sqlmine.frequent_itemsets(frame(["AB"] * 7 + ["C"] * others), **LONG, min_support=threshold)
        )

    assert ("A", "B") in frequent(support)
    assert ("A", "B") not in frequent(support * (1 + 1e-12))


def test_confidence_is_inclusive_and_exact():
    def strong(threshold):
        return rules_of(
            sqlmine.association_rules(frame(["AB"] * 4 + ["A", "C"]), **LONG, min_confidence=threshold)
        )

    assert (("A",), ("B",)) in strong(0.8)
    assert (("A",), ("B",)) not in strong(0.8 * (1 + 1e-12))


def test_confidence_alone_misleads():
    students = frame(["AH"] * 14 + ["A"] * 6 + ["H"] * 66 + ["N"] * 14)
    (rule,) = sqlmine.association_rules(students, **LONG, min_confidence=0.7).rules.itertuples()
    assert (rule.rule, rule.support, rule.confidence) == ("{A} => {H}", 0.14, 0.7)
    assert (rule.lift, rule.conviction) == (0.875, 2 / 3)


@pytest.mark.parametrize(
    ("name", "support", "expected"),
    [
        ("groceries", 0.001, 13_492),
        ("retail", 0.001, 7_589),
        ("T10I4D100K", 0.001, 27_532),
        ("chess", 0.6, 254_944),
        ("mushroom", 0.1, 574_431),
        ("connect", 0.8, 533_975),
    ],
)
def test_published_counts(duck, name, support, expected):
    path = public(f"baskets/{name}.parquet")
    sqlmine.frequent_itemsets(path, con=duck.con, into="r", basket="tid", item="item", min_support=support)
    assert duck.count("r_itemsets") == expected


def test_an_export_with_repeated_lines():
    path = public("baskets/online-retail-lines.parquet")
    assert (
        len(sqlmine.frequent_itemsets(path, basket="InvoiceNo", item="StockCode", min_support=0.005).itemsets)
        == 7_538
    )


def test_complete_journey():
    result = sqlmine.frequent_itemsets(
        journey("transactions"), basket="basket_id", item="product_id", min_support=0.0002
    )
    assert len(result.itemsets) == 24_754


@pytest.mark.parametrize(("support", "confidence", "expected"), [(0.006, 0.25, 463), (0.01, 0.5, 15)])
def test_published_rule_counts(support, confidence, expected):
    path = public("as-saved/groceries.csv")
    result = sqlmine.association_rules(
        path, shape="ragged", min_support=support, min_confidence=confidence, max_rhs=1
    )
    assert len(result.rules) == expected
