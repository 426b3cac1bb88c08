"""Class counts for buckets of neighbouring values, so that an exact threshold needs no count for every value.

A value's code is its attribute, then a bit that says it is known, then its rank, spread over the remaining bits.
Dropping low bits so makes at most the same number of buckets of every attribute. An attribute's commonest value
is never counted: it has what the others leave.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sqlmine.engines.queries import Node, Query, cast, column, inline, node, query, sql, union_all
from sqlmine.sources.tables.decision_table import Attribute, DecisionTable
from sqlmine.sources.tables.shuffle import in_order_of_name

Integers: TypeAlias = NDArray[np.int64]

# A first count makes 2 ** 8 buckets of an attribute, or 2 ** 16 when few rows are there to fill them.
_COARSE_BITS, _FINE_BITS, _FEW_ROWS = 8, 16, 1_000
_SPLIT_BITS = 11
_EVERY_ROW = -1


@dataclass(frozen=True)
class Histogram:
    """Buckets in order: the first code of each, how many low bits it drops, and its (positive, total) weights."""

    codes: Integers
    bits: Integers
    weights: Integers
    #: The weights of all the rows.
    whole: Integers

    def __getitem__(self, chosen: NDArray[np.bool_] | Integers) -> Histogram:
        return Histogram(self.codes[chosen], self.bits[chosen], self.weights[chosen], self.whole)


class Buckets:
    def __init__(self, table: DecisionTable) -> None:
        self._table, self.attributes = table, in_order_of_name(table.attributes.values())
        needed = np.array([(each.size - 1).bit_length() for each in self.attributes])
        self._rank_bits = int(needed.max())
        self._spread = self._rank_bits - needed
        self._few = _FEW_ROWS * sum(table.examples.class_weights) // sum(table.examples.class_sizes)
        commonest = table.workspace.engine.lookup(
            query(
                "classification/ripper/commonest_codes",
                rows=table.rows,
                codes=node(self._codes()),
                span=2 << self._rank_bits,
            )
        )
        self._commonest = np.array([commonest[position] for position in range(len(self.attributes))])

    def codes(self) -> Node:
        """The expression for the list of codes that a row is counted under."""
        codes = map(
            lambda code, other: sql("NULLIF($a, $b)", a=code, b=int(other)), self._codes(), self._commonest
        )
        return sql("LIST_FILTER($codes, lambda x: x IS NOT NULL)", codes=node([_EVERY_ROW, *codes]))

    def _codes(self) -> list[Node]:
        kind = "INT" if len(self.attributes) << self._rank_bits < 2**29 else "BIGINT"
        return [
            sql(
                "$first + COALESCE($known + ($rank - 1) * $step, 0)",
                first=cast(position << self._rank_bits + 1, kind),
                known=1 << self._rank_bits,
                rank=column(each.coded),
                step=1 << int(self._spread[position]),
            )
            for position, each in enumerate(self.attributes)
        ]

    def position(self, codes: Integers) -> Integers:
        """Of each code's attribute."""
        return codes >> self._rank_bits + 1

    def is_known(self, codes: Integers) -> NDArray[np.bool_]:
        return (codes >> self._rank_bits & 1).astype(bool)

    def is_one_value(self, of: Histogram) -> NDArray[np.bool_]:
        return np.asarray(of.bits <= self._spread[self.position(of.codes)])

    def value(self, code: int) -> tuple[Attribute, int]:
        position, rest = divmod(code, 2 << self._rank_bits)
        return self.attributes[position], 1 + (rest - (1 << self._rank_bits) >> int(self._spread[position]))

    def count(self, rules: Sequence[tuple[Query, int | None]], **rows: object) -> list[Histogram]:
        """A histogram for each rule, which comes with the weight that it covers if that is known."""
        sizes = [_FINE_BITS if weight and weight <= self._few else _COARSE_BITS for _, weight in rules]
        bits = [max(self._rank_bits - size, 0) for size in sizes]
        found = self._fetch(
            [_counted(part, rule, bits[part], True, rows) for part, (rule, _) in enumerate(rules)]
        )
        starts, histograms = np.arange(len(self.attributes)) << self._rank_bits + 1, []
        for part in range(len(rules)):
            own = found[found[:, 0] == part]
            whole = own[own[:, 1] < 0, 2:].sum(axis=0)
            attributes = Histogram(starts, starts, np.tile(whole, (len(starts), 1)), whole)
            histograms.append(self._divided(attributes, own[own[:, 1] >= 0], bits[part]))
        return histograms

    def split(
        self, histogram: Histogram, chosen: NDArray[np.bool_], rule: Query, **rows: object
    ) -> Histogram:
        """With finer buckets in place of the chosen ones, which are of one size."""
        parents, others = histogram[chosen], histogram[~chosen]
        coarse = int(parents.bits[0])
        bits = max(coarse - max(_SPLIT_BITS - len(parents.codes).bit_length(), 1), 0)
        is_wanted = inline(
            "wanted", "(code & $mask) IN ($codes)", mask=-1 << coarse, codes=parents.codes.tolist()
        )
        finer = self._divided(parents, self._fetch([_counted(0, rule, bits, is_wanted, rows)]), bits)
        codes, sizes, weights = (
            np.concatenate([getattr(each, name) for each in (others, finer)])
            for name in ("codes", "bits", "weights")
        )
        return Histogram(codes, sizes, weights, histogram.whole)[codes.argsort()]

    def _fetch(self, parts: list[Query]) -> Integers:
        found = self._table.workspace.fetch(union_all(parts) if parts[1:] else parts[0])
        return np.array(found, dtype=np.int64).reshape(-1, 4)

    def _divided(self, parents: Histogram, found: Integers, bits: int) -> Histogram:
        """The counted parts of the parents, with what is left of each added to its commonest value's part."""
        left = parents.weights.copy()
        np.subtract.at(left, parents.codes.searchsorted(found[:, 1], "right") - 1, found[:, 2:])
        has_rest = left[:, 1] > 0
        commonest = self._commonest[self.position(parents.codes[has_rest])] & -1 << bits
        codes, places = np.unique(np.concatenate([found[:, 1], commonest]), return_inverse=True)
        weights = np.zeros((len(codes), 2), np.int64)
        np.add.at(weights, places, np.concatenate([found[:, 2:], left[has_rest]]))
        return Histogram(codes, np.full_like(codes, bits), weights, parents.whole)


def _counted(part: int, rule: Query, bits: int, is_wanted: Query | bool, rows: dict[str, object]) -> Query:
    return query(
        "classification/ripper/count_buckets",
        part=part,
        covers=rule,
        mask=-1 << bits,
        is_wanted=is_wanted,
        **rows,
    )
