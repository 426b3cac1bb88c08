"""What Apriori is to look for: how often an itemset must occur, and with what."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from sqlmine.arguments import Number, exact, whole
from sqlmine.engines.queries import Node, Table, column, node, sql
from sqlmine.errors import SqlmineError

DEFAULT_SUPPORT = Fraction(1, 100)
HIGH_HALF = 2**31


@dataclass(frozen=True)
class Threshold:
    """An itemset is frequent if it reaches both the share and the count."""

    share: Fraction = Fraction(0)
    count: int = 1

    @classmethod
    def of(cls, min_support: Number | None, min_count: int | None) -> Threshold:
        count = 1 if min_count is None else whole("min_count", min_count)
        if min_support is None and min_count is not None:
            return cls(count=count)
        share = DEFAULT_SUPPORT if min_support is None else exact("min_support", min_support)
        if not 0 < share <= 1:
            raise SqlmineError(
                f"`min_support` is a share of the baskets, above 0 and at most 1, not {min_support}. "
                "For a number of baskets, pass `min_count`."
            )
        return cls(share, count)

    def lowered(self, factor: int, floor: int) -> Threshold:
        return Threshold(self.share / factor, max(self.count // factor, floor))

    def remedy(self, *, has_groups: bool) -> str:
        """How to let in less. In a small group, even a high share is a count of one or two."""
        if self.share == 1:
            return "Raise `min_count`"
        return f"Raise the threshold from {self}" + ", raise `min_count`" * bool(has_groups and self.share)

    def __str__(self) -> str:
        share = [f"`min_support={float(self.share):g}`"] if self.share else []
        return " and ".join(share + [f"`min_count={self.count}`"] * (self.count > 1 or not share))


@dataclass(frozen=True)
class Search:
    threshold: Threshold
    max_length: int | None
    max_itemsets: int
    trace: bool = False
    #: Only an itemset that is frequent among the baskets with all these marks can be part of an answer.
    required: int = 0
    #: Pairs of items that may not share an itemset.
    related: Table | None = None
    #: Groups that have a threshold of their own.
    settled: Table | None = None
    #: The budget of the rules that will follow, if any will.
    max_rules: int | None = None
    #: The most pairs to list, in a search that the user did not ask for.
    max_pairs: int | None = None

    @property
    def units(self) -> int:
        """To narrow the search, a count has the marked baskets in its high half, and all of them in its low half.

        The threshold then tests the first, and the measures use the second.
        """
        return HIGH_HALF if self.required and not self.trace else 1

    def weight(self) -> Node:
        """What a basket `b` adds to a count."""
        if self.units == 1:
            return node(1)
        return sql(
            "CASE WHEN $is_marked THEN $both ELSE 1 END",
            is_marked=has_marks("b", self.required),
            both=self.units + 1,
        )


def has_marks(table: str, marks: int, among: int = 0) -> Node:
    """Whether a row has all these marks, and no other of `among`."""
    return sql("($own & $among) = $marks", own=column("marks", table), among=among | marks, marks=marks)
