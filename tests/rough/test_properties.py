"""Every method agrees with the definitions, on small tables with contradictions and NULLs."""

from collections import Counter
from fractions import Fraction
from random import Random
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests.support.rough import (
    blocks,
    create,
    decision_tables,
    decisions,
    majority,
    minimal_sets,
    names_of,
    positive,
    reducts_of,
)

METHODS = st.sampled_from(["lazy", "bottom-up", "top-down", "greedy"])
fewer = settings(max_examples=20)


def mine(db, function=sqlmine.reducts, **options):
    return function("t", con=db.con, into="r", **{"target": "y", "exclude": "id"} | options)


def check(found, method, expected, names):
    assert reducts_of(found) == expected if method != "greedy" else reducts_of(found)[0] in expected
    assert found.core == [name for name in names if all(name in reduct for reduct in expected)]
    assert found.is_partial == (method == "greedy")


@given(
    rows=decision_tables(),
    method=METHODS,
    preserve=st.sampled_from(["positive-region", "generalised-decision"]),
)
def test_reducts(db, rows, method, preserve):
    create(db, rows)
    names, quality = names_of(rows), positive if preserve == "positive-region" else decisions
    found = mine(db, method=method, preserve=preserve)
    check(
        found,
        method,
        minimal_sets(names, lambda chosen: quality(rows, chosen) == quality(rows, names)),
        names,
    )
    for y, *counts in found.rows("classes", names=("class", "lower_count", "upper_count"))[1]:
        assert counts == [len(concept(rows, y, kind)) for kind in ("certain", "possible")]
    for name, significance in found.rows("attributes", names=("attribute", "significance"))[1]:
        others = [each for each in names if each != name]
        assert significance == (positive(rows, names) - positive(rows, others)) / len(rows)


@given(
    decision_tables(),
    METHODS,
    st.sampled_from([("positive-region", positive), ("accuracy", majority)]),
    st.sampled_from(["0", "0.1", "0.25"]),
)
def test_approximate_reducts(duck, rows, method, kept, tolerance):
    create(duck, rows)
    names, (preserve, quality) = names_of(rows), kept
    least = (1 - Fraction(tolerance)) * quality(rows, names)
    found = mine(duck, method=method, preserve=preserve, tolerance=tolerance)
    check(found, method, minimal_sets(names, lambda chosen: quality(rows, chosen) >= least), names)


@fewer
@given(decision_tables(), METHODS)
def test_keys_and_local_reducts(duck, rows, method):
    create(duck, rows)
    names, distinct = names_of(rows), [(*row[:-1], row[:-1]) for row in rows]
    keys = minimal_sets(names, lambda chosen: positive(distinct, chosen) == len(rows))
    check(mine(duck, method=method, target=None, exclude=["id", "y"]), method, keys, names)
    check(mine(duck, method=method, key="id", record=1), method, local_reducts(rows, 1), names)


def local_reducts(rows, number):
    whole = decisions(rows, names_of(rows))[number]
    return minimal_sets(names_of(rows), lambda chosen: decisions(rows, chosen)[number] == whole)


@fewer
@given(decision_tables(widest=7), st.sampled_from(["lazy", "bottom-up", "top-down"]))
def test_some_of_the_reducts_and_the_trace(duck, rows, method):
    create(duck, rows)
    everything = mine(duck, method=method, trace=True, key="id", preserve="generalised-decision")
    whole, expected = decisions(rows, names_of(rows)), reducts_of(everything)
    for chosen, fate, *pair in everything.rows(
        "trace", names=("attributes", "fate", "first_record", "second_record")
    )[1]:
        assert (fate == "reduct", fate != "insufficient") == (
            tuple(chosen) in expected,
            decisions(rows, chosen) == whole,
        )
        if fate == "insufficient":
            first, second = map(int, pair)
            found = blocks(rows, chosen)
            assert found[first] is found[second]
            assert whole[first] != whole[second]

    def some(**options):
        return mine(duck, method=method, preserve="generalised-decision", **options)

    assert reducts_of(some(shortest=True)) == [each for each in expected if len(each) == len(expected[0])]
    assert reducts_of(some(max_size=2)) == [each for each in expected if len(each) <= 2]
    (only,) = reducts_of(found := some(stop_after=1))
    assert only in expected and found.is_partial


