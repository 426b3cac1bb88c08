"""Groups, constraints, top-k, pruning, money and hierarchies agree with brute force, alone and together."""

import logging
from collections import defaultdict
from fractions import Fraction
from math import inf, sqrt
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, fisher_exact

import sqlmine
from tests.support.baskets import LONG, brute_itemsets, brute_rules, frame, itemsets_of, rules_of, unique
from tests.support.faults import watching

ITEMS = "abcdef"
CATEGORIES = {"a": ["k=x", "top=t"], "b": ["k=x", "top=t"], "c": ["k=y", "top=t"]}
some_items = st.lists(st.sampled_from(ITEMS), min_size=1, max_size=2, unique=True)
line = st.tuples(st.sampled_from(ITEMS), st.sampled_from([1, 2, 5, None]))
shops = st.lists(
    st.tuples(st.sampled_from(["n", "s", None]), st.lists(line, min_size=1, max_size=6)),
    min_size=6,
    max_size=20,
)
COMMON = {
    "by": st.just("shop"),
    "hierarchy": st.just("tree"),
    "sums": st.just("paid"),
    "allow": st.lists(st.sampled_from(ITEMS), min_size=4, unique=True),
    "require": some_items.map(lambda items: items[:1]),
    "forbid": some_items,
    "only": st.sampled_from(["closed", "maximal"]),
    "top": st.integers(1, 6),
    "min_length": st.just(2),
    "max_length": st.integers(2, 3),
}
ON_RULES = {
    "lhs_allow": st.just(list("abcd")),
    "lhs_require": st.just(["a"]),
    "lhs_forbid": st.just(["b"]),
    "rhs_allow": some_items,
    "rhs_require": st.just(["e"]),
    "rhs_forbid": some_items,
    "prune": st.just(True),
    "max_rhs": st.just(1),
    "min_lift": st.just(1),
    "min_interest": st.sampled_from([1, 1.5]),
}


def few_of(choices):
    """One to four of the options."""
    chosen = st.lists(st.sampled_from(list(choices)), min_size=1, max_size=4, unique=True)
    return chosen.flatmap(lambda names: st.fixed_dictionaries({name: choices[name] for name in names}))


def create(db, sales):
    rows = [(shop, number, *each) for number, (shop, lines) in enumerate(sales) for each in lines]
    db.create("sales", {"shop": "TEXT", "basket": "INT", "item": "TEXT", "paid": "INT"}, rows)
    db.create(
        "tree",
        dict.fromkeys(["item", "k", "top"], "TEXT"),
        [("a", "x", "t"), ("b", "x", "t"), ("c", "y", "t")],
    )


def meets(items, options, side=""):
    allowed = set(options.get(f"{side}allow", items)) - set(options.get(f"{side}forbid", ()))
    return set(options.get(f"{side}require", ())) <= set(items) <= allowed


def conviction(count, lhs, rhs, baskets):
    return (
        1
        if rhs == baskets
        else inf
        if count == lhs
        else Fraction(lhs * (baskets - rhs), baskets * (lhs - count))
    )


