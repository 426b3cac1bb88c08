"""What every learner goes through: read and code the rows, learn, count the rules, publish."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import gcd
from typing import NamedTuple

from sqlmine.classification.counting.searches import Search, run
from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.domains import all_labels, observed_domains
from sqlmine.classification.model.expressions import matching_rules
from sqlmine.classification.model.result import Model
from sqlmine.classification.model.rule_list import Draft, Rule, RuleList, majority
from sqlmine.classification.model.tables import MODEL_TABLES, stage_model
from sqlmine.engines.expressions import array, first_true
from sqlmine.engines.queries import inline, query, select_all, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.job import Job, start
from sqlmine.sources.tables.attributes import Attribute, key_among, usable_attributes
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT, Examples, Roles, read_examples, weigh_classes
from sqlmine.sources.tables.keywords import TableCall


class Learner(NamedTuple):
    """A checked call: what it says of the columns, how it learns, and the keys of any more tables that it makes."""

    roles: Roles
    learn: Callable[[DecisionTable], Draft | Search[Draft]]
    more_tables: Sequence[str] = ()


class Learnt(NamedTuple):
    examples: Examples
    attributes: Sequence[Attribute]
    draft: Draft

    def rule_list(self) -> RuleList:
        examples, rules = self.examples, _counted(self.examples, self.draft)
        tested, is_vote = self.tested(rules), self.draft.voting is not None
        columns, labels = [each.column for each in tested], all_labels(examples, tested)
        return RuleList(examples.target, examples.classes, columns, rules, is_vote, labels, examples.origins)

    def tested(self, rules: Sequence[Rule]) -> list[Attribute]:
        used = {each.attribute for rule in rules for each in rule.conditions}
        return [each for each in self.attributes if each.name in used]


def fit(kind: str, call: TableCall, learner: Learner) -> Model:
    if not learner.roles.target:
        raise SqlmineError("`target` must name the column to predict.")
    with start(kind, call, [*MODEL_TABLES, *learner.more_tables]) as job:
        return publish(job, run(job.workspace, learn_from(job.workspace, call.source, learner)))


def learn_from(workspace: Workspace, source: object, learner: Learner) -> Search[Learnt]:
    examples = read_examples(workspace, source, learner.roles)
    attributes, notes = usable_attributes(examples)
    useful = [each for each in attributes if each.size + (each.known < examples.count) > 1]
    if examples.roles.weight and 2 * examples.real_rows < examples.count:
        notes.append(
            f"A `weight` of 1 is one row, so these {examples.count:,} rows count as {examples.real_rows:,}, "
            "and fewer rules are found. If the weights are shares, divide them by their mean."
        )
    if len(examples.classes) == 1:
        draft = Draft(
            [], notes=[f"Every row has the class {examples.classes[0]!r}, so there is nothing to learn."]
        )
    elif useful in ([], [key_among(examples, attributes)]):
        draft = Draft([], notes=["No column tells the rows apart, so the default is the only rule."])
    else:
        found = learner.learn(DecisionTable.of(examples, useful))
        draft = found if isinstance(found, Draft) else (yield from found)
    return Learnt(examples, attributes, replace(draft, notes=notes + draft.notes))


def publish(job: Job, learnt: Learnt) -> Model:
    examples, rule_list = learnt.examples, learnt.rule_list()
    for key, rows in learnt.draft.tables.items():
        job.workspace.stage(key, rows)
    observed = observed_domains(examples, learnt.tested(rule_list.rules), rule_list.rules)
    summary = stage_model(job.workspace, rule_list, observed, examples.class_sizes)
    return job.publish(
        Model, examples.reading, {"class_sizes": examples.class_sizes, **summary}, learnt.draft.notes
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
        weights[-1] = everything
        own_weights[-1] = weigh_classes(examples.workspace, examples.rows, "own_weight")

    def in_lowest_terms(tallies: list[Counter[int]]) -> list[tuple[int, ...]]:
        if draft.voting == "support":
            tallies[:-1] = [
                Counter({rule.label: own[rule.label]}) for rule, own in zip(rules, tallies, strict=False)
            ]
        unit = gcd(*(weight for own in tallies for weight in own.values()), UNIT)
        return [tuple(own[label] // unit for label in range(len(examples.classes))) for own in tallies]

    counted = zip(
        [*rules, Rule((), default)], sizes, *map(in_lowest_terms, (weights, own_weights)), strict=True
    )
    return [
        replace(rule, covered=size.total(), correct=size[rule.label], votes=votes, class_counts=counts)
        for rule, size, votes, counts in counted
    ]


def _coverage(examples: Examples, rules: list[Rule], *, is_vote: bool) -> list[list[Counter[int]]]:
    """The rows, the weight and the own weight of each class under each rule, and then under none."""
    tests = Tests(examples.values)
    if is_vote and rules:
        template = "SELECT label, weight, own_weight, $list AS rules FROM $rows"
        rows = inline("matching", template, list=matching_rules(rules, tests), rows=examples.rows)
        owners = sql("CASE WHEN ARRAY_LENGTH(rules) > 0 THEN rules ELSE [$none] END", none=len(rules))
    else:
        rows = select_all(examples.rows)
        owners = array([first_true([tests(rule.conditions) for rule in rules])])
    tallies = [[Counter[int]() for _ in range(len(rules) + 1)] for _ in range(3)]
    for owner, label, *amounts in examples.workspace.fetch(
        query("classification/fitting/count_coverage", rows=rows, owners=owners)
    ):
        for tally, amount in zip(tallies, amounts, strict=True):
            tally[owner][label] = amount
    return tallies
