"""The values that an attribute can take, reduced to one for each set that the rules tell apart."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor, isfinite
from typing import Any, TypedDict

from sqlmine.classification.model.rule_list import Rule, mentioned
from sqlmine.engines.moments import DAY, moment_at, nanoseconds
from sqlmine.engines.queries import inline, select, sql, union_all
from sqlmine.engines.types import Column, Kind
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.examples import Examples
from sqlmine.sources.values import between, normalised

#: A model keeps the labels of a tested column that has at most this many, to tell when new data has others.
MAX_KEPT_LABELS = 1_000


class Observed(TypedDict):
    """What the examples showed of an attribute, beyond the labels that the rules name."""

    has_missing: bool
    other_label: str | None


def all_labels(examples: Examples, attributes: Sequence[Attribute]) -> dict[str, list[str]]:
    labelled = [each for each in attributes if each.column.kind is Kind.TEXT and each.size <= MAX_KEPT_LABELS]
    template = "SELECT $position AS position, value FROM $entries AS e"
    parts = [
        inline("labels", template, position=n, entries=each.entries()) for n, each in enumerate(labelled)
    ]
    labels: dict[str, list[str]] = {each.name: [] for each in labelled}
    for position, label in sorted(examples.workspace.fetch(union_all(parts)) if parts else []):
        labels[labelled[position].name].append(label)
    return labels


def observed_domains(
    examples: Examples, attributes: Sequence[Attribute], rules: Sequence[Rule]
) -> dict[str, Observed]:
    texts = [each.name for each in attributes if each.column.kind is Kind.TEXT]
    firsts = [
        sql("MIN($v) FILTER (WHERE $v NOT IN ($named))", v=examples.values[name], named=tuple(named))
        if (named := mentioned(rules, name))
        else sql("MIN($v)", v=examples.values[name])
        for name in texts
    ]
    asked = select("other_labels", firsts, examples.rows)
    others = dict(zip(texts, examples.workspace.fetch_row(asked), strict=True)) if texts else {}
    return {
        each.name: Observed(has_missing=each.known < examples.count, other_label=others.get(each.name))
        for each in attributes
    }


def representatives(of: Column, rules: Sequence[Rule], observed: Observed) -> list[Any]:
    named = mentioned(rules, of.name)
    values: list[Any]
    if of.kind is Kind.BOOLEAN:
        values = [False, True]
    elif of.kind is Kind.TEXT:
        values = [*named, *([] if observed["other_label"] is None else [observed["other_label"]])]
    elif of.kind is Kind.INTEGER:
        values = sorted(
            {whole for value in named for whole in (ceil(value) - 1, floor(value), floor(value) + 1)}
        )
    else:
        values = _around(named, of)
    return [*(values or ["any value"]), *([None] if observed["has_missing"] else [])]


def _around(named: list[Any], of: Column) -> list[Any]:
    """Each threshold, a value in each gap between two, and one beyond each end."""

    def beyond(value: Any, sign: int) -> Any:
        if not of.kind.is_number:
            return moment_at(nanoseconds(value) + sign * DAY, of)
        return normalised(value + sign * max(abs(value), 1), of) if isfinite(value) else value

    gaps = [between(low, high, of, fallback=low) for low, high in pairwise(named)]
    return sorted({*named, *gaps, beyond(named[0], -1), beyond(named[-1], 1)}) if named else []
