"""Turn the rules that a user wrote into a model, with or without rows to count them on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlmine.classification.c45.learner import simplified
from sqlmine.classification.fitting import publish
from sqlmine.classification.model.conditions import tidied
from sqlmine.classification.model.domains import Observed
from sqlmine.classification.model.parsing import Bare, Written, parse_rules
from sqlmine.classification.model.result import Model
from sqlmine.classification.model.rule_list import Draft, Rule, RuleList
from sqlmine.engines.queries import columns, inline
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.result import Run
from sqlmine.sources.columns import Needs, find
from sqlmine.sources.source import open_source
from sqlmine.sources.tables.decision_table import profile
from sqlmine.sources.tables.examples import Examples
from sqlmine.sources.values import typed


def read_rules(workspace: Workspace, rules: object) -> list[Written]:
    """From text, or from a table with a rule's text in `rule` and, for their order, `position`."""
    if isinstance(rules, list | tuple):
        return parse_rules("\n".join(map(str, rules)))
    if isinstance(rules, str) and re.search(r"(?im)\sTHEN\s|=>|⇒|^\s*ELSE\s", rules):
        return parse_rules(rules)
    if isinstance(rules, str | Path) and Path(rules).suffix.lower() in (".txt", ".rules"):
        try:
            return parse_rules(Path(rules).read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeError) as error:
            raise SqlmineError(f"Cannot read the rules in {str(rules)!r}: {error}") from None
    table = open_source(workspace, rules, Needs(keys=["rule"], values=["position"]))
    names = columns(table.column(name).name for name in ("position", "rule"))
    rows = workspace.fetch(
        inline("rules", "SELECT $names FROM $rules AS r ORDER BY 1", names=names, rules=table.relation)
    )
    return parse_rules("\n".join(str(rule) for _, rule in rows))


def model_with_data(
    examples: Examples, written: Sequence[Written], simplify: str, seed: int, run: Run
) -> Model:
    unseen = sorted({typed(rule.prediction, examples.target) for rule in written} - set(examples.classes))
    if unseen:
        run.notes.append(f"No row has the class {unseen[0]!r}, which the rules predict.")
        none = [0] * len(unseen)
        examples = replace(
            examples,
            classes=examples.classes + unseen,
            class_sizes=examples.class_sizes + none,
            class_weights=examples.class_weights + none,
        )
    attributes = profile(examples)
    draft = _draft(written, examples.attributes, examples.target, examples.classes)
    return publish(examples, attributes, simplified(examples, attributes, draft, simplify, seed), run)


def model_without_data(workspace: Workspace, written: Sequence[Written], target_name: str, run: Run) -> Model:
    """Types are told from how the values are written, and the last rule's class is the default."""
    conditions = [each for rule in written for each in rule.conditions]
    attributes = [
        _column_for(
            name, [each.value for each in conditions if each.attribute == name and each.value is not None]
        )
        for name in dict.fromkeys(each.attribute for each in conditions)
    ]
    target = _column_for(target_name, [rule.prediction for rule in written])
    classes = sorted({typed(rule.prediction, target) for rule in written})
    draft = _draft(written, attributes, target, classes)
    default = Rule((), draft.rules[-1].label if draft.default is None else draft.default)
    rules = [
        replace(rule, votes=(0,) * len(classes), class_counts=(0,) * len(classes))
        for rule in (*draft.rules, default)
    ]
    observed = {each.name: Observed(has_missing=False, other_label=None) for each in attributes}
    return Model.publish_rules(
        workspace, RuleList(target, classes, attributes, rules, is_vote=False), observed, run
    )


def _column_for(name: str, values: Sequence[str]) -> Column:
    patterns = {
        "BOOLEAN": r"(?i)true|false",
        "BIGINT": r"-?\d{1,18}",
        "DOUBLE": r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?",
    }
    for type_name, pattern in patterns.items():
        if values and all(isinstance(value, Bare) and re.fullmatch(pattern, value) for value in values):
            return Column.parse(name, type_name)
    is_date = values and all(re.fullmatch(r"\d{4}-\d\d-\d\d", value) for value in values)
    return Column.parse(name, "DATE" if is_date else "TEXT")


def _draft(
    written: Sequence[Written], attributes: Sequence[Column], target: Column, classes: list[object]
) -> Draft:
    rules = []
    for rule in written:
        used = [find(attributes, each.attribute) for each in rule.conditions]
        conditions = (
            replace(each, attribute=of.name, value=typed(each.value, of))
            for each, of in zip(rule.conditions, used, strict=True)
        )
        rules.append(Rule(tidied(conditions), classes.index(typed(rule.prediction, target))))
    return Draft(rules) if rules[-1].conditions else Draft(rules[:-1], default=rules[-1].label)
