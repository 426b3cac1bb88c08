"""Columns that name the rows, and so explain nothing."""

import numpy as np
import pandas as pd
import pytest

import sqlmine
from tests.support.tables import left_out, numbered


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


def test_a_repeated_row_does_not_hide_a_row_number(tmp_path):
    rows = pd.DataFrame({"n": range(300), "a": [1, 2] * 150, "y": [n > 150 for n in range(300)]})
    pd.concat([rows, rows.head(3)]).to_csv(tmp_path / "t.csv")
    assert left_out(sqlmine.one_r(tmp_path / "t.csv", target="y")) == ["column1", "n"]


def test_chance_numbers_are_no_serial():
    rows = pd.DataFrame({"x": np.random.default_rng(1).integers(0, 700, 300)}).assign(
        y=lambda rows: rows.x > 350
    )
    assert left_out(sqlmine.one_r(rows, target="y")) == []
