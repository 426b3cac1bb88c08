"""Apply a model to rows that it was not fitted on, whose columns may have other types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from sqlglot import exp

from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.expressions import Expressions
from sqlmine.classification.model.rule_list import RuleList
from sqlmine.engines.queries import Node, cast, column, inline, named, query, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.results.result import Run
from sqlmine.sources.columns import Needs, is_missing
from sqlmine.sources.conforming import Known, is_comparable, read_as
from sqlmine.sources.files.cells import MISSING
from sqlmine.sources.source import Source, open_source
from sqlmine.sources.tables.examples import MAX_CLASSES
from sqlmine.sources.values import normalised, to_text

# Where a model knows only some of a column's labels, it takes this many rows with none of them to be a sign.
_ENOUGH_ROWS = 30


class NewRows(NamedTuple):
    source: Source
    #: The expression for each of the old columns, by its old name.
    values: dict[str, Node]

    def value_of(self, name: str) -> Node:
        return self.values[name].copy()


def open_for(
    workspace: Workspace,
    source: object,
    needed: Sequence[Known],
    others: Literal["none", "as written", "typed"] = "none",
) -> NewRows:
    """A file's cells stay text wherever the model expects text. `others` says how the other columns are wanted."""
    texts = [old.name for old, *_ in needed if old.kind is Kind.TEXT]
    values = None if others == "typed" else [old.name for old, *_ in needed if old.kind is not Kind.TEXT]
    opened = open_source(
        workspace,
        source,
        Needs(keys=texts, values=values, passes_on=others == "as written", wants_numbers=True),
    )

    def value(known: Known) -> Node:
        new = opened.column(known.column.name)
        if not is_comparable(known.column, new) and _is_empty(workspace, opened, new):
            return cast(None, known.column.type)  # a column with no values has no type to speak of
        return read_as(known, new)

    values_of = {each.column.name: value(each) for each in needed}
    # A look-up is worked out once and stored, or it would be repeated in every condition.
    looked_up: list[Node] = []
    for name, each in values_of.items():
        if each.find(exp.Case):
            looked_up.append(named(each, f"sqlmine_value_{len(looked_up)}"))
            values_of[name] = column(looked_up[-1].alias)
    if looked_up:
        rows = inline("convert", "SELECT *, $values FROM $rows AS s", values=looked_up, rows=opened.relation)
        opened = replace(opened, relation=workspace.store(rows))
    return NewRows(opened, values_of)


def _is_empty(workspace: Workspace, source: Source, of: Column) -> bool:
    asked = "SELECT 1 FROM $rows AS r WHERE LOWER(CAST($value AS TEXT)) NOT IN ($missing) LIMIT 1"
    return not workspace.fetch(
        inline("is_empty", asked, rows=source.relation, value=column(of.name), missing=MISSING)
    )


def unfamiliar_labels(workspace: Workspace, rule_list: RuleList, rows: NewRows) -> list[str]:
    """A note for each column whose labels are mostly new to the model, or that has no values at all."""
    known = {
        old.name: sorted(labels()) if old.kind is Kind.TEXT else []
        for old, labels, _ in rule_list.known_attributes()
    }
    facts = []
    for name, labels in known.items():
        value = rows.value_of(name)
        stranger = (
            sql("CASE WHEN $x NOT IN ($labels) THEN $x END", x=value, labels=labels)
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
    model = Expressions(rule_list, Tests(rows.value_of, workspace.engine))
    asked = query(
        "classification/model/count_confusion",
        actual=rows.value_of(target.name),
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


def recorded_confusion(
    workspace: Workspace, rule_list: RuleList, source: object, run: Run
) -> Counter[tuple[Any, Any]]:
    """The confusion on a source, with what was read and what was unfamiliar written to `run`."""
    rows = open_with_target(workspace, source, rule_list)
    with workspace.engine.snapshot():
        run.rows_read, run.rows_skipped = rows.source.count_rows(
            workspace, {"no target": is_missing(rows.source.column(rule_list.target.name))}
        )
        counts = confusion(workspace, rule_list, rows)
    run.parameters["source"] = rows.source.description
    run.notes += _unfamiliar_classes(rule_list, counts) + unfamiliar_labels(workspace, rule_list, rows)
    return counts


def _unfamiliar_classes(rule_list: RuleList, counts: Counter[tuple[Any, Any]]) -> list[str]:
    unknown = {actual for actual, _ in counts} - set(rule_list.classes)
    rows = sum(size for (actual, _), size in counts.items() if actual in unknown)
    note = (
        f"{rows:,} of {counts.total():,} rows have a class that the model does not know, and cannot be right: "
        f"{listing(sorted(unknown), most=5)}. Its classes are {listing(rule_list.classes, most=5)}."
    )
    return [note] if unknown else []
