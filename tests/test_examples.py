"""Every example runs as it stands."""

import os
import runpy
import shutil
import subprocess
import sys

import duckdb
import pytest

import sqlmine
from tests.conftest import require
from tests.support.public_data import ROOT, public

EXAMPLES = ROOT / "examples"
PRINTS = [
    ("car_value", None, "Does their order matter? Yes"),
    ("course_grades", None, "Top five by conviction"),
    ("course_grades", "student-mat.csv", "{G2=D} => {G3=D}"),
    ("iris", None, "petal_width < 0.8 THEN species = 'setosa'"),
    ("likert_survey", None, "{q6=agree} => {q7=agree}"),
    ("retail_study", None, "EGGS: EGGS - X-LARGE"),
    ("six_patients", None, "{smoking, symptom}"),
    ("supermarket", None, "{FROSTING} => {LAYER CAKE MIX}"),
    ("textbook_apriori", None, "pruned"),
    ("tree_to_rules", None, "IF Q = 1 THEN y = '+'"),
    ("wine_quality", "winequality-red.csv", "alcohol >="),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "file", "expected"), PRINTS)
def test_an_example(monkeypatch, capsys, name, file, expected):
    monkeypatch.setattr(sys, "argv", [name, *([str(public(f"as-saved/{file}"))] if file else [])])
    runpy.run_path(EXAMPLES / f"{name}.py")
    assert expected in capsys.readouterr().out


def test_no_example_is_left_out():
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {name for name, *_ in PRINTS} | {"make_shop"}


@pytest.mark.slow
def test_the_dbt_project(tmp_path):
    dbt = os.environ.get("SQLMINE_DBT")
    require(dbt, "dbt, named by SQLMINE_DBT")
    project = shutil.copytree(EXAMPLES / "dbt", tmp_path / "dbt")
    subprocess.run([dbt, "build", "--no-version-check"], cwd=project, check=True)
    with duckdb.connect(project / "shop.duckdb") as con:
        assert con.sql("SELECT rule FROM strong_rules").fetchall() == [("{jam} => {tea}",)]
        exported = sqlmine.ripper("customers", con=con, target="churned").to_sql()
    assert " ".join(exported.split()) in (project / "macros" / "will_churn.sql").read_text()
