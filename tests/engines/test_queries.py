import logging
import re

import pytest

import sqlmine
from sqlmine.engines.dialects import DIALECTS
from sqlmine.engines.queries import SQL_FOLDER, column, query, sql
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


def test_every_statement_is_logged_with_its_step_and_time(caplog):
    with caplog.at_level(logging.DEBUG, "sqlmine.sql"):
        sqlmine.frequent_itemsets(frame(["abc"]), **LONG)
    (pruning,) = [record for record in caplog.records if getattr(record, "step", "") == "prune_candidates"]
    assert "ANTI JOIN" in pruning.sql
    assert pruning.seconds > 0
