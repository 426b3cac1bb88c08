"""Class counts for buckets of neighbouring values, so that an exact threshold needs no count for every value.

A bucket is the codes that differ only in their low bits: see `SpreadCodes`. So every attribute has at most the same
number of them. An attribute's commonest value is never counted: it has what the others leave.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import Query, Sql, query, sql, union_all
from sqlmine.packings.value_codes import SpreadCodes
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.decision_table import DecisionTable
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


class GrowingSet(NamedTuple):
    rows: Query
    is_growing: Sql
    #: The class whose rows are the positive ones.
    label: int


@dataclass(frozen=True)
class Buckets:
    table: DecisionTable
    attributes: list[Attribute]
    coding: SpreadCodes
    #: The expression for the list of codes that a row is counted under, and each attribute's code that is not.
    codes: Sql
    commonest: Integers

    @classmethod
    def of(cls, table: DecisionTable) -> Buckets:
        attributes = in_order_of_name(table.attributes.values())
        coding = SpreadCodes.of_sizes([each.size for each in attributes])
        codes = coding.of(dict(enumerate(columns(each.coded for each in attributes))))
        asked = query(
            "classification/ripper/commonest_codes", rows=table.rows, codes=codes, stride=coding.stride
        )
        commonest = [code for _, code in sorted(table.workspace.fetch(asked))]
        template = "LIST_FILTER([$every_row, NULLIF($codes, $commonest)], lambda x: x IS NOT NULL)"
        counted = sql(template, every_row=_EVERY_ROW, codes=codes, commonest=commonest)
        return cls(table, attributes, coding, counted, np.array(commonest))

    def position(self, codes: Integers) -> Integers:
        """Of each code's attribute."""
        return codes // self.coding.stride

    def is_known(self, codes: Integers) -> NDArray[np.bool_]:
        return (codes & self.coding.known_bit).astype(bool)

    def is_one_value(self, of: Histogram) -> NDArray[np.bool_]:
        return np.asarray(of.bits <= np.take(self.coding.shifts, self.position(of.codes)))

    def value(self, code: int) -> tuple[Attribute, int]:
        position, rank = self.coding.value(code)
        return self.attributes[position], rank

    def count(self, rules: Sequence[tuple[Sql, int | None]], rows: GrowingSet) -> list[Histogram]:
        """A histogram for each rule, which comes with the weight that it covers if that is known."""
        few = _FEW_ROWS * sum(self.table.examples.class_weights) // self.table.examples.count
        sizes = [_FINE_BITS if weight and weight <= few else _COARSE_BITS for _, weight in rules]
        bits = [max(self.coding.rank_bits - size, 0) for size in sizes]
        found = self._fetch(
            [_counted(part, rule, bits[part], True, rows) for part, (rule, _) in enumerate(rules)]
        )
        starts, histograms = np.arange(len(self.attributes)) * self.coding.stride, []
        for part in range(len(rules)):
            own = found[found[:, 0] == part]
            whole = own[own[:, 1] < 0, 2:].sum(axis=0)
            attributes = Histogram(starts, starts, np.tile(whole, (len(starts), 1)), whole)
            histograms.append(self._divided(attributes, own[own[:, 1] >= 0], bits[part]))
        return histograms

    def split(
        self, histogram: Histogram, chosen: NDArray[np.bool_], rule: Sql, rows: GrowingSet
    ) -> Histogram:
        """With finer buckets in place of the chosen ones, which are of one size."""
        parents, others = histogram[chosen], histogram[~chosen]
        coarse = int(parents.bits[0])
        bits = max(coarse - max(_SPLIT_BITS - len(parents.codes).bit_length(), 1), 0)
        is_wanted = sql("(code & $mask) IN ($codes)", mask=-1 << coarse, codes=parents.codes.tolist())
        finer = self._divided(parents, self._fetch([_counted(0, rule, bits, is_wanted, rows)]), bits)
        codes, sizes, weights = (
            np.concatenate([getattr(each, name) for each in (others, finer)])
            for name in ("codes", "bits", "weights")
        )
        return Histogram(codes, sizes, weights, histogram.whole)[codes.argsort()]

    def _fetch(self, parts: list[Query]) -> Integers:
        found = self.table.workspace.fetch(union_all(parts) if parts[1:] else parts[0])
        return np.array(found, dtype=np.int64).reshape(-1, 4)

    def _divided(self, parents: Histogram, found: Integers, bits: int) -> Histogram:
        """The counted parts of the parents, with what is left of each added to its commonest value's part."""
        left = parents.weights.copy()
        np.subtract.at(left, parents.codes.searchsorted(found[:, 1], "right") - 1, found[:, 2:])
        has_rest = left[:, 1] > 0
        commonest = self.commonest[self.position(parents.codes[has_rest])] & -1 << bits
        codes, places = np.unique(np.concatenate([found[:, 1], commonest]), return_inverse=True)
        weights = np.zeros((len(codes), 2), np.int64)
        np.add.at(weights, places, np.concatenate([found[:, 2:], left[has_rest]]))
        return Histogram(codes, np.full_like(codes, bits), weights, parents.whole)


def _counted(part: int, rule: Sql, bits: int, is_wanted: Sql | bool, rows: GrowingSet) -> Query:
    return query(
        "classification/ripper/count_buckets",
        part=part,
        covers=rule,
        mask=-1 << bits,
        is_wanted=is_wanted,
        **rows._asdict(),
    )
