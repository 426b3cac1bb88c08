"""Which of the itemsets and rules the user wants, and the columns that they will have."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sqlmine.arguments import one_of
from sqlmine.association.measures import COUNTS, RANKINGS
from sqlmine.association.selection.sums import sum_columns
from sqlmine.engines.names import users_expression
from sqlmine.engines.queries import Sql, sql
from sqlmine.errors import SqlmineError, suggest
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.columns import refuse_collisions

ITEMSET_COLUMNS = ("itemset_id", "items", "size", "count", "support")
RULE_COLUMNS = ("rule_id", "rule", "lhs", "rhs", "itemset_id", "size", *COUNTS, *RANKINGS, "both_ways")
P_COLUMNS = ("p_value", "p_adjusted", "tests")
_LEVEL_COLUMNS = ("joined", "pruned", "counted", "frequent", "fate")


class Floor(NamedTuple):
    """The least value of a measure, and the keyword that set it."""

    keyword: str
    measure: str
    least: Fraction


@dataclass(frozen=True)
class RuleFilters:
    floors: list[Floor]
    prune: bool
    #: None if no p-values are wanted.
    correction: str | None
    max_p: Fraction | None


@dataclass(frozen=True)
class Selection:
    min_length: int
    only: str | None
    having: str | None
    top: int | None
    rank_by: str
    has_customers: bool
    #: None if the answers are itemsets.
    rules: RuleFilters | None

    @property
    def seeks_threshold(self) -> bool:
        """Whether the support threshold is only a floor. Being maximal, and the number of tests, need a fixed one."""
        needs_one = self.only == "maximal" or (self.rules and self.rules.correction)
        return bool(self.top) and self.rank_by in ("support", "count") and not needs_one

    @property
    def columns(self) -> list[str]:
        """Those of an answer, between its groups and its sums."""
        if not self.rules:
            return self.itemset_columns
        return [
            *RULE_COLUMNS,
            *["customers"] * self.has_customers,
            *(P_COLUMNS if self.rules.correction else ()),
        ]

    @property
    def itemset_columns(self) -> list[str]:
        return [*ITEMSET_COLUMNS, *["customers"] * self.has_customers]


class Having(NamedTuple):
    condition: Sql
    #: Whether the sums must be added up before the answers can be chosen.
    needs_sums: bool


def check_selection(selection: Selection, lines: Lines, dialect: str) -> Having:
    """Check the names in `having`, `rank_by` and `by` now, so that a slip of the pen does not cost a search."""
    sums = sum_columns(lines)
    known = [*selection.columns, *sums, *lines.by_names]
    condition, used = sql("TRUE"), list[str]()
    if selection.having is not None:
        condition, used = users_expression("having", selection.having, dialect)
    for name in used:
        if name.lower() not in map(str.lower, known):
            raise SqlmineError(
                f"`having` uses {name!r}, which is no column of the result.{suggest(name, known)}"
            )
    measures = [name for name in selection.columns if name in ("count", "customers", *RANKINGS)]
    one_of("rank_by", selection.rank_by, measures + sums)
    ours = {*selection.itemset_columns, *RULE_COLUMNS, *P_COLUMNS, *_LEVEL_COLUMNS, *map(str.lower, sums)}
    ours |= {"recommendation"} if selection.rules else set()
    refuse_collisions(lines.by, ours)
    # Every sum's name has this in it. A subquery may use one too.
    return Having(condition, bool(sums) and "_of_" in f"{selection.rank_by} {selection.having}".lower())
