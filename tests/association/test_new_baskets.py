"""Recommendations and recounts agree with brute force."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests.association.test_selection import CATEGORIES, create, made_up_sales, shops
from tests.support.baskets import LONG, frame
from tests.support.command import command
from tests.support.tables import numbered

OPTIONS = st.fixed_dictionaries(
    {}, optional={"by": st.just("shop"), "hierarchy": st.just("tree"), "rhs_forbid": st.just("a")}
)


def check_use(db, sales, later, options):
    create(db, sales)
    sqlmine.association_rules(
        "sales", con=db.con, into="r", **LONG, min_count=2, min_confidence=0.3, max_length=3, **options
    )
    create(db, later)
    stored, categories = sqlmine.load("r", con=db.con), CATEGORIES if "hierarchy" in options else {}
    shop = "shop" if "by" in options else "NULL"
    baskets = [
        (
            name if "by" in options else None,
            {each for item, _ in lines for each in (item, *categories.get(item, ()))},
        )
        for name, lines in later
    ]
    rules = db.sql(f"SELECT {shop}, lhs, rhs, rule_id, confidence, count FROM r_rules")

    stored.recommend("sales", into="offers", top=2)
    offers = []
    for number, (name, basket) in enumerate(baskets):
        fired = [rule for rule in rules if rule[0] == name and basket >= set(rule[1])]
        fired.sort(key=lambda rule: (-rule[4], -rule[5], len(rule[1] + rule[2]), rule[1], rule[2]))
        best = {}
        for _, _, rhs, rule_id, *_ in fired:
            best |= {item: rule_id for item in rhs if item not in basket | best.keys()}
        offers += [(number, rank, *each) for rank, each in enumerate(best.items(), 1) if rank <= 2]
    assert db.sql("SELECT basket, rank, recommendation, rule_id FROM offers ORDER BY 1, 2") == offers

    stored.evaluate("sales", into="again")
    again = db.sql(
        "SELECT rule_id, count, lhs_count, rhs_count, baskets, old_count, confidence FROM again_rules"
    )
    expected = []
    for name, lhs, rhs, rule_id, _, count in rules:
        counts = [
            sum(name == other and basket >= set(items) for other, basket in baskets)
            for items in (lhs + rhs, lhs, rhs, [])
        ]
        expected.append((rule_id, *counts, count, counts[0] / counts[1] if counts[1] else None))
    assert sorted(again) == sorted(expected)
    return offers


@settings(max_examples=20)
@given(shops, shops, OPTIONS)
def test_recommend_and_evaluate(duck, sales, later, options):
    check_use(duck, sales, later[:4], options)


def test_in_groups(db):
    """Spark recommends in test_backtest.py, evaluates in test_new_data.py and sweeps in test_thresholds.py."""
    assert check_use(db, made_up_sales(1, 30), made_up_sales(2, 6), {"by": "shop"})
    swept = sqlmine.sweep(
        "sales", con=db.con, into="s", **LONG, by="shop", max_length=2, min_count=[1, 9], min_interest=1
    )
    assert list(swept.sweep.classic_rules > 0) == [True, True, False, False]


def test_baskets_of_another_shape_and_type(tmp_path):
    rules = sqlmine.association_rules(frame([["1", "2"], ["1", "2"], ["x"]]), **LONG)
    (tmp_path / "carts.txt").write_text("7\n1,7\n1,2\n")
    offers = rules.recommend(tmp_path / "carts.txt", shape="ragged").df()
    assert offers[["row_number", "recommendation", "rule"]].to_numpy().tolist() == [[2, "2", "{1} => {2}"]]
    flags = pd.DataFrame({"cart": ["p", "q"], "1": [0, 0], "2": [0, 3]})
    assert list(rules.recommend(flags, shape="one-hot", basket="cart").df().cart) == ["q"]


@pytest.mark.parametrize("top", [2**31 - 1, 2**63 - 1])
def test_a_huge_top_gives_every_recommendation(top):
    rules = sqlmine.association_rules(frame([["a", "b", "c"]] * 2 + [["x"]]), **LONG)
    assert list(rules.recommend(frame([["a"]]), top=top).df().recommendation) == ["b", "c"]


def test_a_column_named_in_two_letter_cases_is_one_column():
    lines = frame([["a", "b"]] * 5 + [["a"], ["c"]]).assign(shop="x", price=2)
    rules = sqlmine.association_rules(lines, **LONG, by=["shop", "SHOP"], sums=["price", "Price"])
    assert rules.rules.equals(sqlmine.association_rules(lines, **LONG, by="shop", sums="price").rules)
    assert rules.recommend(lines).df()[["shop", "recommendation"]].to_numpy().tolist() == [["x", "b"]]


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SQLMINE_DB", "a.duckdb")
    frame([[1, 2], [1, 2], [1], [3]]).assign(paid=1.5).to_csv("t.csv", index=False)
    (tmp_path / "names.csv").write_text("sku,name\n1,Tea\n2,Jam\n")
    baskets = "t.csv --basket basket --item item"
    printed = command(
        f"rules {baskets} --rhs-allow 2 --names names.csv --sums paid --p-values --into r"
    ).stdout
    assert all(each in printed for each in ("{Tea} => {Jam}", "paid_of_items", "p_adjusted"))
    assert command("recommend t.csv --rules r --format csv").stdout.splitlines()[1].startswith("2,1,2,")
    assert "old_confidence" in command("evaluate t.csv --rules r").stdout
    assert "{1, 2}" in command(f"itemsets {baskets} --top 1 --min-length 2 --only closed").stdout
    assert "4 settings" in command(f"sweep {baskets} --min-count 1,2 --min-confidence 0.5,1").stderr


def test_rules_that_were_stored_without_a_measure_get_it_from_their_counts(db):
    rules = sqlmine.association_rules(
        numbered(db), con=db.con, into="r", basket="b", item="sku", min_confidence=0.1
    )
    expected = list(rules.rules.zhang)
    db.con.execute("ALTER TABLE r_rules DROP COLUMN zhang")
    assert list(sqlmine.load("r", con=db.con).evaluate("t", into="e").rules.old_zhang) == expected != []
