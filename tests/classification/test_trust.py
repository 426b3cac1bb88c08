"""What a model learns from, and what it says of itself, under the default settings."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests.support.public_data import public
from tests.support.tables import numbered, planted_frame, rules_of


def left_out(result):
    return [note.split("'")[1] for note in result.run.notes if note.startswith("Left out")]


@pytest.mark.parametrize("name", ["ripper", "approximations", "reducts"])
def test_a_row_number_with_gaps_is_left_out(db, name):
    training = f"SELECT n, n >= 100 AS y, sku FROM {numbered(db)} WHERE n % 3 <> 0"
    result = getattr(sqlmine, name)(training, con=db.con, into="r", target="y")
    assert left_out(result) == ["n"]
    assert all(
        "n" not in result.table(key).to_csv().replace("\n", ",").split(",") for key in result.run.tables
    )
    for remedy in ({"columns": "n"}, {"exclude": "n"}):
        assert left_out(getattr(sqlmine, name)(training, con=db.con, into="r", target="y", **remedy)) == []


def test_a_saved_pandas_index_is_left_out(tmp_path):
    rows = pd.DataFrame({"a": [1, 2] * 6, "y": [*"pppppp", *"qqqqqq"]}, index=[n * n for n in range(12)])
    rows.to_parquet(tmp_path / "t.parquet")
    rows.to_csv(tmp_path / "t.csv")
    sources = [
        tmp_path / "t.parquet",
        tmp_path / "t.csv",
        pd.read_csv(tmp_path / "t.csv"),
        rows.reset_index(),
    ]
    found = [left_out(sqlmine.one_r(source, target="y")) for source in sources]
    assert found == [["__index_level_0__"], ["column1"], ["Unnamed: 0"], ["index"]]


@pytest.mark.parametrize(("first", "rows"), [(101, 40), (23, 10), (1, 99)])
def test_a_short_table_is_no_evidence_of_a_serial(tmp_path, first, rows):
    table = pd.DataFrame({"x": range(first, first + rows), "y": [n >= rows // 2 for n in range(rows)]})
    table.to_csv(tmp_path / "t.csv", index=False, header=False)
    for source, target in [(table, "y"), (sqlmine.File(tmp_path / "t.csv", header=False), "column2")]:
        model = sqlmine.c45_rules(source, target=target)
        assert (model.run.notes, model.evaluate(source).accuracy) == ([], 1)


@pytest.mark.parametrize("options", [{}, {"weight": "w"}])
@pytest.mark.parametrize(("name", "own"), [("ripper", {}), ("cn2", {"ordered": False, "max_conditions": 1})])
def test_class_weights_choose_the_class_but_not_the_probability(db, name, own, options):
    cells = [("p", "rare", 12), ("p", "usual", 88), ("q", "rare", 1), ("q", "usual", 499)]
    rows = pd.DataFrame(cells, columns=["a", "y", "w"])
    rows = rows if options else rows.loc[rows.index.repeat(rows.w), ["a", "y"]]
    pruning = {"pruning": "none"} if name == "ripper" else {}
    model = getattr(sqlmine, name)(
        rows, con=db.con, into="m", target="y", class_weights="balanced", **own, **pruning, **options
    )
    scored = model.predict(pd.DataFrame({"a": ["p"]}), into="p").rows()[1]
    assert [row[1:3] for row in scored] == [("rare", 0.12)]
    assert db.sql(f"SELECT {model.to_sql(output='probability')} FROM p") == [(0.12,)]


def test_one_r_uses_a_noisy_number_in_many_rows(db):
    chance = np.random.default_rng(1)
    x = chance.random(200_000)
    rows = pd.DataFrame(
        {"x": x, "a": x.round(5) * 1e5 % 2 == 0, "y": (x > 0.3) ^ (chance.random(len(x)) < 0.2)}
    )
    low, high, _ = sqlmine.one_r(rows, con=db.con, into="m", target="y").rule_list.rules
    assert (low.label, high.label, low.conditions[0].value) == (0, 1, pytest.approx(0.3, abs=0.002))


def test_the_order_of_the_columns_does_not_matter():
    rows = planted_frame(400, noise=0.3).assign(twin=lambda rows: rows.n)
    backwards = rows[rows.columns[::-1]]
    assert rules_of(sqlmine.ripper(rows, target="y")) == rules_of(sqlmine.ripper(backwards, target="y"))
    one, other = (sqlmine.cross_validate(each, target="y", folds=2).confusion for each in (rows, backwards))
    assert one.equals(other)


def test_two_values_make_two_bins(every_db):
    source = every_db.create("t", {"x": "INT"}, [(0,)] * 4 + [(1,)] * 6)
    assert list(sqlmine.discretize(source, con=every_db.con, into="b", bins=2).bins["count"]) == [4, 6]


@given(st.lists(st.integers(1, 30), min_size=2, max_size=6), st.integers(2, 5))
def test_each_cut_goes_to_the_nearest_gap_between_values(sizes, bins):
    gaps, total = np.cumsum(sizes)[:-1].tolist(), sum(sizes)
    places = [-(-total * k // bins) for k in range(1, bins)]
    cuts = sorted({min(gaps, key=lambda gap: (abs(gap - place), -gap)) for place in places})
    found = sqlmine.discretize(pd.DataFrame({"x": np.repeat(range(len(sizes)), sizes)}), bins=bins)
    assert list(found.bins["count"]) == np.diff([0, *cuts, total]).tolist()


@pytest.mark.parametrize("name", ["approximations", "reducts", "rough_rules"])
def test_columns_that_together_identify_the_rows(name):
    chance = Random(1)
    rows = pd.DataFrame([[chance.randrange(3) for _ in range(9)] for _ in range(40)], columns=[*"abcdefghy"])
    (note,) = getattr(sqlmine, name)(rows, target="y").run.notes
    assert "the columns identify the rows" in note and "`columns`" in note
    assert getattr(sqlmine, name)(rows, target="y", columns=["a", "b"]).run.notes == []


def test_the_students_are_all_different():
    (note,) = sqlmine.approximations(public("as-saved/student-mat.csv"), target="G3").run.notes
    assert "395 make 395 blocks" in note


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (sqlmine.cross_validate, {"learner": "rough_rules", "weight": "n"}, "takes no `weight`"),
        (sqlmine.cross_validate, {"options": {"into": "x"}}, "no option 'into'"),
        (sqlmine.cross_validate, {"options": {"columns": "n"}}, "no option 'columns'"),
        (sqlmine.ripper, {"class_weights": dict.fromkeys("abc", 0)}, "weighs nothing"),
        (sqlmine.ripper, {"target": "n", "weight": "n"}, "both the `target` and the `weight`"),
    ],
)
def test_weights_that_cannot_work(function, options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        function(planted_frame(60), **{"target": "y"} | options)


@pytest.mark.parametrize("name", ["ripper", "cn2", "one_r", "c45_rules"])
@pytest.mark.parametrize("weightless", ["a", "ab", "c"])
def test_a_class_that_weighs_nothing_is_never_predicted(name, weightless):
    rows = planted_frame(100)
    model = getattr(sqlmine, name)(rows, target="y", class_weights=dict.fromkeys(weightless, 0))
    assert not set(weightless) & set(model.predict(rows).df().prediction)


def test_a_weight_or_an_amount_may_be_excluded_too():
    rows = planted_frame(100).assign(w=2)
    assert rules_of(sqlmine.one_r(rows, target="y", weight="w", exclude="w")) == rules_of(
        sqlmine.one_r(rows, target="y", weight="w")
    )
    found = sqlmine.frequent_itemsets(rows[["y", "w"]], shape="wide", sums="w", exclude="w").itemsets
    assert found.w_of_baskets.sum() == 200


def test_a_repeated_row_does_not_hide_a_row_number(tmp_path):
    rows = pd.DataFrame({"n": range(300), "a": [1, 2] * 150, "y": [n > 150 for n in range(300)]})
    pd.concat([rows, rows.head(3)]).to_csv(tmp_path / "t.csv")
    assert left_out(sqlmine.one_r(tmp_path / "t.csv", target="y")) == ["column1", "n"]


def test_chance_numbers_are_no_serial():
    rows = pd.DataFrame({"x": np.random.default_rng(1).integers(0, 700, 300)}).assign(
        y=lambda rows: rows.x > 350
    )
    assert left_out(sqlmine.one_r(rows, target="y")) == []
