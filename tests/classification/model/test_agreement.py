"""The printed rules, `predict`, `to_sql` and the stored counts say the same of every row."""

import operator
from collections import Counter
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.classification.model.conditions import spelt
from tests.support.tables import planted_frame

VALUES = {
    "DOUBLE": [-1.5, 1e-8, 1.0000001e-8, 2e-8, 0.1, 0.30000000000000004, 1e22, float("nan")],
    "FLOAT": [0.1, 0.2, 0.7, 1e-8, 16777216.0],
    "DECIMAL(6, 3)": [Decimal("0.1"), Decimal("0.101"), Decimal("-2.5"), Decimal("100")],
    "BIGINT": [-1, 0, 2**53, 2**53 + 1],
    "DATE": [date(2020, 2, 28), date(2020, 2, 29), date(1999, 12, 31)],
    "TIMESTAMP": [datetime(2020, 1, 1), datetime(2020, 1, 1, 0, 0, 0, 1), datetime(2021, 6, 1, 12)],
    "TEXT": ["it's", 'say "hi"', "a", "A", "${x}", "back\\slash", " ", "", "-- AND", "é"],
    "BOOLEAN": [False, True],
}
NAMES = ['it\'s "a"', "then"]
LEARNERS = [
    (sqlmine.ripper, {"pruning": "none", "min_coverage": 1}),
    (sqlmine.cn2, {"significance": 0, "max_conditions": 2, "max_rules": 4}),
    (sqlmine.cn2, {"significance": 0, "max_conditions": 2, "max_rules": 6, "ordered": False}),
    (sqlmine.one_r, {"min_bucket": 1}),
    (sqlmine.c45_rules, {"simplify": "none", "min_coverage": 1}),
]
OUTPUTS = ("prediction", "probability", "rule_id")


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(list(VALUES)), min_size=2, max_size=2))
    cells = [st.sampled_from([*VALUES[kind], None]) for kind in kinds]
    rows = draw(st.lists(st.tuples(*cells, st.sampled_from(["p", "q'", "r"])), min_size=10, max_size=30))
    return dict(zip([*NAMES, "y"], [*kinds, "TEXT"], strict=True)), rows


def scored_both_ways(db, model, source):
    model.predict(source, into="scored")
    exported = ", ".join(model.to_sql(output=output) for output in OUTPUTS)
    rows = db.sql(f"SELECT y, {', '.join(OUTPUTS)}, {exported} FROM scored")
    assert [row[1:4] for row in rows] == [row[4:] for row in rows]
    return [row[:4] for row in rows]


def check_agreement(db, columns, rows, learner, options):
    db.create("t", columns, rows)
    model = learner("t", con=db.con, into="m", target="y", columns=list(columns)[:-1], **options)
    scored = scored_both_ways(db, sqlmine.load("m", con=db.con), "t")
    if not model.rule_list.is_vote:
        covered = Counter(rule_id for *_, rule_id in scored)
        correct = Counter(rule_id for y, prediction, _, rule_id in scored if y == prediction)
        stored = db.sql("SELECT rule_id, covered, correct FROM m_rules")
        assert stored == [(rule_id, covered[rule_id], correct[rule_id]) for rule_id, *_ in stored]
        reread = sqlmine.rule_set("t", con=db.con, into="again", target="y", rules=repr(model))
        assert reread.text() == model.text()


@settings(max_examples=25)
@given(table=tables(), learner=st.sampled_from(LEARNERS))
def test_on_the_training_rows(db, table, learner):
    check_agreement(db, *table, *learner)


