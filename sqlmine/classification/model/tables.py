"""A rule list into its tables, and out of them again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from sqlmine.classification.model.conditions import IN, Condition
from sqlmine.classification.model.domains import Observed
from sqlmine.classification.model.rule_list import Rule, RuleList
from sqlmine.engines.types import Column, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.results.result import Result
from sqlmine.results.run import Run
from sqlmine.sources.tables.examples import UNIT
from sqlmine.sources.values import from_text, normalised, to_text

MODEL_TABLES = ("rules", "conditions")
_CONDITION_COLUMNS = schema(rule_id="INT", position="INT", attribute="TEXT", operator="TEXT", value="TEXT")


def stage_model(
    workspace: Workspace, rule_list: RuleList, observed: Mapping[str, Observed], class_sizes: Sequence[int]
) -> dict[str, Any]:
    """Returns the summary."""
    rules = [
        (
            number,
            rule_list.sentence(rule),
            number,
            rule_list.classes[rule.label],
            rule.covered,
            rule.correct,
            rule.correct / rule.covered if rule.covered else None,
            rule.correct / class_sizes[rule.label] if class_sizes[rule.label] else None,
            rule.covered == rule.correct > 0,
            len(rule.conditions),
            list(rule.votes),
            list(rule.class_counts),
        )
        for number, rule in enumerate(rule_list.rules, 1)
    ]
    rule_columns = [
        *schema(rule_id="INT", rule="TEXT", position="INT"),
        Column("prediction", rule_list.target.type),
        *schema(covered="BIGINT", correct="BIGINT", accuracy="DOUBLE", coverage="DOUBLE"),
        *schema(is_certain="BOOLEAN", size="INT", votes="BIGINT[]", class_counts="BIGINT[]"),
    ]
    conditions = [
        (number, position, each.attribute, each.operator, to_text(value))
        for number, rule in enumerate(rule_list.rules, 1)
        for position, each in enumerate(rule.conditions, 1)
        for value in each.values or [None]
    ]
    workspace.stage_rows("rules", rule_columns, rules)
    workspace.stage_rows("conditions", _CONDITION_COLUMNS, conditions)
    return {
        "rules": len(rules) - 1,
        "is_vote": rule_list.is_vote,
        "target": rule_list.target.to_json(),
        "classes": [to_text(value) for value in rule_list.classes],
        "attributes": [{**each.to_json(), **observed[each.name]} for each in rule_list.attributes],
        "labels": rule_list.all_labels,
        "origins": [each.to_json() for each in rule_list.origins.values()],
    }


def read_model(model: Result) -> RuleList:
    summary = model.run.summary
    target = Column.from_json(summary["target"])
    attributes = {each["name"]: Column.from_json(each) for each in summary["attributes"]}
    classes = [from_text(text, target) for text in summary["classes"]]
    texts, conditions = defaultdict(list), defaultdict(list)
    for *place, text in model.rows("conditions", names=[each.name for each in _CONDITION_COLUMNS])[1]:
        texts[*place].append(text)
    for (rule_id, _, name, operator), own in texts.items():
        values = [from_text(text, attributes[name]) for text in own]
        conditions[rule_id].append(
            Condition.among(name, values) if operator == IN else Condition(name, operator, *values)
        )
    header, rows = model.rows("rules")
    rules = [
        Rule(
            tuple(conditions[row["rule_id"]]),
            classes.index(normalised(row["prediction"], target)),
            row["covered"],
            row["correct"],
            tuple(row["votes"]),
            tuple(row.get("class_counts") or _without_class_weights(model.run, row["votes"], row["covered"])),
        )
        for row in (dict(zip(header, cells, strict=True)) for cells in rows)
    ]
    labels = summary.get("labels", {})
    origins = {each["name"]: Column.from_json(each) for each in summary.get("origins", [])}
    return RuleList(target, classes, list(attributes.values()), rules, summary["is_vote"], labels, origins)


def _without_class_weights(run: Run, votes: list[int], covered: int) -> list[int]:
    """For a stored model that has no `class_counts`. Rows are whole, unless they have weights of their own."""
    asked, summary = run.parameters.get("class_weights"), run.summary
    if not asked:
        return votes
    if asked == "balanced":
        factors = [Fraction(1, size) for size in summary["class_sizes"]]
    else:
        factors = [Fraction(str(asked.get(name, 1))) for name in summary["classes"]]
    counts = [vote / factor if factor else 0 for vote, factor in zip(votes, factors, strict=True)]
    rows = (covered or sum(summary["class_sizes"])) * (UNIT if "weight" in run.parameters else 1)
    return [round(count * rows / (sum(counts) or 1)) for count in counts]
