"""Results that an earlier release stored open whole, and can be used, reported and replaced."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import sqlmine
from tests.support.evidence import COUNTS, lift_low

MODELS = ["ripper", "cn2", "one_r", "c45_rules", "rough_rules", "rule_set"]
OTHERS = ["frequent_itemsets", "association_rules", "sweep", "evaluate_rules", "evaluate", "cross_validate"]
KINDS = [*MODELS, *OTHERS, "discretize", "approximations", "reducts"]


def restore(db):
    """Each result is named for its kind, and `<model>_said` holds what that release predicted."""
    for statement in Path(__file__).with_name(f"format_1.{db.dialect}.sql").read_text().splitlines()[1:]:
        db.sql(statement)
    return {
        each.name: sqlmine.load(each.name, con=db.con)
        for each in sqlmine.list_results(con=db.con)
        if each.kind != "table"
    }


def test_every_kind_opens_whole_and_is_reported(db, tmp_path):
    results = restore(db)
    assert {name: result.run.kind for name, result in results.items()} == {kind: kind for kind in KINDS}
    for name, result in results.items():
        assert result.title() in repr(result)
        assert [len(result.table(key)) for key in result.tables] == [
            db.count(f"{name}_{key}") for key in result.tables
        ]
    first, *others = results.values()
    page = first.report(tmp_path / "all.html", *others).read_text(encoding="utf-8")
    assert page.count("<h1") == len(KINDS)


def test_models_predict_what_they_did(db):
    results = restore(db)
    for name in MODELS:
        results[name].predict(f"SELECT k, x, plan, day FROM {name}_said", into="again")
        # The probabilities of a model with class weights were shares of the weights.
        outputs = "prediction, rule_id" + ", probability" * (name not in ("one_r", "cn2"))
        now, then = (
            sorted(db.sql(f"SELECT k, x, plan, day, {outputs} FROM {t}")) for t in ("again", f"{name}_said")
        )
        assert now == then != []
    options = {
        "target": "y",
        "columns": ["k", "x", "plan"],
        "ordered": False,
        "significance": 0,
        "max_rules": 3,
    }
    fresh = sqlmine.cn2("t", con=db.con, into="fresh", **options, class_weights={"yes": 3})
    stored, counted = (
        [replace(rule, conditions=()) for rule in each.rule_list.rules] for each in (results["cn2"], fresh)
    )
    assert stored == counted
    assert set(results["discretize"].apply("t", into="again").df().x) == set(results["discretize"].bins.label)


def test_old_rules_give_what_their_counts_allow(db):
    rules, cart = restore(db)["association_rules"], "SELECT 1 AS b, 'jam' AS sku, DATE '2024-01-01' AS day"
    rows = rules.rules
    assert list(rows.lift_low) == pytest.approx(
        [*map(lift_low, *(rows[name] for name in COUNTS), strict=True)]
    )
    assert len(rules.recommend(cart, rank_by="lift_low", into="offers").df()) == 2
    for method in (rules.backtest, partial(rules.recommend, fill="popular")):
        with pytest.raises(sqlmine.SqlmineError, match="Mine them again"):
            method(cart)


def test_rules_recommend_and_a_rerun_replaces_them(every_db):
    results = restore(every_db)
    scored = results["one_r"].predict("SELECT 'free' AS plan", into="scored").rows()[1]
    assert [row[1:3] for row in scored] == [("yes", 4 / 12)]
    rules, cart = results["association_rules"], "SELECT 1 AS b, 'jam' AS sku, DATE '2024-01-01' AS day"
    assert sorted(rules.recommend(cart, into="offers").df().recommendation) == ["kind=drink", "tea"]
    sqlmine.rule_set(con=every_db.con, into="association_rules", target="y", rules="k = 0 => a")
    assert "association_rules_trace" not in every_db.tables()
    with pytest.raises(sqlmine.SqlmineError, match="has been replaced"):
        rules.table("rules")
