"""Grow rules on the growing set, one condition at a time, by FOIL's information gain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import log2
from operator import itemgetter

from sqlmine.classification.conditions import Condition, Conjunction, covers
from sqlmine.engines.base import Row
from sqlmine.engines.queries import Query, as_query, query, union_all
from sqlmine.sources.cuts import PLACES
from sqlmine.sources.decision_table import DecisionTable
from sqlmine.sources.examples import UNIT

# With no more values than this, their counts are cheaper to fetch than a shortlist is to compute.
_FEW_VALUES = 1_000
_SIDES = ("=", ">=", "<=")


def foil_gain(positive: int, total: int, positive_before: int, total_before: int) -> float:
    """JRip's form, which adds one row above and below each ratio."""
    return (
        positive
        / UNIT
        * log2((positive + UNIT) / (total + UNIT) * (total_before + UNIT) / (positive_before + UNIT))
    )


class Grower:
    def __init__(self, table: DecisionTable, min_coverage: int, max_conditions: int | None) -> None:
        self._table, self._least, self._longest = table, min_coverage * UNIT, max_conditions
        self._has_few_values = sum(each.size for each in table.attributes.values()) <= _FEW_VALUES
        self._is_ordered = as_query("is_ordered", table.is_ordered())

    def grow(
        self, rows: Query, is_growing: Query, label: int, starts: Sequence[Conjunction]
    ) -> list[Conjunction]:
        """Grow a rule from each start. They grow side by side, in the same queries."""
        rules = list(starts)
        growing = [part for part, rule in enumerate(rules) if len(rule) != self._longest]
        while growing:
            common = {"rows": rows, "is_growing": is_growing, "label": label}
            parts = [
                query("classification/ripper/growing_rows", part=part, covers=covers(rules[part]), **common)
                for part in growing
            ]
            growing = []
            for part, candidates in groupby(self._candidates(parts), itemgetter(0)):
                if (best := _greatest_gain(candidates)) is None:
                    continue
                _, code, side, positive, total, *_ = best
                if positive >= self._least:
                    index, rank = divmod(code, self._table.stride)
                    rules[part] += (Condition(self._table.attributes[index].coded, _SIDES[side], rank),)
                    if positive < total and len(rules[part]) != self._longest:
                        growing.append(part)
        return rules

    def _candidates(self, parts: list[Query]) -> Iterable[Row]:
        """Rows of (part, code, side, positive, total, positive before, total before), in that order."""
        table = self._table
        counts = query(
            "classification/ripper/count_conditions", rows=union_all(parts) if parts[1:] else parts[0]
        )
        if self._has_few_values:
            return self._every_condition(sorted(table.workspace.fetch(counts)))
        shortlist = query(
            "classification/ripper/shortlist_conditions",
            counts=counts,
            stride=table.stride,
            is_ordered=self._is_ordered,
            unit=UNIT,
        )
        return sorted(table.workspace.fetch(shortlist))

    def _every_condition(self, counts: list[Row]) -> Iterator[Row]:
        stride = self._table.stride
        for (part, index), group in groupby(counts, lambda row: (row[0], row[1] // stride)):
            values = list(group)
            before = sum(row[2] for row in values), sum(row[3] for row in values)
            missing = values.pop(0)[2:] if values[0][1] % stride == 0 else (0, 0)
            if not self._table.attributes[index].is_ordered:
                yield from ((part, code, 0, positive, total, *before) for _, code, positive, total in values)
                continue
            positive_below = total_below = 0
            for _, code, positive, total in values:
                yield (
                    part,
                    code,
                    1,
                    before[0] - missing[0] - positive_below,
                    before[1] - missing[1] - total_below,
                    *before,
                )
                positive_below, total_below = positive_below + positive, total_below + total
                yield part, code, 2, positive_below, total_below, *before


def _greatest_gain(candidates: Iterable[Row]) -> Row | None:
    """It must be positive. Ties go to the first: the earlier attribute, the smaller value, >= before <=."""
    best, chosen = 0.0, None
    for candidate in candidates:
        if candidate[3] and (gain := foil_gain(*candidate[3:])) > best + 10**-PLACES:
            best, chosen = gain, candidate
    return chosen