@fewer
@given(rows=decision_tables(), precision=st.sampled_from(["1", "2/3", "0.75"]), width=st.integers(0, 2))
def test_approximations(db, rows, precision, width):
    create(db, rows)
    chosen, beta = names_of(rows)[:width], Fraction(precision)
    found = mine(db, sqlmine.approximations, columns=chosen, precision=precision)
    for y, lower, upper in found.rows("classes", names=("class", "lower_count", "upper_count"))[1]:
        shares = [Fraction(block[y], block.total()) for block in blocks(rows, chosen)]
        assert (lower, upper) == (
            sum(share >= beta for share in shares),
            sum(share > 1 - beta for share in shares),
        )
    assert db.sql("SELECT SUM(block_size), COUNT(DISTINCT block_id) FROM r_blocks") == [
        (len(rows), len({row[:width] for row in rows}))
    ]


def concept(rows, y, kind):
    return {
        number
        for number, each in enumerate(decisions(rows, names_of(rows)))
        if each == {y} or (kind == "possible" and y in each)
    }


def covered(rows, rule):
    return {
        number for number, row in enumerate(rows) if all(row[int(name[1:])] == value for name, value in rule)
    }


def rules_for(model, y):
    found = model.rule_list
    return [
        frozenset((each.attribute, each.value) for each in rule.conditions)
        for rule in found.rules[:-1]
        if found.classes[rule.label] == y
    ]


def all_rules(rows, inside):
    def own(number, chosen):
        return frozenset((name, rows[number][int(name[1:])]) for name in chosen)

    return {
        own(number, chosen)
        for number in inside
        for chosen in minimal_sets(
            names_of(rows), lambda chosen, number=number: covered(rows, own(number, chosen)) <= inside
        )
        if chosen
    }


def lem2(rows, inside):
    """As its author states it. Ties go to the rarer pair, the earlier attribute, NULL, and the smaller value."""
    rules = []
    while goal := inside - {number for rule in rules for number in covered(rows, rule)}:
        rule = []
        while not covered(rows, rule) <= inside:
            pairs = Counter(
                pair
                for number in goal
                for pair in zip(names_of(rows), rows[number], strict=False)
                if pair not in rule
            )
            rule.append(
                min(
                    pairs,
                    key=lambda p: (-pairs[p], len(covered(rows, [p])), p[0], -1 if p[1] is None else p[1]),
                )
            )
            goal &= covered(rows, rule)
        for pair in list(rule):
            if covered(rows, set(rule) - {pair}) <= inside:
                rule.remove(pair)
        rules.append(frozenset(rule))
    for rule in list(rules):
        if {number for other in rules if other != rule for number in covered(rows, other)} == inside:
            rules.remove(rule)
    return [rule for rule in rules if rule]


def is_learnable(rows):
    return len({row[-1] for row in rows}) > 1 and len({row[:-1] for row in rows}) > 1


@fewer
@given(rows=decision_tables().filter(is_learnable), kind=st.sampled_from(["certain", "possible"]))
def test_rules(db, rows, kind):
    check_rules(db, rows, kind)


def check_rules(db, rows, kind):
    create(db, rows)
    concepts = {y: concept(rows, y, kind) for y in "pqr"}
    model = mine(db, sqlmine.rough_rules, kind=kind, method="all", key="id")
    assert {y: set(rules_for(model, y)) for y in "pqr"} == {
        y: all_rules(rows, each) for y, each in concepts.items()
    }
    local = [(number, tuple(names)) for number, names, _ in model.rows("local_reducts")[1]]
    assert local == [(number, names) for number in range(len(rows)) for names in local_reducts(rows, number)]
    model = mine(db, sqlmine.rough_rules, kind=kind)
    assert {y: rules_for(model, y) for y in "pqr"} == {y: lem2(rows, each) for y, each in concepts.items()}


