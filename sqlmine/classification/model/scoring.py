"""How a model does on rows that it was not fitted on, and what is new to it there."""

from collections import Counter
from typing import Any

from sqlmine.classification.model.expressions import Expressions
from sqlmine.classification.model.rule_list import RuleList
from sqlmine.engines.expressions import cast
from sqlmine.engines.queries import inline, query, sql
from sqlmine.engines.types import Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.conforming import Known
from sqlmine.sources.tables.examples import MAX_CLASSES
from sqlmine.sources.tables.new_rows import NewRows, open_for
from sqlmine.sources.values import normalised, to_text

# Where a model knows only some of a column's labels, it takes this many rows with none of them to be a sign.
_ENOUGH_ROWS = 30


def unfamiliar_labels(workspace: Workspace, rule_list: RuleList, rows: NewRows) -> list[str]:
    """A note for each column whose labels are mostly new to the model, or that has no values at all."""
    known = {
        old.name: sorted(labels()) if old.kind is Kind.TEXT else []
        for old, labels, _ in rule_list.known_attributes()
    }
    facts = []
    for name, labels in known.items():
        value = rows.values[name]
        stranger = (
            sql("CASE WHEN $x NOT IN ($labels) THEN $x END", x=value, labels=tuple(labels))
            if labels
            else cast(None, "TEXT")
        )
        facts.append(
            sql("[CAST(COUNT($x) AS TEXT), CAST(COUNT($new) AS TEXT), MIN($new)]", x=value, new=stranger)
        )
    asked = inline(
        "count_labels", "SELECT COUNT(*), $facts FROM $rows AS s", facts=facts, rows=rows.source.relation
    )
    total, *found = workspace.fetch_row(asked) if facts else (0,)
    notes = []
    for (name, labels), (*counts, example) in zip(known.items(), found, strict=True):
        filled, unknown = map(int, counts)
        if total >= _ENOUGH_ROWS and not filled:
            notes.append(f"The column {name!r} has no value in any row.")
        elif 2 * unknown > filled if name in rule_list.all_labels else unknown == filled >= _ENOUGH_ROWS:
            notes.append(
                f"In {unknown:,} of {filled:,} rows, {name!r} has a label that the model does not know, "
                f"such as {example!r}. It knows {listing(labels, most=5)}."
            )
    return notes


def open_with_target(workspace: Workspace, source: object, rule_list: RuleList) -> NewRows:
    target = Known(rule_list.target, lambda: [str(to_text(each)) for each in rule_list.classes])
    return open_for(workspace, source, [*rule_list.known_attributes(), target])


def confusion(workspace: Workspace, rule_list: RuleList, rows: NewRows) -> Counter[tuple[Any, Any]]:
    """How many rows have each (actual, predicted) pair of classes."""
    target = rule_list.target
    most = 100 * MAX_CLASSES
    model = Expressions(rule_list, rows.values)
    asked = query(
        "classification/model/count_confusion",
        actual=rows.values[target.name],
        predicted=cast(model.prediction(), target.type),
        source=model.over(rows.source.relation),
        most=most,
    )
    pairs = workspace.fetch_values(asked)
    if len(pairs) == most:
        raise SqlmineError(f"The column {target.name!r} has far more values here than the model has classes.")
    counts = Counter[tuple[Any, Any]]()
    for actual, predicted, size in pairs:
        counts[normalised(actual, target), normalised(predicted, target)] += size
    return counts


def unfamiliar_classes(rule_list: RuleList, counts: Counter[tuple[Any, Any]]) -> list[str]:
    unknown = {actual for actual, _ in counts} - set(rule_list.classes)
    rows = sum(size for (actual, _), size in counts.items() if actual in unknown)
    note = (
        f"{rows:,} of {counts.total():,} rows have a class that the model does not know, and cannot be right: "
        f"{listing(sorted(unknown), most=5)}. Its classes are {listing(rule_list.classes, most=5)}."
    )
    return [note] if unknown else []