class Group:
    """One group's answers, by the definitions."""

    def __init__(self, sales, options):
        self.sales, self.options = sales, options
        self.baskets = [{each for item, _ in lines for each in self.labels(item)} for lines in sales]
        counts = brute_itemsets(self.baskets, options.get("min_count", 1), options.get("max_length"))
        self.counts = {items: n for items, n in counts.items() if not self.restates(items)}
        usable = {items: n for items, n in self.counts.items() if meets(items, options)}
        self.itemsets = {
            items: n
            for items, n in usable.items()
            if len(items) >= options.get("min_length", 1) and not self.is_absorbed(items, usable)
        }

    def labels(self, item):
        return [item, *(CATEGORIES.get(item, ()) if "hierarchy" in self.options else ())]

    def restates(self, items):
        return any(len({item, *above} & set(items)) > 1 for item, above in CATEGORIES.items())

    def is_absorbed(self, items, others):
        only = self.options.get("only")
        return only and any(
            set(items) < set(larger) and (only == "maximal" or n == others[items]) and self.is_usable(larger)
            for larger, n in others.items()
        )

    def is_usable(self, items):
        limits = {name: value for name, value in self.options.items() if "require" not in name}
        return all(meets([item], limits, "lhs_") or meets([item], limits, "rhs_") for item in items)

    def rules(self):
        options, total = self.options, len(self.baskets)
        allowed = {
            (lhs, rhs): counts
            for (lhs, rhs), counts in brute_rules(self.counts, 0.4, options.get("max_rhs")).items()
            if meets(lhs + rhs, options) and meets(lhs, options, "lhs_") and meets(rhs, options, "rhs_")
        }

        def is_redundant(lhs, rhs):
            return any(
                right == rhs
                and set(left) < set(lhs)
                and Fraction(*counts[:2]) >= Fraction(*allowed[lhs, rhs][:2])
                for (left, right), counts in allowed.items()
            )

        def holds(count, lhs, rhs):
            return (
                count >= Fraction(2, 5) * lhs
                and count * total >= options.get("min_lift", 0) * lhs * rhs
                and conviction(count, lhs, rhs, total) >= options.get("min_interest", 0)
            )

        return {
            (lhs, rhs): (count, left, right, total, holds(count, right, left), *self.sums(lhs + rhs))
            for (lhs, rhs), (count, left, right) in allowed.items()
            if tuple(sorted(lhs + rhs)) in self.itemsets and holds(count, left, right)
            if not (options.get("prune") and is_redundant(lhs, rhs))
        }

    def sums(self, items):
        lines = [
            each
            for lines, basket in zip(self.sales, self.baskets, strict=True)
            if basket >= set(items)
            for each in lines
        ]
        own = [(item, paid) for item, paid in lines if set(self.labels(item)) & set(items)]
        known = ([paid for _, paid in part if paid is not None] for part in (lines, own))
        return [sum(each) if each else None for each in known] if "sums" in self.options else []


def expected(sales, options, answers):
    groups = defaultdict(list)
    for shop, lines in sales:
        groups[(shop,) if "by" in options else ()].append(lines)
    found = {}
    for shop, own in groups.items():
        each = answers(Group(own, options))
        least = min(
            sorted((count for count, *_ in each.values()), reverse=True)[: options.get("top")], default=0
        )
        found |= {(*shop, key): values for key, values in each.items() if values[0] >= least}
    return found


def published(result, keys, values, options):
    by, sums = ("shop",) * ("by" in options), ("paid_of_baskets", "paid_of_items") * ("sums" in options)
    _, rows = result.rows(result.main, names=(*by, *keys, *values, *sums))
    end = len(by) + len(keys)
    return unique(((*row[: len(by)], tuple(map(tuple, row[len(by) : end]))), row[end:]) for row in rows)


def with_threshold(options):
    """`top` alone finds its own. With `by` that would be five baskets at the least."""
    if "top" in options and options.get("only") != "maximal":
        return options | ({"min_count": 1} if "by" in options else {})
    return options | {"min_count": 2}


def check_rules(db, sales, options):
    create(db, sales)
    result = sqlmine.association_rules("sales", con=db.con, into="r", **LONG, min_confidence=0.4, **options)
    found = published(
        result, ["lhs", "rhs"], ["count", "lhs_count", "rhs_count", "baskets", "both_ways"], options
    )
    assert found == expected(sales, options, Group.rules)
    assert found or result.run.notes
    assert db.count("r_rules JOIN r_itemsets USING (itemset_id)") == len(found)
    return result


@settings(max_examples=40)
@given(shops, few_of(COMMON).map(with_threshold))
def test_itemsets(duck, sales, options):
    create(duck, sales)
    result = sqlmine.frequent_itemsets("sales", con=duck.con, into="r", **LONG, **options)

    def answers(group):
        return {
            (items,): (n, n / len(group.sales), *group.sums(items)) for items, n in group.itemsets.items()
        }

    assert published(result, ["items"], ["count", "support"], options) == expected(sales, options, answers)


@settings(max_examples=60)
@given(shops, few_of(COMMON | ON_RULES).map(with_threshold))
def test_rules(duck, sales, options):
    check_rules(duck, sales, options)


