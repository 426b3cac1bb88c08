"""Users' text stays text, their SQL can only read, and their secrets stay secret."""

import csv
import io
import logging

import pandas as pd
import pytest
from click.testing import CliRunner

import sqlmine
from sqlmine.cli import main
from tests.support.baskets import LONG, frame, itemsets_of, lines
from tests.support.command import command

HOSTILE = [
    "\x1b[31mred",
    "[bold]x[/bold]",
    "=cmd|' /C calc'!A0",
    "@SUM(1)",
    "'); DROP TABLE lines; --",
    "a\u202eb",
]


@pytest.fixture
def shop(db):
    db.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["ab", "ab"]))
    yield db
    assert db.count("lines") == 4


@pytest.mark.parametrize(
    "source",
    [
        "SELECT * FROM lines; DROP TABLE lines",
        "DELETE FROM lines RETURNING *",
        "WITH gone AS (DELETE FROM lines RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copied FROM lines",
        "SELECT * FROM lines) AS t; DELETE FROM lines; SELECT * FROM (SELECT 1",
        "/* SELECT */ UPDATE lines SET item = 'x'",
    ],
)
def test_a_source_must_be_one_query(shop, source):
    with pytest.raises(sqlmine.SqlmineError, match="exactly one SELECT"):
        sqlmine.frequent_itemsets(source, con=shop.con, into="r", **LONG)
    assert shop.tables() == ["lines"]


@pytest.mark.parametrize(
    "having", ["TRUE; DELETE FROM lines", "TRUE) AS t; DELETE FROM lines --", "DELETE FROM lines", ""]
)
def test_having_must_be_one_expression(shop, having):
    with pytest.raises(sqlmine.SqlmineError, match="exactly one SQL expression"):
        sqlmine.association_rules("lines", con=shop.con, into="r", **LONG, having=having)


def test_hostile_names_and_values_stay_text_in_sql(shop):
    name = HOSTILE[4]
    rows = frame([HOSTILE] * 2).assign(**{name: name})
    result = sqlmine.frequent_itemsets(
        rows, con=shop.con, into=f'"{name}"', **LONG, by=name, require=name, max_length=1, min_count=1
    )
    assert itemsets_of(result) == {(name,): 2}
    model = sqlmine.one_r(
        pd.DataFrame({name: HOSTILE * 2, "y": HOSTILE * 2}), con=shop.con, into="m", target="y"
    )
    assert len(model.rules) == 7


@pytest.mark.parametrize(
    "line", ["itemsets {} --basket basket --item item", "one-r {} --target item", "reducts {} --target oops"]
)
def test_a_terminal_obeys_nothing(tmp_path, line):
    frame([[each] for each in HOSTILE]).assign(**{HOSTILE[0]: HOSTILE}).to_csv(
        tmp_path / "t.csv", index=False
    )
    printed = CliRunner().invoke(main, f"{line} --header".format(tmp_path / "t.csv"), color=True).output
    assert "\\x1b[31mred" in printed and not {"\x1b", "\u202e"} & set(printed)
    assert "oops" in line or "[bold]x[/bold]" in printed


def test_a_spreadsheet_finds_no_formula(tmp_path):
    pd.DataFrame({"=a": HOSTILE, "y": HOSTILE, "n": -1}).to_csv(tmp_path / "t.csv", index=False)
    printed = command(f"approximations {tmp_path}/t.csv --target y --table blocks --format csv").stdout
    cells = {cell for row in csv.reader(io.StringIO(printed)) for cell in row}
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-1"}
    assert {"'=a", "'@SUM(1)"} <= cells


@pytest.mark.slow
def test_a_password_reaches_no_log_error_or_table(postgres, caplog):
    url = postgres.url.replace("@", ":hunter2@")
    postgres.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["ab"]))
    caplog.set_level(logging.DEBUG, "sqlmine")
    with sqlmine.association_rules("lines", con=url, into="r", **LONG) as result:
        said = [repr(result), str(postgres.sql("SELECT * FROM r_run"))]
    for mistake in (
        f"rules nothing --db {url}",
        f"rules {url}",
        f"list --db {url}x",
        f"show {url} --db {url}",
    ):
        said.append(command(mistake, fails=True).output)
    assert "hunter2" not in caplog.text + "".join(said)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.duckdb", b"not a database" * 1000, "not a valid DuckDB"),
        ("a.duckdb", b"", "not a valid DuckDB"),
        ("a.csv", b"a,b\n1,2\n", "not a DuckDB database"),
        ("no/a.duckdb", None, "Cannot open"),
        ("a.duckdb", None, "no table, view or file named 'lines'"),
    ],
)
def test_a_wrong_database_gives_one_line_and_stays_as_it_was(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (said,) = command(f"rules lines --db {tmp_path / name} --into r", fails=True).output.splitlines()
    assert message in said
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ([] if content is None else [content])


def test_a_frame_beside_an_undrained_result(duck):
    duck.con.execute("FROM RANGE(1000000)").fetchone()
    assert itemsets_of(sqlmine.frequent_itemsets(frame(["a"]), con=duck.con, into="r", **LONG)) == {("a",): 1}


def test_listing_and_dropping_touch_only_results(every_db):
    every_db.create("r_mine", {"n": "INT"}, [(1,)])
    model = sqlmine.rule_set(con=every_db.con, into="r", target="y", rules="n = 1 => a")
    model.predict("r_mine", into="r_scored")
    tables = ["r_conditions", "r_rules", "r_run"]
    assert sqlmine.list_results(con=every_db.con) == [
        ("r", "rule_set", tables),
        ("r_scored", "table", ["r_scored"]),
    ]
    assert (sqlmine.clean(con=every_db.con), sqlmine.drop("r", con=every_db.con)) == ([], tables)
    with pytest.raises(sqlmine.SqlmineError, match="no result named 'r_mine'"):
        sqlmine.drop("r_mine", con=every_db.con)
    with pytest.raises(sqlmine.SqlmineError, match="will not be replaced"):
        model.predict("r_scored", into="r_mine")
    assert every_db.tables() == ["r_mine", "r_scored"]


def test_the_commands_for_stored_results(tmp_path, monkeypatch):
    monkeypatch.setenv("SQLMINE_DB", str(tmp_path / "a.duckdb"))
    command("rule-set --target y --rules 'n = 1 => a' --into churn")
    assert "churn   rule_set" in command("list").stdout
    assert command("show churn").stdout.startswith("IF n = 1")
    assert "Did you mean 'churn'?" in command("drop chrun", fails=True).stderr
    command("drop churn")
    assert command("list --format json").stdout == "[]\n"
