"""On a large table the defaults keep what is real, however rare, and drop what is luck. The rows are made up."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, power_divergence

import sqlmine
from sqlmine.classification.chance import least_share, likelihood_ratio
from sqlmine.sources.tables.examples import UNIT
from tests.support.tables import noisy


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_large_noisy_table_gives_a_short_list(name):
    model = getattr(sqlmine, name)(noisy(40_000, 0.15), target="bad")
    assert len(model.rules) <= 8
    assert model.evaluate(noisy(5_000, 0, seed=2)).accuracy > 0.995


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_large_table_of_noise_gives_no_rule(name):
    rows = noisy(40_000, 0.5).assign(zip=lambda rows: (rows.pop("y") * 300).astype(int))
    model = getattr(sqlmine, name)(rows, target="bad", columns=["x", "zip"], categorical="zip")
    assert len(model.rules) == 1


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_large_parity_is_still_learnt(name):
    rows = noisy(40_000, 0).assign(a=lambda rows: rows.x > 0.5, b=lambda rows: rows.y > 0.5)
    rows = rows[["a", "b"]].assign(bad=rows.a ^ rows.b)
    assert getattr(sqlmine, name)(rows, target="bad").evaluate(rows).accuracy == 1


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_a_threshold_is_exact_among_many_values(name):
    rows = noisy(20_000, 0).assign(bad=lambda rows: rows.x > 0.7)
    model = getattr(sqlmine, name)(rows, target="bad", **{"pruning": "none"} if name == "ripper" else {})
    assert list(model.rules["size"]) == [1, 0] and model.evaluate(rows).accuracy == 1


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_one_stray_row_of_great_weight_hides_nothing(name):
    rows = pd.DataFrame({"zip": np.arange(40_000) % 200})
    rows["y"] = np.where(rows.index == 1, "typo", np.where(rows.zip % 7 == 0, "yes", "no"))
    model = getattr(sqlmine, name)(rows, target="y", categorical="zip", class_weights="balanced")
    assert model.evaluate(rows).accuracy > 0.99
    assert len(model.rules) < 6 or name == "c45_rules"


@pytest.mark.parametrize("options", [{}, {"class_weights": "balanced"}])
@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_rare_class_with_a_clear_sign_is_found(name, options):
    rows = noisy(40_000, 0).assign(bad=lambda rows: rows.index < 25, flag=lambda rows: rows.bad)
    assert getattr(sqlmine, name)(rows, target="bad", **options).evaluate(rows).accuracy == 1


def test_class_weights_do_not_make_a_table_large():
    rows = noisy(100, 0)
    assert sqlmine.cn2(rows, target="bad", class_weights={True: 500, False: 500}).evaluate(rows).accuracy == 1


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_small_pure_segment_is_found_through_noise(name):
    def fraud(rows):
        return (rows.x < 0.08) & (rows.a == "p") & (rows.b == "q")

    rows = noisy(40_000, 0).assign(bad=lambda rows: fraud(rows) | (rows.pop("z") < 0.002))
    assert getattr(sqlmine, name)(rows, target="bad").evaluate(rows[fraud(rows)]).accuracy > 0.95


def with_zips(rows, zips, noise=0):
    made = noisy(rows, noise)
    return made.assign(zip=(made.pop("y") * zips).astype(int))


def learnt(name, rows, columns, **options):
    return getattr(sqlmine, name)(rows, target="bad", columns=columns, categorical="zip", **options)


@pytest.mark.parametrize("share", [0.005, 0.05])
@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_balancing_makes_no_rule_of_noise(name, share):
    rows = with_zips(40_000, 500).assign(bad=lambda rows: rows.z < share)
    assert len(learnt(name, rows, ["x", "a", "b", "zip"], class_weights="balanced").rules) == 1


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_balancing_finds_a_rare_class_and_the_common_ones(name):
    rows = with_zips(40_000, 500, noise=0.15)
    is_rare = (rows.zip == 7) & (rows.b == "p")
    rows["bad"] = rows.bad.astype(str).mask(is_rare, "rare")
    model = learnt(name, rows, ["x", "a", "b", "zip"], class_weights="balanced")
    assert model.evaluate(rows[is_rare]).accuracy == 1 and model.evaluate(rows).accuracy > 0.83


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_broad_rule_does_not_swallow_a_rare_class(name):
    rows = with_zips(30_000, 500)
    is_rare = rows.zip.isin([3, 77, 200])
    rows["bad"] = ((rows.x > 0.6) ^ (rows.z < 0.15)).astype(str).mask(is_rare, "rare")
    assert learnt(name, rows, ["x", "zip"]).evaluate(rows[is_rare]).accuracy == 1


@pytest.mark.parametrize(
    ("name", "options"), [("ripper", {}), ("cn2", {}), ("c45_rules", {}), ("c45_rules", {"min_coverage": 2})]
)
def test_a_few_telling_labels_among_many_are_found(name, options):
    rows = pd.DataFrame({"zip": np.arange(30_000) % 2_000}).assign(bad=lambda rows: rows.zip < 3)
    assert learnt(name, rows, ["zip"], **options).evaluate(rows).accuracy == 1


@pytest.mark.parametrize("least", [2, 100])
def test_c45_pools_labels_whatever_the_least_branch(least):
    rows = with_zips(40_000, 4_000).assign(bad=lambda rows: (rows.zip < 40) ^ (rows.z < 0.05))
    model = learnt("c45_rules", rows, ["x", "zip"], min_coverage=least)
    assert len(model.rules) <= 4 and model.evaluate(rows.assign(bad=rows.zip < 40)).accuracy > 0.999


@pytest.mark.parametrize("size", [10_500, 15_000])
def test_c45_pools_labels_as_soon_as_a_table_is_not_small(size):
    rows = with_zips(size, 2_000)
    assert len(learnt("c45_rules", rows.assign(bad=rows.z < 0.5), ["zip"]).rules) == 1
    assert len(learnt("c45_rules", rows.assign(bad=(rows.zip % 2 == 0) ^ (rows.z < 0.1)), ["zip"]).rules) <= 4


def test_the_likelihood_ratio_is_the_g_test_of_the_real_rows():
    rows, prior, factors = np.array([7, 93]), np.array([20, 980]), np.array([25, 0.5])
    weighted = (rows * factors * UNIT)[:, None]
    (found,) = likelihood_ratio(weighted, 1 / (factors * UNIT), prior * factors * UNIT)
    assert found == pytest.approx(power_divergence(rows, prior / 10, lambda_="log-likelihood").statistic)


@pytest.mark.parametrize(("zips", "cut"), [(2_000, 0), (1_000, 0.75), (120, 0.2)])
def test_c45_pools_labels_that_behave_alike(zips, cut):
    rows = with_zips(40_000, zips).assign(bad=lambda rows: (rows.zip % 5 == 0) & (rows.x >= cut))
    model = learnt("c45_rules", rows, ["x", "zip"])
    assert len(model.rules) <= 4 and model.evaluate(rows).accuracy == 1


def test_c45_shares_a_missing_label_among_the_pools():
    rows = with_zips(40_000, 1_000).assign(bad=lambda rows: rows.zip % 4 == 0)
    known = rows.bad[rows.z > 0.1]
    tree = learnt("c45_rules", rows.assign(zip=rows.zip.where(rows.z > 0.1)), ["zip"]).tree()
    weights = sorted(float(each) for each in re.findall(r"\(([\d.]+), [\d.]+ wrong", tree))
    assert weights == pytest.approx([40_000 * known.mean(), 40_000 * (1 - known.mean())], abs=0.1)


@given(st.integers(1, 300), st.integers(1, 100_000), st.integers(1, 60))
def test_the_least_share_is_low_enough_to_make_the_hits_rare(hits, others, bits):
    rows = hits + others
    (low,) = least_share(np.array([hits / rows]), np.array([rows]), bits)
    assert 0 < low < hits / rows and binom.logsf(hits - 1, rows, low) <= -bits * np.log(2) + 1


def test_weights_that_add_up_to_one_are_pointed_out():
    rows = noisy(500, 0).assign(share=1 / 500)
    (note,) = sqlmine.ripper(rows, target="bad", weight="share").run.notes
    assert "500 rows count as 1" in note