def made_up_sales(seed, baskets):
    chance = Random(seed)
    return [
        (
            chance.choice(["n", None]),
            [(chance.choice(ITEMS), chance.choice([1, 2, None])) for _ in range(chance.randint(1, 5))],
        )
        for _ in range(baskets)
    ]


def test_everything_at_once_on_every_engine(every_db):
    options = {
        "by": "shop",
        "hierarchy": "tree",
        "sums": "paid",
        "forbid": ["f"],
        "rhs_allow": ["d", "e", "k=x"],
    }
    options |= {
        "only": "closed",
        "prune": True,
        "min_lift": 1,
        "top": 4,
        "rank_by": "count",
        "min_count": 2,
        "max_length": 3,
    }
    every_db.create("labels", {"item": "TEXT", "name": "TEXT"}, [("d", "Dates"), ("e", "Eggs")])
    result = check_rules(every_db, made_up_sales(1, 30), options | {"p_values": True, "names": "labels"})
    assert all(result.rules.rule.str.contains("Dates|Eggs|k=x")) and len(result.rules) >= 8
    for row in result.rules.itertuples():
        assert row.p_value == pytest.approx(fisher(row), rel=1e-7)


def fisher(rule):
    count, lhs, rhs = rule.count, rule.lhs_count, rule.rhs_count
    return fisher_exact(
        [[count, lhs - count], [rhs - count, rule.baskets - lhs - rhs + count]], "greater"
    ).pvalue


@pytest.mark.parametrize("baskets", [6, 60, 20_000])
def test_p_values_are_scipys(baskets):
    chance = Random(baskets)
    made = [[item for item in "abcd" if chance.random() < 0.5] or ["a"] for _ in range(baskets)]
    rows = frame([[*each, "z", *"e" * ("a" in each and chance.random() < 0.7)] for each in made])
    options = {**LONG, "min_count": 1, "min_confidence": 0, "max_length": 3}
    rules = sqlmine.association_rules(rows, **options, p_values=True).rules
    assert list(rules.p_value) == pytest.approx(
        [fisher(rule) for rule in rules.itertuples()], rel=1e-7, abs=1e-290
    )
    assert list(rules.p_adjusted) == pytest.approx((rules.p_value * len(rules)).clip(upper=1))
    kept = sqlmine.association_rules(rows, **options | {"min_confidence": 0.5}, max_p=0.05)
    assert set(kept.rules.rule) == set(rules.query("confidence >= 0.5 and p_adjusted <= 0.05").rule)
    rules = sqlmine.association_rules(rows, **options, p_values=True, correction="fdr").rules
    assert list(rules.p_adjusted) == pytest.approx(false_discovery_control(rules.p_value.clip(upper=1)))


def test_interest_on_a_chosen_measure_is_inclusive():
    rows = frame(["ab"] * 3 + ["a"] * 6 + ["b", "c"])  # the cosine is 3 / sqrt(9 * 4)
    options = {**LONG, "min_confidence": 0, "interest": "cosine"}
    assert (
        list(sqlmine.association_rules(rows, **options, min_interest=0.5).rules.cosine) == [3 / sqrt(36)] * 2
    )
    assert (
        "`min_interest=0.5` would"
        in sqlmine.association_rules(rows, **options, min_interest=0.51).run.notes[0]
    )


def test_a_whole_column_on_the_right():
    rows = pd.DataFrame({"plan": list("aabb"), "age": list("xyxy"), "outcome": list("ppqq")})
    result = sqlmine.association_rules(
        rows, shape="wide", rhs_allow="outcome", lhs_forbid=["age=x", "agee"], prune=True
    )
    assert {rhs for _, rhs in rules_of(result)} == {("outcome=p",), ("outcome=q",)}
    assert {lhs for lhs, _ in rules_of(result)} == {("plan=a",), ("plan=b",), ("age=y",)}
    assert result.run.notes == ["`lhs_forbid` names 'agee', which no basket holds."]


def test_a_required_item_narrows_a_search_that_would_explode():
    rows = frame([range(1, 41)] * 5 + [[0, 1, 2]] * 2 + [[100 + n] * 2 for n in range(80)])
    result = sqlmine.association_rules(rows, **LONG, min_count=2, lhs_require=0, max_itemsets=10)
    assert rules_of(result)[(0,), (1, 2)] == (2, 2, 7)


