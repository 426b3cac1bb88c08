import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from sqlmine.engines.dialects import DIALECTS
from sqlmine.engines.expressions import column, columns
from sqlmine.engines.queries import SQL_FOLDER, Table, query, sql
from sqlmine.engines.workspace import open_workspace
from tests.support.baskets import LONG, frame


def test_a_missing_or_unused_parameter_names_the_file():
    with pytest.raises(TypeError, match=r"join_candidates.sql.*\['itemsets', 'other'\]"):
        query("association/itemsets/join_candidates", other=1)


def test_parameters_are_nodes_and_never_text():
    bound = sql(
        "SELECT $names, $value * 2 WHERE NOT $test",
        names=[column('a"b'), "'; --"],
        value=sql("1 + 1"),
        test=sql("a OR b"),
    )
    assert DIALECTS["duckdb"].render(bound) == """SELECT "a""b", '''; --', (1 + 1) * 2 WHERE NOT (a OR b)"""


@pytest.mark.parametrize("path", sorted(SQL_FOLDER.rglob("*.sql")), ids=lambda path: path.stem)
def test_each_file_says_what_it_gives(path):
    heading = " ".join(re.findall(r"^-- (.*)", path.read_text(), re.MULTILINE))
    assert re.search(r"[Oo]ne row|The expression", heading)
    assert set(re.findall(r"\$[a-z_]+", path.read_text())) <= set(re.findall(r"\$[a-z_]+", heading))


def test_every_statement_is_logged_with_its_step_and_time(caplog):
    with caplog.at_level(logging.DEBUG, "sqlmine.sql"):
        sqlmine.frequent_itemsets(frame(["abc"]), **LONG)
    (pruning,) = [record for record in caplog.records if getattr(record, "step", "") == "prune_candidates"]
    assert "ANTI JOIN" in pruning.sql
    assert pruning.seconds > 0


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("SELECT 0, BIT_OR(p.$x) AS $x", 'SELECT 0, BIT_OR(p."a") AS "a", BIT_OR(p."#") AS "#"'),
        ("SELECT 0 ORDER BY $x DESC", 'SELECT 0 ORDER BY "a" DESC NULLS LAST, "#" DESC NULLS LAST'),
        ("CASE WHEN $x THEN 1 END", 'CASE WHEN "a" THEN 1 WHEN "#" THEN 1 END'),
        (
            "SELECT 0 FROM t JOIN u AS $x USING (n)",
            'SELECT 0 FROM t JOIN u AS "a" USING (n) JOIN u AS "#" USING (n)',
        ),
    ],
)
def test_a_list_repeats_what_it_stands_in(template, expected):
    assert DIALECTS["duckdb"].render(sql(template, x=columns("a#"))) == expected


def test_one_template_serves_lists_of_any_length():
    texts = [
        DIALECTS["spark"].render(sql("SELECT 0, $x FROM $t", x=x, t=Table((), "t"))) for x in ([], [1, "a"])
    ]
    assert texts == ["SELECT 0 FROM `t`", "SELECT 0, 1, 'a' FROM `t`"]


def nested(leaves, operators):
    """Expressions, each with its value."""

    def join(template, a, b):
        return sql(template, a=a[0], b=b[0]), operators[template](a[1], b[1])

    pairs = leaves.map(lambda value: (value, value))
    return st.recursive(
        pairs, lambda inner: st.builds(join, st.sampled_from(list(operators)), inner, inner), max_leaves=8
    )


NUMBERS = {"$a - $b": lambda a, b: a - b, "$a * $b": lambda a, b: a * b, "-$a + $b": lambda a, b: b - a}
TRUTHS = {
    "$a AND $b": lambda a, b: a and b,
    "$a OR $b": lambda a, b: a or b,
    "NOT $a AND $b": lambda a, b: not a and b,
    "$a = $b": lambda a, b: a == b,
}


@given(st.lists(nested(st.integers(-5, 5), NUMBERS) | nested(st.booleans(), TRUTHS), min_size=1))
def test_a_parameter_is_one_operand_whatever_it_holds(db, cases):
    expressions, values = zip(*cases, strict=True)
    with open_workspace(db.con) as workspace:
        assert workspace.fetch_row(sql("SELECT $all", all=list(expressions))) == values
