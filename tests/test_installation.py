"""What people receive: a wheel built from the source distribution, used outside the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.public_data import ROOT, journey


@pytest.mark.slow
def test_the_wheel_mines_the_supermarket(tmp_path):
    journey("products")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = (ROOT / "examples" / "supermarket.py").read_text(encoding="utf-8")
    script += "\nprint(sqlmine.engines.queries.SQL_FOLDER)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert "{FROSTING} => {LAYER CAKE MIX}" in printed
    assert str(tmp_path / "site" / "sqlmine" / "sql") in printed


def test_a_result_can_be_inspected_without_any_extra():
    """As tab completion does. A module that is None in `sys.modules` cannot be imported."""
    script = """
import inspect, sys
sys.modules.update(dict.fromkeys(["jinja2", "plotly", "psycopg", "pyspark", "sklearn"]))
import pandas, sqlmine
model = sqlmine.one_r(pandas.DataFrame({"x": [1, 2], "y": ["a", "b"]}), target="y")
print([name for name, method in inspect.getmembers(type(model), inspect.isfunction) if inspect.signature(method)])
"""
    assert "'charts'" in subprocess.check_output([sys.executable, "-c", script], text=True)
