"""C4.5's choice of rules: what it fetches is bounded, and what SQL counts for it is right."""

import pandas as pd
import pytest

import sqlmine
from sqlmine.classification.c45 import selection
from tests.support.tables import PLANTED_COLUMNS, planted


def errors(rules, default, rows):
    def predicted(row):
        matching = (
            rule for rule in rules if all(each.holds(row[each.attribute]) for each in rule.conditions)
        )
        return next((rule.label for rule in matching), default)

    return sum("abc"[predicted(row)] != row["y"] for row in rows)


@pytest.mark.parametrize("seed", range(4))
def test_no_rule_that_stays_does_harm(duck, seed):
    rows = planted(500, seed=seed, noise=0.45)
    with sqlmine.c45_rules(duck.create("t", PLANTED_COLUMNS, rows), con=duck.con, target="y") as model:
        *rules, default = model.rule_list.rules
    records = [dict(zip(PLANTED_COLUMNS, row, strict=True)) for row in rows]
    without_each = [errors([*rules[:n], *rules[n + 1 :]], default.label, records) for n in range(len(rules))]
    assert errors(rules, default.label, records) <= min(without_each)


def test_past_the_bound_the_rules_are_chosen_in_halves(monkeypatch):
    rows, fetched, search = (
        pd.DataFrame(planted(4000, noise=0.3), columns=list(PLANTED_COLUMNS)),
        [],
        selection.best_subset,
    )
    monkeypatch.setattr(
        selection,
        "best_subset",
        lambda patterns, *more: fetched.append(len(patterns)) or search(patterns, *more),
    )
    sqlmine.c45_rules(rows, target="y")
    assert max(fetched) > 100
    fetched.clear()
    monkeypatch.setattr(selection, "MAX_PATTERNS", 30)
    model = sqlmine.c45_rules(rows, target="y")
    assert max(fetched) <= 30
    assert model.evaluate(pd.DataFrame(planted(1000, seed=9), columns=list(PLANTED_COLUMNS))).accuracy > 0.97
