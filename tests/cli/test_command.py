import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import sqlmine
from sqlmine.cli import main
from tests.support.command import command

RULES = "rules orders.csv --basket order_id --item sku"


@pytest.fixture(autouse=True)
def orders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_text("order_id,sku\n1,tea\n1,jam\n2,tea\n2,jam\n3,tea\n4,egg\n5,\n")


def test_rules_are_printed_and_published():
    done = command(f"{RULES} --min-support 0.5 --min-confidence 0.9 --db shop.duckdb --into affinity")
    assert done.stdout.splitlines()[2].split() == ["{jam}", "=>", "{tea}", "2", "0.5", "1", "1.333", "0.4565"]
    assert "in 4 baskets" in done.stderr
    assert "Skipped 1 with no item" in done.stderr
    assert list(sqlmine.load("affinity", con="shop.duckdb").rules.rule) == ["{jam} => {tea}"]


def test_csv_and_json_hold_every_row_and_column():
    rows = list(csv.DictReader(command(f"{RULES} --format csv").stdout.splitlines()))
    assert [(json.loads(row["lhs"]), row["conviction"]) for row in rows] == [
        (["jam"], "inf"),
        (["tea"], "1.5"),
    ]
    rows = json.loads(command(f"{RULES} --format json").stdout, parse_constant=pytest.fail)
    assert [(row["lhs"], row["conviction"]) for row in rows] == [(["jam"], "Infinity"), (["tea"], 1.5)]


def test_another_table_and_the_sql():
    done = command(
        "itemsets orders.csv --basket order_id --item sku --min-count 2 --table levels --format csv --show-sql"
    )
    assert done.stdout.split() == ["size,joined,pruned,counted,frequent", "1,3,0,3,2", "2,1,0,1,1"]
    assert "-- gather_baskets:" in done.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{RULES} --min-support 5", "pass --min-count."),
        (f"{RULES} --into r", "--into needs --db"),
        ("rules orders.csv --basket order --item sku", "Did you mean 'order_id'?"),
        ("rules orders.csv", "--shape 'wide'"),
        ("rules order.csv", "no table, view or file"),
    ],
)
def test_a_mistake_gives_one_message_in_the_commands_words(line, message):
    failed = command(line, fails=True)
    assert message in failed.stderr
    assert failed.stdout == ""


def test_help_loads_no_database_library():
    code = "import sys, sqlmine.cli; print({'duckdb', 'pandas', 'sqlglot'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_shell_completes_commands_and_options():
    assert "_SQLMINE_COMPLETE=bash_complete" in command("completion bash").stdout
    asked = {"_SQLMINE_COMPLETE": "bash_complete", "COMP_WORDS": "sqlmine rules --min-s", "COMP_CWORD": "2"}
    assert CliRunner().invoke(main, prog_name="sqlmine", env=asked).stdout == "plain,--min-support\n"
    assert command("--version").stdout == f"sqlmine, version {sqlmine.__version__}\n"


def test_an_option_about_the_file_needs_one():
    failed = command("rule-set --rules 'a = 1 => x' --target y --encoding cp1252", fails=True)
    assert "--encoding is about SOURCE" in failed.stderr