@pytest.mark.slow
def test_every_type_on_spark(spark):
    columns = {f"it's {position}": kind for position, kind in enumerate(VALUES)} | {"y": "TEXT"}
    rows = [
        (*(values[1] if place == kept else None for place, values in enumerate(VALUES.values())), "p")
        for kept in range(len(VALUES))
    ]
    spark.create("t", columns, [*rows, (*(values[0] for values in VALUES.values()), "q")])
    rules = [
        f"""IF "{name}" = {spelt(values[1])} THEN p"""
        for name, values in zip(columns, VALUES.values(), strict=False)
    ]
    model = sqlmine.rule_set("t", con=spark.con, target="y", rules=[*rules, "ELSE q"], into="m")
    assert list(model.rules.correct) == [1] * 9
    assert sorted(rule_id for *_, rule_id in scored_both_ways(spark, model, "t")) == list(range(1, 10))


COMPARE = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
conditions = st.tuples(st.sampled_from("ab"), st.sampled_from(list(COMPARE)), st.integers(0, 3))
written_rules = st.lists(
    st.tuples(st.lists(conditions, min_size=1, max_size=3), st.sampled_from("pq")), min_size=1, max_size=4
)
GRID = [{"a": a, "b": b} for a in range(-1, 5) for b in range(-1, 5)]


def text_of(rules):
    return [f"IF {' AND '.join(' '.join(map(str, each)) for each in tests)} THEN {y}" for tests, y in rules]


def matching(rules, row):
    return [
        number
        for number, (tests, _) in enumerate(rules, 1)
        if all(row[name] is not None and COMPARE[sign](row[name], value) for name, sign, value in tests)
    ]


@given(written_rules)
def test_the_first_match_decides_and_a_missing_value_fails(duck, rules):
    rows = [*GRID, {"a": None, "b": 1}, {"a": 2, "b": None}]
    duck.create("t", {"a": "INT", "b": "INT"}, [tuple(row.values()) for row in rows])
    model = sqlmine.rule_set(con=duck.con, into="m", rules=[*text_of(rules), "ELSE r"], target="y")
    model.predict("t", into="scored")
    for a, b, rule_id in duck.sql("SELECT a, b, rule_id FROM scored"):
        assert rule_id == [*matching(rules, {"a": a, "b": b}), len(rules) + 1][0]


@given(written_rules)
def test_checks_agree_with_enumeration(rules):
    answers = sqlmine.rule_set(rules=text_of(rules), target="y").check()
    matches = [matching(rules, row) for row in GRID]
    assert answers.exclusive == all(len(each) < 2 for each in matches)
    assert answers.exhaustive == all(matches) != answers.needs_default
    assert answers.order_matters == any(
        len({rules[number - 1][1] for number in each}) > 1 for each in matches
    )
    for case in filter(None, [answers.overlap, answers.conflict, answers.gap]):
        found = matching(rules, {"a": 0, "b": 0} | case.values)
        assert set(case.rule_ids) <= set(found) and bool(found) == bool(case.rule_ids)


def test_a_vote_adds_the_counts_of_every_matching_rule():
    model = sqlmine.cn2(
        planted_frame(400, noise=0.3), target="y", ordered=False, significance=0.9, max_conditions=2
    )
    *rules, default = model.rule_list.rules
    for row in model.predict(planted_frame(200, seed=3)).df().to_dict("records"):
        fired = [rule for rule in rules if all(each.holds(row[each.attribute]) for each in rule.conditions)]
        votes = [sum(rule.votes[label] for rule in fired) for label in range(3)]
        winner = "abc".index(row["prediction"])
        if not fired:
            assert winner == default.label
            continue
        assert (votes[winner], row["probability"]) == (max(votes), pytest.approx(max(votes) / sum(votes)))
        own = [rule.votes[winner] for rule in fired if rule.label == winner]
        assert not own or model.rule_list.rules[row["rule_id"] - 1].votes[winner] == max(own)


def test_laying_the_sql_out_changes_no_label(duck):
    model = sqlmine.rule_set(target="y", rules="a = '__SQLGLOT__LB__' => yes; ELSE no")
    assert duck.sql(f"SELECT {model.to_sql()} FROM (SELECT '__SQLGLOT__LB__' AS a)") == [("yes",)]
