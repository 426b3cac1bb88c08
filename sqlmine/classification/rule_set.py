"""Turn the rules that a user wrote into a model, with or without rows to count them on."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlmine.arguments import names
from sqlmine.classification.c45.learner import simplified
from sqlmine.classification.fitting import Learnt, publish
from sqlmine.classification.keywords import RuleSetCall, SimplifyOptions
from sqlmine.classification.model.conditions import tidied
from sqlmine.classification.model.domains import Observed
from sqlmine.classification.model.parsing import Bare, ParsedRule, parse_rules
from sqlmine.classification.model.result import Model
from sqlmine.classification.model.rule_list import Draft, Rule, RuleList
from sqlmine.classification.model.tables import MODEL_TABLES, stage_model
from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import inline
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.results.job import Job, start
from sqlmine.sources.columns import find
from sqlmine.sources.needs import Needs
from sqlmine.sources.source import open_source
from sqlmine.sources.tables.attributes import profile
from sqlmine.sources.tables.examples import Examples, Roles, read_examples
from sqlmine.sources.values import typed


@takes(RuleSetCall)
def rule_set(call: RuleSetCall) -> Model:
    """Make a model of rules that you wrote. The first rule that matches decides."""
    if call.source is None and call.drops != "none":
        raise SqlmineError("`simplify` needs a source: rules are simplified against data.")
    with start("rule_set", call, MODEL_TABLES) as job:
        written, roles = _read_rules(job.workspace, call.rules), Roles.of(call)
        if call.source is None:
            return _without_data(job, written, str(roles.target))
        # Only the choice of a subset looks at attributes that the rules do not test.
        if roles.columns is None and call.drops != "rules":
            roles = replace(
                roles, columns=names(each.attribute for rule in written for each in rule.conditions)
            )
        examples = read_examples(job.workspace, call.source, roles)
        return _with_data(job, written, examples, call.narrowed(SimplifyOptions))


def _read_rules(workspace: Workspace, rules: object) -> list[ParsedRule]:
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
    wanted = columns(table.column(name).name for name in ("position", "rule"))
    rows = workspace.fetch(
        inline("rules", "SELECT $names FROM $rules AS r ORDER BY 1", names=wanted, rules=table.relation)
    )
    return parse_rules("\n".join(str(rule) for _, rule in rows))


def _with_data(
    job: Job, written: Sequence[ParsedRule], examples: Examples, simplification: SimplifyOptions
) -> Model:
    unseen = sorted({typed(rule.prediction, examples.target) for rule in written} - set(examples.classes))
    notes = [f"No row has the class {value!r}, which the rules predict." for value in unseen[:1]]
    if unseen:
        none = [0] * len(unseen)
        examples = replace(
            examples,
            classes=examples.classes + unseen,
            class_sizes=examples.class_sizes + none,
            class_weights=examples.class_weights + none,
        )
    attributes = profile(examples)
    draft = _draft(written, examples.attributes, examples.target, examples.classes)
    return publish(
        job,
        Learnt(
            examples,
            attributes,
            replace(simplified(examples, attributes, draft, simplification), notes=notes),
        ),
    )


def _without_data(job: Job, written: Sequence[ParsedRule], target_name: str) -> Model:
    """Types are told from how the values are written, and the last rule's class is the default."""
    conditions = [each for rule in written for each in rule.conditions]
    attributes = [
        _column_for(name, [value for each in conditions if each.attribute == name for value in each.values])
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
    rule_list = RuleList(target, classes, attributes, rules, is_vote=False)
    return job.publish(Model, None, stage_model(job.workspace, rule_list, observed, [0] * len(classes)), [])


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
    written: Sequence[ParsedRule], attributes: Sequence[Column], target: Column, classes: list[object]
) -> Draft:
    rules = []
    for rule in written:
        used = [find(attributes, each.attribute) for each in rule.conditions]
        conditions = (
            each.converted(of.name, partial(typed, of=of))
            for each, of in zip(rule.conditions, used, strict=True)
        )
        rules.append(Rule(tidied(conditions), classes.index(typed(rule.prediction, target))))
    return Draft(rules) if rules[-1].conditions else Draft(rules[:-1], default=rules[-1].label)
