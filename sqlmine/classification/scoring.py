"""Apply a model to rows that it was not fitted on, whose columns may have other types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from sqlglot import exp

from sqlmine.classification.conditions import Tests, ValueOf
from sqlmine.classification.expressions import Expressions
from sqlmine.classification.rule_list import RuleList
from sqlmine.engines.queries import Node, cast, column, inline, query
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results import Run
from sqlmine.sources.cells import MISSING
from sqlmine.sources.columns import Needs, as_text, find, is_missing
from sqlmine.sources.examples import MAX_CLASSES, plain_column, plain_value
from sqlmine.sources.source import Source, open_source
from sqlmine.sources.values import normalised

_NO_TYPE = exp.DataType.build("NULL")
_COMPARABLE = ({Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT}, {Kind.DATE, Kind.TIMESTAMP}, {Kind.BOOLEAN})


def open_for(
    workspace: Workspace,
    source: object,
    needed: Sequence[Column],
    others: Literal["none", "as written", "typed"] = "none",
) -> Source:
    """A file's cells stay text wherever the model expects text. `others` says how the other columns are wanted."""
    texts = [each.name for each in needed if each.kind is Kind.TEXT]
    values = None if others == "typed" else [each.name for each in needed if each.kind is not Kind.TEXT]
    opened = open_source(
        workspace, source, Needs(keys=texts, values=values, passes_on=others == "as written")
    )
    # A column with no values has no type to speak of.
    doubtful = [opened.column(each.name) for each in needed if not _fits(each, opened.column(each.name))]
    empty = [each for each in doubtful if _is_empty(workspace, opened, each)]
    columns = [Column(each.name, _NO_TYPE) if each in empty else each for each in opened.columns]
    return replace(opened, columns=columns)


def _fits(expected: Column, found: Column) -> bool:
    return expected.kind is Kind.TEXT or any({expected.kind, found.kind} <= kinds for kinds in _COMPARABLE)


def _is_empty(workspace: Workspace, source: Source, of: Column) -> bool:
    asked = "SELECT 1 FROM $rows AS r WHERE LOWER(CAST($value AS TEXT)) NOT IN ($missing) LIMIT 1"
    return not workspace.fetch(
        inline("is_empty", asked, rows=source.relation, value=column(of.name), missing=MISSING)
    )


def reader(expected: Sequence[Column], available: Sequence[Column]) -> ValueOf:
    values = {each.name: _read(each, find(available, each.name)) for each in expected}
    return lambda name: values[name].copy()


def _read(expected: Column, found: Column) -> Node:
    if expected.kind is Kind.TEXT:
        return plain_value(found) if plain_column(found).kind is Kind.TEXT else as_text(found)
    if found.type == _NO_TYPE:
        return cast(None, expected.type)
    if not _fits(expected, found):
        raise SqlmineError(
            f"The column {found.name!r} holds {found.kind} values here, but {expected.kind} values in the model."
        )
    if expected.type.this is exp.DataType.Type.FLOAT and found.type != expected.type:
        return cast(plain_value(found), "FLOAT")
    return plain_value(found)


def confusion(
    workspace: Workspace, rule_list: RuleList, source: object, run: Run
) -> Counter[tuple[Any, Any]]:
    """How many rows have each (actual, predicted) pair of classes."""
    target = rule_list.target
    opened = open_for(workspace, source, [*rule_list.attributes, target])
    value_of = reader([*rule_list.attributes, target], opened.columns)
    most = 100 * MAX_CLASSES
    model = Expressions(rule_list, Tests(value_of, workspace.engine))
    asked = query(
        "classification/model/count_confusion",
        actual=value_of(target.name),
        predicted=cast(model.prediction(), target.type),
        source=model.over(opened.relation),
        most=most,
    )
    with workspace.engine.snapshot():
        run.rows_read, run.rows_skipped = opened.count_rows(
            workspace, {"no target": is_missing(opened.column(target.name))}
        )
        pairs = workspace.fetch(asked)
    if len(pairs) == most:
        raise SqlmineError(f"The column {target.name!r} has far more values here than the model has classes.")
    run.parameters["source"] = opened.description
    return Counter(
        {
            (normalised(actual, target), normalised(predicted, target)): rows
            for actual, predicted, rows in pairs
        }
    )
