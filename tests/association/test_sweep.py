"""A sweep against the runs that it stands for."""

from itertools import product

import pytest
from hypothesis import given, settings

import sqlmine
from tests.association.test_new_baskets import OPTIONS
from tests.association.test_selection import create, shops
from tests.support.baskets import LONG, frame


@settings(max_examples=5)
@given(shops, OPTIONS)
def test_a_sweep_counts_what_each_run_would(duck, sales, options):
    create(duck, sales)
    swept = {"min_support": [0.2, "1/3"], "min_confidence": [0.5, 0.8], "interest": ["cosine", "conviction"]}
    common = {"con": duck.con, **LONG, "max_length": 3, **options}
    found = sqlmine.sweep("sales", into="s", **swept, min_interest=0.6, **common).sweep
    for number, values in enumerate(product(*swept.values()), 1):
        setting, own = dict(zip(swept, values, strict=True)), found[found.setting_id == number]
        classic = sqlmine.association_rules("sales", into="r", **setting, **common).rules
        kept = sqlmine.association_rules(
            "sales", into="r", **setting, **common, min_lift=1, min_interest=0.6
        ).rules
        assert list(own[["classic_rules", "kept_rules", "both_ways"]].sum()) == [
            len(classic),
            len(kept),
            kept.both_ways.sum(),
        ]
    assert list(found.improvement.dropna()) == pytest.approx(
        list((1 - found.kept_rules / found.classic_rules).dropna())
    )


def test_a_sweep_removes_the_negative_association():
    students = frame(
        [["analogue", "circuits"]] * 14 + [["analogue"]] * 6 + [["circuits"]] * 66 + [["none"]] * 14
    )
    (row,) = sqlmine.sweep(students, **LONG, min_confidence=0.7).sweep.itertuples()
    assert (row.classic_rules, row.kept_rules, row.improvement) == (1, 0, 1)


def test_no_count_among_the_counts_means_the_default_support():
    lines = "SELECT n // 2 AS b, CASE WHEN n < 4 THEN n % 2 ELSE n END AS i FROM RANGE(1000) AS t(n)"
    swept = sqlmine.sweep(lines, basket="b", item="i", min_count=[None, 2]).sweep
    assert (list(swept.min_count), list(swept.classic_rules)) == ([1, 2], [0, 2])