@fewer
@given(rows=decision_tables().filter(is_learnable), kind=st.sampled_from(["certain", "possible"]))
def test_goals_side_by_side_give_a_minimal_cover(db, rows, kind):
    create(db, rows)
    with patch.multiple("sqlmine.rough.rules.lem2", _ONE_BY_ONE=-2, _RULES_A_GOAL=1):
        model = mine(db, sqlmine.rough_rules, kind=kind)
    for y in "pqr":
        inside, rules = concept(rows, y, kind), rules_for(model, y)
        assert set(rules) <= all_rules(rows, inside)
        coverers = Counter(number for rule in rules for number in covered(rows, rule))
        assert set(coverers) == inside or len(inside) == len(rows)
        assert all(1 in map(coverers.get, covered(rows, rule)) for rule in rules)


@fewer
@given(decision_tables().filter(is_learnable))
def test_limits_on_minimal_rules_and_shortened_blocks(duck, rows):
    create(duck, rows)
    inside = concept(rows, "p", "certain")
    expected = all_rules(rows, inside)
    limited = rules_for(mine(duck, sqlmine.rough_rules, method="all", min_coverage=2, max_conditions=2), "p")
    assert set(limited) == {rule for rule in expected if len(rule) <= 2 <= len(covered(rows, rule))}
    model = mine(duck, sqlmine.rough_rules, reduct=names_of(rows), shorten=True)
    assert set(rules_for(model, "p")) <= expected
    assert {number for rule in rules_for(model, "p") for number in covered(rows, rule)} == inside


@pytest.mark.slow
def test_the_same_answers_on_spark(spark):
    rows = [(0, 0, None, "p"), (0, 0, None, "q"), (1, 0, 1, "p"), (1, 1, 1, "q"), (None, 1, 0, "q")]
    check_rules(spark, rows, "possible")
    names = names_of(rows)
    expected = minimal_sets(names, lambda chosen: positive(rows, chosen) == 3)
    check(mine(spark, trace=True), "lazy", expected, names)
    assert reducts_of(mine(spark, method="greedy", tolerance="0.1")) == [("c1",)]
    assert mine(spark, sqlmine.approximations).rows("blocks", 1)[1][0][1:] == (
        0,
        0,
        None,
        2,
        "boundary",
        None,
        ["p", "q"],
        True,
    )


def parity(rows, width):
    chance = Random(1)
    table = pd.DataFrame([[chance.randrange(2) for _ in range(width)] for _ in range(rows)]).add_prefix("c")
    return table.assign(y=table.c3 ^ table[f"c{width - 1}"], twin=table.c3)


def test_more_attributes_than_a_word_has_bits(db):
    options = {"con": db.con, "into": "r", "target": "y"}
    table = parity(200, 70)
    assert reducts_of(sqlmine.reducts(table, shortest=True, **options)) == [("c3", "c69"), ("c69", "twin")]
    (reduct,) = map(list, reducts_of(sqlmine.reducts(table, method="greedy", **options)))
    for chosen in [reduct, *([name for name in reduct if name != spared] for spared in reduct)]:
        assert (table.groupby(chosen).y.nunique().max() == 1) == (chosen == reduct)


def test_a_constant_target_needs_no_column():
    assert reducts_of(sqlmine.reducts(parity(9, 5).assign(y=1), target="y")) == [()]


def test_useless_columns_are_named():
    table = parity(60, 5).assign(row_id=range(60), height=[n / 7 for n in range(60)])
    identifier, continuous = sqlmine.reducts(table, target="y").run.notes
    assert ("'row_id'" in identifier, "`exclude`" in identifier) == (True, True)
    assert ("'height'" in continuous, "`discretize`" in continuous) == (True, True)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        *(
            (sqlmine.reducts, {"method": method, "max_reducts": 50})
            for method in ("lazy", "bottom-up", "top-down")
        ),
        *((sqlmine.rough_rules, {"method": method, "max_rules": 2}) for method in ("lem2", "all")),
    ],
)
def test_a_search_past_its_budget_is_refused(duck, function, options):
    with pytest.raises(sqlmine.BudgetError, match="budget"):
        function(parity(40, 30), con=duck.con, into="r", target="c0", **options)
    assert duck.tables() == []
