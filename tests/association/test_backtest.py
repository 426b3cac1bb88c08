"""Filled lists agree with brute force, and so does a backtest, whichever items it hides."""

from collections import Counter
from itertools import product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests.support.baskets import LONG, frame
from tests.support.command import command
from tests.support.evidence import Sale, as_frame, create, in_groups, made_up, records, sales
from tests.support.public_data import journey

METHODS = ("rules", "filled", "popular")
OPTIONS = st.fixed_dictionaries(
    {"min_count": st.sampled_from([2, 6])}, optional={"by": st.just("shop"), "rhs_forbid": st.just("b")}
)


def mined(db, sales, options):
    """The result, and a function that gives each method's offers for a basket."""
    result = sqlmine.association_rules(
        create(db, sales), con=db.con, into="r", **LONG, **{"max_length": 3} | options
    )
    rules, groups = records(result, "rules"), in_groups(sales, options.get("by"))
    rules.sort(key=lambda rule: (-rule["confidence"], -rule["count"], rule["size"], rule["lhs"], rule["rhs"]))

    def commonest(sales):
        counts = Counter(
            item for each in sales for item in set(each.items) if item != options.get("rhs_forbid")
        )
        return sorted(counts, key=lambda item: (-counts[item], item))

    def offers(shop, items, top):
        shop = shop if "by" in options else None
        fired = [
            item
            for rule in rules
            if rule.get("shop") == shop and set(rule["lhs"]) <= set(items)
            for item in rule["rhs"]
        ]
        popular = commonest(groups.get(shop, [])) + commonest(sales)
        return [
            [*dict.fromkeys(item for item in each if item not in items)][:top]
            for each in (fired, fired + popular, popular)
        ]

    return result, offers


def check_fill(db, result, offers, later):
    result.recommend(create(db, later, "later"), into="o", top=3, fill="popular")
    expected = []
    for basket, (shop, _, items) in enumerate(later):
        by_rules, filled, _ = offers(shop, items, 3)
        expected += [
            (shop if result.by else None, basket, rank, item, item not in by_rules)
            for rank, item in enumerate(filled, 1)
        ]
    shop = "shop" if result.by else "NULL"
    assert (
        db.sql(f"SELECT {shop}, basket, rank, recommendation, rule_id IS NULL FROM o ORDER BY 2, 3")
        == expected
    )


def check_backtest(db, result, offers, later, top):
    """The totals must be those of some way to hide one item of each basket."""
    rows = records(result.backtest(create(db, later, "later"), into="b", top=top), "backtest")
    found = {(row.get("shop"), row["method"]): row for row in rows}
    groups = in_groups([each for each in later if len(set(each.items)) > 1], result.by)
    assert (set(found), len(rows)) == (set(product(groups, METHODS)), len(found))
    for shop, own in groups.items():
        totals = {(0,) * 6}
        for each in own:
            lists = {hidden: offers(shop, set(each.items) - {hidden}, top) for hidden in each.items}
            outcomes = {
                (*map(bool, made), *(hidden in one for one in made)) for hidden, made in lists.items()
            }
            totals = {tuple(map(sum, zip(*pair, strict=True))) for pair in product(totals, outcomes)}
        assert (
            tuple(found[shop, method][name] for name in ("offered", "hits") for method in METHODS) in totals
        )
        assert {found[shop, method]["baskets"] for method in METHODS} == {len(own)}
    assert all(row["hit_rate"] == row["hits"] / row["baskets"] for row in rows)


@settings(max_examples=25)
@given(sales, sales, OPTIONS, st.integers(1, 3))
def test_with_brute_force(duck, sales, later, options, top):
    result, offers = mined(duck, sales, options)
    check_fill(duck, result, offers, [*later[:6], Sale("new", 1, "az")])
    # A few baskets in each group leave few ways to be right by luck.
    check_backtest(duck, result, offers, [*later[2:6], Sale("new", 1, "ac")], top)


def test_on_every_engine(every_db):
    (result, offers), later = (
        mined(every_db, made_up(1, 40), {"by": "shop", "min_count": 3, "max_length": 2}),
        made_up(2, 8),
    )
    check_fill(every_db, result, offers, [*later, Sale("new", 1, "az")])
    check_backtest(every_db, result, offers, later, 2)


