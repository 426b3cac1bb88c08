"""What every learner goes through: read and code the rows, learn, count the rules, publish."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import gcd

from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.domains import all_labels, observed_domains
from sqlmine.classification.model.expressions import matching_rules
from sqlmine.classification.model.result import MODEL_KEYS, Model
from sqlmine.classification.model.rule_list import Draft, Rule, RuleList, majority
from sqlmine.engines.connect import Connection
from sqlmine.engines.queries import case, inline, node, query, select_all, sql
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run
from sqlmine.sources.tables.decision_table import (
    Attribute,
    DecisionTable,
    key_among,
    profile,
    refuse_if_blank,
    without_identifiers,
)
from sqlmine.sources.tables.examples import UNIT, Examples, Roles, read_examples

Learner = Callable[[DecisionTable], Draft]


def fit(
    learn: Learner,
    source: object,
    con: Connection,
    into: str | None,
    roles: Roles,
    run: Run,
    more_keys: Sequence[str] = (),
) -> Model:
    if not roles.target:
        raise SqlmineError("`target` must name the column to predict.")
    with open_workspace(connection_for(source, con), into, [*MODEL_KEYS, *more_keys]) as workspace:
        examples = read_examples(workspace, source, roles)
        attributes, notes = without_identifiers(examples, profile(examples))
        refuse_if_blank(attributes)
        useful = [each for each in attributes if each.size + (each.known < sum(examples.class_sizes)) > 1]
        if len(examples.classes) == 1:
            draft = Draft(
                [], notes=[f"Every row has the class {examples.classes[0]!r}, so there is nothing to learn."]
            )
        elif useful in ([], [key_among(examples, attributes)]):
            draft = Draft([], notes=["No column tells the rows apart, so the default is the only rule."])
        else:
            draft = learn(DecisionTable(examples, useful))
        run.notes += notes
        return publish(examples, attributes, draft, run)


def publish(examples: Examples, attributes: Sequence[Attribute], draft: Draft, run: Run) -> Model:
    rules = _counted(examples, draft)
    used = {each.attribute for rule in rules for each in rule.conditions}
    attributes = [each for each in attributes if each.name in used]
    columns = [each.column for each in attributes]
    is_vote = draft.voting is not None
    rule_list = RuleList(
        examples.target, examples.classes, columns, rules, is_vote, all_labels(examples, attributes)
    )
    examples.record(run)
    run.notes += draft.notes
    return Model.publish_rules(
        examples.workspace, rule_list, observed_domains(examples, attributes, rules), run
    )


def _counted(examples: Examples, draft: Draft) -> list[Rule]:
    """The rules and the default, with counts from the very tests that will make the predictions."""
    rules, default = draft.rules, draft.default
    for position, rule in enumerate(rules):
        if not rule.conditions:  # it takes every row that is left
            rules, default = rules[:position], rule.label
            break
    sizes, weights, own_weights = _coverage(examples, rules, is_vote=draft.voting is not None)
    everything = Counter(dict(enumerate(examples.class_weights)))
    if default is None:
        default = majority(everything if draft.voting else +weights[-1] or everything)
    if not sizes[-1]:
        template = "SELECT label, CAST(SUM(own_weight) AS BIGINT) FROM $rows GROUP BY label"
        unweighted = examples.workspace.engine.lookup(inline("count_classes", template, rows=examples.rows))
        weights[-1], own_weights[-1] = everything, Counter(unweighted)

    def in_lowest_terms(tallies: list[Counter[int]]) -> list[tuple[int, ...]]:
        if draft.voting == "support":
            tallies[:-1] = [
                Counter({rule.label: own[rule.label]}) for rule, own in zip(rules, tallies, strict=False)
            ]
        unit = gcd(*(weight for own in tallies for weight in own.values()), UNIT)
        return [tuple(own[label] // unit for label in range(len(examples.classes))) for own in tallies]

    return [
        replace(rule, covered=size.total(), correct=size[rule.label], votes=votes, class_counts=counts)
        for rule, size, votes, counts in zip(
            [*rules, Rule((), default)],
            sizes,
            in_lowest_terms(weights),
            in_lowest_terms(own_weights),
            strict=True,
        )
    ]


def _coverage(examples: Examples, rules: list[Rule], *, is_vote: bool) -> list[list[Counter[int]]]:
    """The rows, the weight and the own weight of each class under each rule, and then under none."""
    tests = Tests(examples.value, examples.workspace.engine)
    if is_vote and rules:
        matching = inline(
            "matching",
            "SELECT label, weight, own_weight, $list AS rules FROM $rows",
            list=matching_rules(rules, tests),
            rows=examples.rows,
        )
        rows = matching
        owners = sql("CASE WHEN ARRAY_LENGTH(rules) > 0 THEN rules ELSE [$none] END", none=len(rules))
    else:
        first = ((tests(rule.conditions), position) for position, rule in enumerate(rules))
        rows, owners = select_all(examples.rows), node([case(first, len(rules))])
    tallies = [[Counter[int]() for _ in range(len(rules) + 1)] for _ in range(3)]
    for owner, label, *amounts in examples.workspace.fetch(
        query("classification/model/count_coverage", rows=rows, owners=owners)
    ):
        for tally, amount in zip(tallies, amounts, strict=True):
            tally[owner][label] = amount
    return tallies