def test_top_backs_away_from_an_explosion():
    baskets = [
        [*range(30), *range(100, 100 + n // 2)] if n % 3 else [*range(100, 100 + n // 2)]
        for n in range(1, 25)
    ]
    baskets = [
        [item for item in basket if item >= 100 or number < 21] for number, basket in enumerate(baskets)
    ]
    result = sqlmine.frequent_itemsets(frame(baskets), **LONG, top=10)
    assert itemsets_of(result) == brute_itemsets(
        [[item for item in basket if item >= 100] for basket in baskets], 17
    )
    assert result.run.notes == ["Beyond `top=10`, ties for the last place add 5 rows."]


def test_top_by_money_and_by_lift():
    rows = pd.DataFrame(
        {"basket": [1, 1, 2, 2, 3, 3, 4], "item": list("ababcda"), "paid": [0.1, 0.2, 0.1, 0.2, 9, 1, 3]}
    )
    best = sqlmine.frequent_itemsets(rows, **LONG, sums="paid", min_length=2, top=2, rank_by="paid_of_items")
    assert best.preview()[1] == [(["c", "d"], 2, 1, 0.25, 10, 10), (["a", "b"], 2, 2, 0.5, 0.6, 0.6)]
    assert set(sqlmine.association_rules(rows, **LONG, top=1, rank_by="lift").rules.lift) == {4}


def test_sums_of_rows_that_are_baskets():
    rows = pd.DataFrame({"items": [["a", "b"], ["a"], []], "paid": [3, 4, 5]})
    assert list(sqlmine.frequent_itemsets(rows, item="items", sums="paid").itemsets.paid_of_baskets) == [
        7,
        3,
        3,
    ]


def test_a_hierarchy_of_parents_and_one_that_is_no_tree():
    rows = frame([["milk", "rye"], ["cream", "rye"], ["soup"]])
    parents = pd.DataFrame(
        [("milk", "dairy"), ("cream", "dairy"), ("dairy", "fresh"), ("rye", "soup"), ("soup", "tins")],
        columns=["child", "k"],
    )
    found = itemsets_of(sqlmine.frequent_itemsets(rows, **LONG, hierarchy=parents, min_count=2, min_length=2))
    assert found == {
        (k, other) if k < other else (other, k): 2
        for k in ("k=dairy", "k=fresh")
        for other in ("rye", "k=soup")
    }
    paths = pd.DataFrame(
        [("milk", "other", "dairy"), ("rye", "other", "bread")], columns=["item", "type", "aisle"]
    )
    found = itemsets_of(sqlmine.frequent_itemsets(rows, **LONG, hierarchy=paths, max_length=1, allow="aisle"))
    assert found == {("aisle=dairy",): 1, ("aisle=bread",): 2}


def test_queries_do_not_grow_with_the_groups():
    def queries(groups):
        steps, rows = [], pd.concat(frame(["abc", "abc", "ab"]).assign(shop=shop) for shop in range(groups))
        with watching(steps.append):
            assert len(sqlmine.association_rules(rows, **LONG, by="shop", min_count=1).rules) == 12 * groups
        return len(steps)

    assert queries(2) == queries(200)


def test_a_result_emptied_by_constraints_says_so():
    result = sqlmine.association_rules(frame(["ab"] * 2), **LONG, forbid={"a"})
    assert ("passes `forbid`" in result.run.notes[0], result.run.parameters["forbid"]) == (True, ["a"])


def test_top_adds_up_its_sums_once_however_many_thresholds_it_tries(caplog):
    lines = pd.DataFrame(
        [(n // 2, n % 2 * (n % 7 + 1), 1) for n in range(400)], columns=["basket", "item", "paid"]
    )
    with caplog.at_level(logging.DEBUG, "sqlmine.sql"):
        found = sqlmine.frequent_itemsets(lines, basket="basket", item="item", top=3, sums="paid").itemsets
    steps = [getattr(record, "step", "") for record in caplog.records]
    assert steps.count("settle_groups") > 2
    assert (steps.count("gather_baskets"), steps.count("sum_baskets")) == (1, 1)
    assert list(found.paid_of_baskets) == list(2 * found["count"])