def test_the_seed_alone_chooses_what_is_hidden(db):
    rows, found = as_frame(made_up(3, 300)), []
    lists = rows.groupby("basket").agg({"item": list})
    for con, shuffle in [(None, 0), (db.con, 1)]:
        rules = sqlmine.association_rules(rows, con=con, into=con and "r", **LONG)
        sources = [(rows, LONG, 1), (rows, LONG, 2), (lists, {"item": "item"}, 1)]
        found.append(
            [
                rules.backtest(
                    source.sample(frac=1, random_state=shuffle), into=con and "b", top=1, seed=seed, **layout
                ).run.summary["hits"]
                for source, layout, seed in sources
            ]
        )
    assert found[0] == found[1]
    assert found[0][0] != found[0][1]


def test_each_item_is_as_likely_to_be_hidden():
    result = sqlmine.association_rules([["a"]]).backtest([[*"abcd"]] * 4_000)
    assert result.run.summary["hits"]["popular"] == pytest.approx(1_000, abs=90)


def test_a_category_is_neither_hidden_nor_left_to_give_its_item_away(db):
    tree = pd.DataFrame({"item": [*"abxy"], "kind": [*"ABXY"]})
    options = {
        "con": db.con,
        "into": "r",
        **LONG,
        "hierarchy": tree,
        "lhs_allow": "kind",
        "rhs_allow": [*"abxy"],
    }
    rules = sqlmine.association_rules(frame(["ax", "by"] * 5), **options)
    for later, hits in [("ax", 20), ("ay", 0)]:
        summary = rules.backtest(frame([later] * 20), into="b", top=1).run.summary
        assert (summary["tried"], summary["hits"]["rules"]) == (20, hits)
    rules = sqlmine.association_rules(frame(["ax", "a"]), con=db.con, into="r", **LONG, hierarchy=tree)
    assert sorted(rules.recommend(frame("z"), into="o", fill="popular").df().recommendation) == ["a", "x"]


def test_a_category_takes_no_place_among_the_offers():
    rows, tree = frame(["ax", "by"] * 5), pd.DataFrame({"item": [*"abxy"], "a": [*"ABXY"]})
    rules = sqlmine.association_rules(rows, **LONG, hierarchy=tree)
    assert rules.backtest(rows, top=1).run.summary["hits"]["rules"] == 10


def test_a_list_that_cannot_be_filled_is_noted():
    offers = sqlmine.association_rules([["a", "b"]]).recommend([["a"], ["z"]], top=2, fill="popular")
    assert (offers.size, offers.notes) == (
        3,
        ["Too few popular items are known to give 2 to 1 of the 2 baskets."],
    )


def test_a_row_of_flags_hides_one_of_its_items():
    flags = pd.DataFrame({"a": [1] * 9 + [0], "b": [1] * 8 + [0, 0]})
    result = sqlmine.association_rules(flags).backtest(flags, top=1)
    assert result.backtest[["baskets", "hits"]].to_numpy().tolist() == [[8, 8]] * 3
    assert "seem to be the baskets that were mined" in result.notes[0]
    with pytest.raises(sqlmine.SqlmineError, match="No basket has two items"):
        sqlmine.association_rules(flags).backtest(flags.tail(2))


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame(["ab"] * 40 + ["c"] * 70 + ["d"]).to_csv("t.csv", index=False)
    command("rules t.csv --basket basket --item item --db d.duckdb --into r")
    assert (
        "No rule has anything for 111 of the 111 baskets. Pass --fill"
        in command("recommend t.csv --rules r --db d.duckdb").stderr
    )
    filled = command("recommend t.csv --rules r --db d.duckdb --fill popular --top 2 --format csv").stdout
    assert len(filled.splitlines()) == 1 + 2 * 111
    done = command("backtest t.csv --rules r --db d.duckdb --top 1 --into b")
    assert "in 100.0% of 40 baskets, 100.0% when filled, and popularity alone in 0.0%" in done.stderr
    assert "Hit rate" in sqlmine.load("b", con="d.duckdb").report("b.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_manuals_recipe_beats_popularity_on_later_weeks():
    lines = pd.read_parquet(journey("transactions")).merge(pd.read_parquet(journey("products")))
    recipe = {"min_support": 0.001, "min_confidence": 0.02, "max_length": 2}
    rules = sqlmine.association_rules(
        lines[lines.week <= 40], basket="basket_id", item="product_type", **recipe
    )
    by_rules, filled, popular = rules.backtest(lines[lines.week > 40]).backtest.hit_rate
    assert filled >= by_rules > 1.4 * popular
