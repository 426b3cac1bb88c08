"""Class counts for buckets of neighbouring values, so that an exact threshold needs no count for every value.

A bucket is the codes that differ only in their low bits: see `BucketCodes`. One code of each attribute is never
counted, and has what the others leave: its commonest value's, or if it is mostly missing, that of a missing value.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sqlmine.classification.counting.questions import Floats, Integers, Question, Truths
from sqlmine.classification.counting.searches import Search
from sqlmine.engines.expressions import array, column
from sqlmine.engines.queries import Relation, Sql, sql
from sqlmine.packings.value_codes import BucketCodes
from sqlmine.sources.tables.attributes import MAX_LABELS, Attribute
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.shuffle import in_order_of_name

# The ordered attributes share about this many buckets, but each may have the fewest. A label has one to itself.
_BUCKETS, _FEWEST_BUCKETS = 5_000, 256
# So few rows cannot fill many buckets, so theirs drop fewer bits.
_FEW_ROWS, _FINER_BITS = 1_000, 8
_SPLIT_BITS = 11
_EVERY_ROW = 0


class Covered(NamedTuple):
    """The rows that pass a test. They have `Buckets.codes`, and a class."""

    rows: Relation
    test: Sql
    label: Sql
    #: For each class, the rows of evidence that a weight of 1 stands for. With none, it is only carried along.
    evidence: Floats

    def ask(self, keys: Sql, mask: int = -1) -> Question:
        return Question(self.rows, self.test, keys, self.label, len(self.evidence), mask)


class Histogram(NamedTuple):
    """Buckets of known values, in order: the first code of each, its attribute, and how many low bits it drops."""

    codes: Integers
    positions: Integers
    bits: Integers
    #: A row for each class, and a column for each bucket; and each class's weight among all the rows.
    weights: Integers
    whole: Integers

    def taken(self, places: Integers) -> Histogram:
        parts = (each.take(places, axis=-1) for each in self[:4])
        return Histogram._make([*parts, self.whole])


class Buckets:
    def __init__(self, table: DecisionTable) -> None:
        self.examples, self.attributes = table.examples, in_order_of_name(table.attributes.values())
        self.is_ordered = np.array([each.is_ordered for each in self.attributes])
        self.coding = BucketCodes.of_sizes(
            [each.size for each in self.attributes], _most_buckets(self.attributes)
        )
        self._starts, self._shifts = np.array(self.coding.starts), np.array(self.coding.shifts)
        self._codes = [self.coding.of(n, column(each.coded)) for n, each in enumerate(self.attributes)]
        commonest = [
            self.coding.code(n, each.commonest if 2 * each.known > self.examples.count else 0)
            for n, each in enumerate(self.attributes)
        ]
        self._commonest = np.array(commonest)
        template = "LIST_FILTER([$every_row, NULLIF($codes, $commonest)], lambda x: x IS NOT NULL)"
        #: The expression for the list that a row is counted under, to be stored as `codes`.
        self.codes = sql(template, every_row=_EVERY_ROW, codes=self._codes, commonest=commonest)

    def is_one_value(self, of: Histogram) -> Truths:
        return np.asarray(of.bits <= self._shifts[of.positions])

    def ranks(self, of: Histogram, bucket: int) -> tuple[Attribute, int, int]:
        """A bucket's attribute, and its first and last rank."""
        position, code, bits = int(of.positions[bucket]), int(of.codes[bucket]), int(of.bits[bucket])
        attribute, last = self.attributes[position], self.coding.rank(position, code + (1 << bits) - 1)
        return attribute, self.coding.rank(position, code), min(last, attribute.size)

    def count(self, covered: Covered, weight: int | None) -> Search[Histogram]:
        """`weight` is that of the rows, if it is known."""
        few = _FEW_ROWS * sum(self.examples.class_weights) // self.examples.count
        finer = _FINER_BITS if weight is not None and weight <= few else 0
        bits = max(self.coding.low_bits - finer, 0)
        ((codes, weights),) = yield [covered.ask(column("codes"), -1 << bits)]
        whole, ends = weights[:, :1].sum(axis=1), codes.searchsorted(self._starts)
        running = np.hstack([np.zeros_like(whole)[:, None], weights.cumsum(axis=1)])
        rest = whole[:, None] - np.diff(running[:, ends])
        codes, weights = _merged([codes[1:], self._commonest & -1 << bits], [weights[:, 1:], rest])
        positions = self._starts.searchsorted(codes, "right") - 1
        is_known = codes != self._starts[positions]
        histogram = Histogram(codes, positions, np.full_like(codes, bits), weights, whole)
        return histogram.taken(np.flatnonzero(is_known & weights.any(axis=0)))

    def split(self, histogram: Histogram, chosen: Integers, covered: Covered) -> Search[Histogram]:
        """With finer buckets in place of the chosen ones."""
        parents: dict[tuple[int, int], list[int]] = {}
        for code, position, bits in zip(*(each[chosen].tolist() for each in histogram[:3]), strict=True):
            parents.setdefault((position, bits), []).append(code)
        questions, sizes = [], []
        for (position, bits), codes in parents.items():
            sizes.append(max(bits - max(_SPLIT_BITS - len(codes).bit_length(), 1), 0))
            code = self._codes[position]
            template = "$test AND ($code & $mask) IN ($codes)"
            test = sql(template, test=covered.test, code=code, mask=-1 << bits, codes=tuple(codes))
            questions.append(covered._replace(test=test).ask(array([code]), -1 << sizes[-1]))
        parts = [histogram.taken(np.delete(np.arange(len(histogram.codes)), chosen))[:4]]
        for (position, _), bits, (keys, weights) in zip(parents, sizes, (yield questions), strict=True):
            parts.append((keys, np.full_like(keys, position), np.full_like(keys, bits), weights))
        joined = Histogram._make(
            [*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)), histogram.whole]
        )
        return joined.taken(joined.codes.argsort(kind="stable"))


def _most_buckets(attributes: Sequence[Attribute]) -> list[int]:
    most, sizes = _FEWEST_BUCKETS, [each.size for each in attributes if each.is_ordered]
    while 2 * most < _BUCKETS and sum(min(size, 2 * most) for size in sizes) <= _BUCKETS:
        most *= 2
    return [most if each.is_ordered or each.size > MAX_LABELS else each.size for each in attributes]


def _merged(codes: Sequence[Integers], weights: Sequence[Integers]) -> tuple[Integers, Integers]:
    """In order, with the weights of equal codes added up."""
    order = (everything := np.concatenate(codes)).argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(everything[order], prepend=-1))
    return everything[order[firsts]], np.add.reduceat(np.hstack(weights).take(order, axis=1), firsts, axis=1)
