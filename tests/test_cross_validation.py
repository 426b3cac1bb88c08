"""The folds of a cross-validation."""

import sqlmine
from tests.support.tables import PLANTED_COLUMNS, planted, planted_frame


def test_cross_validation_is_seeded_and_tests_each_row_once(db):
    rows = planted(200, noise=0.2)
    db.create("t", PLANTED_COLUMNS, rows)
    options = {"target": "y", "folds": 3, "learner": "one_r", "options": {"min_bucket": 1}, "columns": "x"}
    found = sqlmine.cross_validate("t", con=db.con, into="cv", **options)
    assert list(found.classes.actual) == [sum(row[-1] == y for row in rows) for y in "abc"]
    assert (
        found.accuracy
        < 0.7
        < sqlmine.one_r("t", con=db.con, target="y", columns="x", min_bucket=1, into="m")
        .evaluate("t", into="e")
        .accuracy
    )
    backwards = planted_frame(200, noise=0.2)[::-1]
    assert found.confusion.equals(sqlmine.cross_validate(backwards, **options).confusion)
    assert not found.confusion.equals(sqlmine.cross_validate(backwards, **options, seed=2).confusion)
