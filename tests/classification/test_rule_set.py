"""Rules that a user wrote."""

import pytest

import sqlmine
from tests.support.tables import PLANTED_COLUMNS, planted, planted_frame


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("IF n < 2 OR x > 1 THEN a", "Line 1.*one rule for each alternative"),
        ("IF n < two THEN a", "holds integer values"),
        ("IF m < 2 THEN a", "no column 'm'"),
        ("ELSE a\nIF n < 2 THEN b", "Line 2.*nothing after the ELSE"),
    ],
)
def test_mistakes_in_written_rules(rules, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.rule_set(planted_frame(20), target="y", rules=rules)


def test_rules_from_a_table(duck):
    duck.create("t", PLANTED_COLUMNS, planted(200))
    model = sqlmine.ripper("t", con=duck.con, target="y", into="m")
    assert sqlmine.rule_set("t", con=duck.con, target="y", rules="m_rules", into="n").text() == model.text()
