"""What the searches for itemsets and for rules are to look for, and within what budget."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import NamedTuple

from sqlmine.arguments import Number, exact
from sqlmine.association.keywords import DEFAULT_SUPPORT, ENOUGH_BASKETS
from sqlmine.engines.expressions import cast, column
from sqlmine.engines.queries import Sql, Table, sql
from sqlmine.engines.ratios import bounded
from sqlmine.errors import BudgetError, SqlmineError
from sqlmine.packings.two_counts import ONE_COUNT, TWO_COUNTS, Counts

ONE_HABIT = " In a small group, many answers may be one shopper's habit: pass `customer` and `min_customers`."


@dataclass(frozen=True)
class Threshold:
    """An itemset is frequent if it reaches both the share and the count."""

    share: Fraction = Fraction(0)
    count: int = 1

    @classmethod
    def of(cls, min_support: Number | None, min_count: int | None, *, has_groups: bool) -> Threshold:
        """In a small group the default share would be a single basket."""
        count = min_count or (ENOUGH_BASKETS if has_groups and min_support is None else 1)
        if min_support is None and min_count is not None:
            return cls(count=count)
        share = exact("min_support", DEFAULT_SUPPORT if min_support is None else min_support)
        if not 0 < share <= 1:
            raise SqlmineError(
                f"`min_support` is a share of the baskets, above 0 and at most 1, not {min_support}. "
                "For a number of baskets, pass `min_count`."
            )
        return cls(share, count)

    def least_count(self, baskets: object) -> Sql:
        """Among so many baskets. The share is rounded up in integers."""
        p, q = (cast(term, "DECIMAL(38, 0)") for term in bounded(self.share).as_integer_ratio())
        scaled = sql("CAST($baskets AS DECIMAL(38, 0)) * $p + ($q - 1)", baskets=baskets, p=p, q=q)
        template = "GREATEST(CAST(ROUND(($scaled - $scaled % $q) / $q) AS BIGINT), $count)"
        return sql(template, scaled=scaled, q=q, count=self.count)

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
    #: The fewest customers behind an itemset. None if they are not counted.
    min_customers: int | None = None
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
    def max_candidates(self) -> int:
        """Of one level."""
        return 2 * self.max_itemsets

    @property
    def packing(self) -> Counts:
        return TWO_COUNTS if self.required and not self.trace else ONE_COUNT

    @property
    def weight(self) -> Sql | None:
        """What a basket of the items `i` adds to a count, unless that is always 1."""
        is_marked = sql("(BIT_OR(i.marks) & $all) = $all", all=self.required)
        return TWO_COUNTS.weight(is_marked) if self.packing is TWO_COUNTS else None

    def fewest_lines(self, baskets: object) -> Sql | int:
        """An item with fewer, among so many baskets, is of no interest."""
        return 1 if self.trace else self.threshold.least_count(baskets)


@dataclass(frozen=True)
class RuleSearch:
    min_confidence: Fraction
    max_rhs: int | None
    max_rules: int


class OverBudget(NamedTuple):
    """What a search returns if it outgrows its budget. That is an error only if the user asked for this search."""

    message: str


def within_budget[Outcome](outcome: Outcome | OverBudget) -> Outcome:
    if isinstance(outcome, OverBudget):
        raise BudgetError(outcome.message)
    return outcome


def splits(size: int, max_rhs: int | None) -> int:
    """How many rules an itemset can make."""
    return sum(comb(size, right) for right in range(1, size)[:max_rhs])


def has_marks(table: str, marks: int, among: int = 0) -> Sql:
    """Whether a row has all these marks, and no other of `among`."""
    return sql("($own & $among) = $marks", own=column("marks", table), among=among | marks, marks=marks)
