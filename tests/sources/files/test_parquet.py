"""Parquet as Spark and pandas write it."""

import shutil
from datetime import date

import pandas as pd
import pytest

import sqlmine
from tests.support.baskets import AB, LONG, frame, itemsets_of
from tests.support.files import read


@pytest.mark.slow
def test_a_folder_from_spark(spark, tmp_path):
    lines = spark.con.createDataFrame([(1, "a"), (1, "b"), (2, "a")], "basket INT, item STRING")
    lines.repartition(2).write.parquet(str(tmp_path / "x.parquet"))
    lines.write.partitionBy("item").parquet(str(tmp_path / "by item"))
    for name in ("x.parquet", "x.parquet/", "x.parquet/*", "*.parquet", "by item", "by item/*/*"):
        assert itemsets_of(sqlmine.frequent_itemsets(f"{tmp_path}/{name}", **LONG)) == AB


def test_marks_and_unfinished_parts_are_passed_over(tmp_path):
    (tmp_path / "_temporary").mkdir()
    for name in ("part-0.snappy.parquet", "_temporary/part-1.parquet", ".part-0.parquet"):
        frame(["ab", "a"]).to_parquet(tmp_path / name)
    (tmp_path / "_SUCCESS").touch()
    assert [len(read(source)[1]) for source in (tmp_path, f"{tmp_path}/*", f"{tmp_path}/**")] == [3, 3, 3]


@pytest.mark.parametrize("extra", [0, pd.Timedelta(days=1)], ids=["by DuckDB", "by Arrow"])
def test_partitions_are_columns_and_outer_folders_are_not(tmp_path, extra):
    rows = pd.DataFrame(
        {"k": [5, 6, 7], "zip": ["007", None, "a/b c"], "n": [1, 2, 3], "day": date(2024, 1, 31)}
    )
    (folder := tmp_path / "k=1" / "outer=2").mkdir(parents=True)
    rows.assign(extra=extra).to_parquet(folder / "t", partition_cols=["zip", "n", "day"])
    names, found, _ = read(folder / "t")
    assert names == ["k", "extra", "zip", "n", "day"]
    assert sorted(found) == [
        (k, extra, *others) for k, *others in rows.astype(object).where(rows.notna(), None).values
    ]
    rows[["k"]].to_parquet(folder / "t.parquet.gzip", compression="gzip")
    assert read(folder / "t.parquet.gzip")[:2] == (["k"], [(5,), (6,), (7,)])


def test_the_types_that_pandas_notes(tmp_path):
    rows = pd.DataFrame(
        {
            "age": pd.interval_range(0, 60, 2),
            "month": pd.period_range("2024-01", periods=2, freq="M"),
            "wait": pd.to_timedelta(["41D", "1h"]),
        }
    )
    rows.to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet") == read(rows)
    found = itemsets_of(sqlmine.frequent_itemsets(tmp_path / "t.parquet", exclude="wait"))
    assert found["age=(0, 30]", "month=2024-01"] == 1


def test_parts_of_different_types(tmp_path):
    day = pd.Timedelta(days=1)
    pd.DataFrame({"x": [1], "label": None, "wait": None}).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame({"x": [1.5], "label": "p", "wait": day, "more": 7}).to_parquet(tmp_path / "b.parquet")
    assert read(tmp_path)[1] == [(1, None, None, None), (1.5, "p", day, 7)]


def test_an_outer_partition_can_be_named_and_a_link_is_followed(tmp_path):
    frame(["ab", "a"]).assign(shop=2).to_parquet(tmp_path / "t", partition_cols=["shop"])
    found = sqlmine.frequent_itemsets(f"{tmp_path}/t/shop=2/*.parquet", by="shop", **LONG, min_count=1)
    assert (itemsets_of(found), set(found.itemsets.shop)) == (AB, {2})
    shutil.copytree(tmp_path / "t" / "shop=2", tmp_path / "elsewhere")
    (tmp_path / "t" / "shop=3").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "t" / "loop").symlink_to(tmp_path / "t")
    (tmp_path / "t" / "up_to_date").symlink_to(tmp_path / "t" / "shop=2")
    names, rows, _ = read(tmp_path / "t")
    assert sorted(row[names.index("shop")] for row in rows) == [2, 2, 2, 3, 3, 3]
    (tmp_path / "t" / "broken.parquet").symlink_to(tmp_path / "gone.parquet")
    with pytest.raises(sqlmine.SqlmineError, match=r"broken\.parquet"):
        read(tmp_path / "t")


def test_an_index_is_no_item_and_names_keep_their_case(tmp_path):
    flags = pd.DataFrame({"Milk": [1, 1], "milk": [1, 0]}, index=pd.Index([536, 540], name="invoice"))
    flags.to_parquet(tmp_path / "t.parquet")
    for options in ({}, {"basket": "invoice"}):
        found = sqlmine.frequent_itemsets(tmp_path / "t.parquet", shape="one-hot", **options)
        assert itemsets_of(found) == {("Milk",): 2, ("milk",): 1, ("Milk", "milk"): 1}


def test_folders_that_are_no_plain_parquet(tmp_path):
    with pytest.raises(sqlmine.SqlmineError, match="pass a glob"):
        read(tmp_path)
    (tmp_path / "_delta_log").mkdir()
    frame(["a"]).to_parquet(tmp_path / "part-0.parquet")
    for source in (tmp_path, f"{tmp_path}/**/*.parquet"):
        with pytest.raises(sqlmine.SqlmineError, match="may hold deleted rows"):
            read(source)
