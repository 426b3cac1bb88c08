"""A threshold means what the user meant, and is compared exactly."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

import sqlmine
from sqlmine.arguments import exact
from sqlmine.engines.ratios import bounded
from tests.support.baskets import LONG, frame, itemsets_of, lines, rules_of
from tests.support.command import command

A_HAIR = Fraction(1, 10**40)
RULE = (("a",), ("b",))
# a => b has count 4, lhs_count 9 and rhs_count 16, in 43 baskets.
BASKETS = ["ab"] * 4 + ["a"] * 5 + ["b"] * 12 + ["c"] * 22
VALUES = {
    "support": Fraction(4, 43),
    "confidence": Fraction(4, 9),
    "lift": Fraction(172, 144),
    "leverage": Fraction(28, 43 * 43),
    "conviction": Fraction(9 * 27, 43 * 5),
    "jaccard": Fraction(4, 21),
    "cosine": Fraction(4, 12),
    "kulczynski": (Fraction(4, 9) + Fraction(4, 16)) / 2,
    "certainty": Fraction(28, 9 * 27),
    "zhang": Fraction(28, 4 * 34),
}


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (0.28, "7/25"),
        (2 / 11, "2/11"),
        (0.1 + 0.2, "3/10"),
        (10 / 30_000_000, "1/3000000"),
        (1 - 0.9, "1/10"),
        (np.float32(2 / 11), "2/11"),
        (np.float32(0.07), "7/100"),
    ],
)
def test_a_float_is_the_simplest_fraction_near_it(given, meant):
    assert exact("x", given) == Fraction(meant) == -exact("x", -given, least=-1)


@settings(max_examples=300)
@given(st.fractions(0, 50, max_denominator=100_000))
def test_any_modest_fraction_survives_being_a_float(fraction):
    assert exact("x", float(fraction)) == fraction


def test_text_and_decimals_are_read_as_written():
    for number in ("0.18181818181818182", Decimal(2) / 11):
        assert exact("x", number) == Fraction(number) != Fraction(2, 11)
    with pytest.raises(sqlmine.SqlmineError, match="must be a number"):
        exact("x", "1e-999999999")


@settings(max_examples=300)
@given(st.fractions(-1, 50, max_denominator=2**63 - 1))
def test_a_long_threshold_is_rounded_up_to_the_next_ratio_of_counts(ratio):
    assert bounded(ratio - A_HAIR) == bounded(ratio) == ratio < bounded(ratio + A_HAIR)
    assert bounded(ratio + A_HAIR).denominator < 2**63


def test_support_and_confidence_on_the_threshold(db):
    def mine(baskets, **thresholds):
        source = db.create("lines", {"basket": "INT", "item": "TEXT"}, lines(baskets))
        return rules_of(sqlmine.association_rules(source, con=db.con, into="r", **LONG, **thresholds))

    rare, confident = ["ab"] * 2 + ["c"] * 9, ["ab"] * 5 + ["a"]
    assert RULE in mine(rare, min_support=2 / 11) and RULE in mine(rare, min_support=10 / 30_000_000)
    assert RULE not in mine(rare, min_support=Fraction(2, 11) + A_HAIR)
    assert RULE in mine(confident, min_confidence=5 / 6)
    assert RULE not in mine(confident, min_confidence="0.8333333333333334")


@pytest.mark.parametrize("measure", VALUES)
def test_every_measure_on_its_threshold(measure):
    def passes(least):
        options = {"min_confidence": 0, "interest": measure, "min_interest": least}
        return RULE in rules_of(sqlmine.association_rules(frame(BASKETS), **LONG, **options))

    value = VALUES[measure]
    assert [passes(least) for least in (value - A_HAIR, float(value), value + A_HAIR)] == [True, True, False]


def test_a_sweep_compares_in_the_same_way(every_db):
    swept = {
        f"min_{keyword}": [float(VALUES[measure]), VALUES[measure] + A_HAIR]
        for keyword, measure in [("support",) * 2, ("confidence",) * 2, ("lift",) * 2, ("interest", "cosine")]
    }
    found = sqlmine.sweep(
        frame(BASKETS), con=every_db.con, into="s", **LONG, **swept, interest="cosine"
    ).sweep
    assert (list(found.classic_rules), list(found.kept_rules)) == ([1] * 4 + [0] * 12, [1] + [0] * 15)


def test_a_share_and_a_count_must_both_hold():
    rows = pd.concat([frame(["ab"]).assign(shop=1), frame(["a"] * 7 + ["ab"] * 3).assign(shop=2)])
    options = {**LONG, "by": "shop", "min_support": 0.5, "min_count": 2}
    assert itemsets_of(sqlmine.frequent_itemsets(rows, **options)) == {("a",): 10}
    swept = sqlmine.sweep(rows, **options | {"min_support": [0.3, 0.5], "min_count": [1, 2]}).sweep
    assert list(swept.groupby("setting_id").classic_rules.sum()) == [3, 1, 2, 0]


def test_equal_cosines_tie():
    rows = frame(["ab", "b", *["cd"] * 3, *["d"] * 3])  # 1 / sqrt(2), and 3 / sqrt(18)
    assert len(sqlmine.association_rules(rows, **LONG, top=1, rank_by="cosine").rules) == 4


@pytest.mark.parametrize("chosen", [{"only": "closed"}, {"only": "maximal"}, {"min_length": 3}, {}])
def test_the_false_discovery_rate_whatever_filters_the_rules(db, chosen):
    source = db.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["abc"] * 5 + ["e"] * 5 + ["ae"]))
    options = {"con": db.con, "into": "r", **LONG, "min_confidence": 0, "p_values": True, "correction": "fdr"}
    rules = sqlmine.association_rules(source, **options, **chosen).rules
    assert list(rules.p_adjusted) == pytest.approx(list(false_discovery_control(rules.p_value)))
    pruned = sqlmine.association_rules(source, **options, **chosen, prune=True).rules
    assert list(pruned.p_adjusted) == pytest.approx(list(rules.set_index("rule").p_adjusted[pruned.rule]))


def test_no_repeated_option_is_dropped(tmp_path):
    frame(BASKETS).to_csv(path := tmp_path / "t.csv", index=False)
    line = f"{path} --basket basket --item item --min-support 0.005 --min-support 0.01"
    assert "3 settings" in command(f"sweep {line},0.02").stderr
    assert "3 bins" in command(f"discretize {path} --columns basket --bins 5 --bins 9").stderr
    for mistake in (
        f"rules {line}",
        f"ripper {path} --target item --header --no-header",
        "show r --db a --db b",
    ):
        assert "takes one value, but was given 2" in command(mistake, fails=True).stderr
    twice = f"ripper {path} --target item --class-weights a=1 --class-weights a=2"
    assert "given twice" in command(twice, fails=True).stderr
