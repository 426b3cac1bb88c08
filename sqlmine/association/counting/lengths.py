"""How long the baskets are, which decides how they are counted.

A few may be giants, such as a stocktake, or all the sales with no customer. Their pairs are too many to list. But fewer
baskets than the threshold cannot make a pair frequent on their own, so they are set aside, and only the pairs that the
others nearly make frequent are looked up in them.
"""

from collections.abc import Iterable
from math import comb
from typing import NamedTuple

from sqlmine.engines.base import Row
from sqlmine.engines.queries import Sql, Table, query, sql
from sqlmine.engines.workspace import Workspace

#: Only a basket with more items can be a giant, or count against the budget.
VERY_LONG = 1_000


class Lengths(NamedTuple):
    #: A test of a basket, and the number and the weight of those that pass it.
    is_giant: Sql
    giants: int
    giants_weight: int
    #: Of the ordinary baskets, which are all the others: their lines, their pairs, the greatest length, and the pairs
    #: of the very long ones that are too many to set aside.
    lines: int
    pairs: int
    longest: int
    unavoidable_pairs: int

    @classmethod
    def of(cls, workspace: Workspace, baskets: Table, least_count: int) -> Lengths:
        everything = workspace.fetch(query("association/counting/count_lengths", baskets=baskets))
        left, weight = [*everything], 0
        while left and left[-1][0] > VERY_LONG and weight + left[-1][1] < least_count:
            weight += left.pop()[1]
        unavoidable = _pairs(each for each in left if each[0] > VERY_LONG)
        # Setting them aside lowers the others' threshold, which pays only if they hold most of the pairs.
        if _pairs(everything) <= 2 * _pairs(left):
            left, weight = everything, 0
        longest, lines = left[-1][0] if left else 0, sum(length * count for length, _, count in left)
        is_giant = sql("ARRAY_LENGTH(codes) > $longest", longest=longest) if weight else sql("FALSE")
        giants = sum(count for _, _, count in everything[len(left) :])
        return cls(is_giant, giants, weight, lines, _pairs(left), longest, unavoidable)


def _pairs(lengths: Iterable[Row]) -> int:
    return sum(comb(length, 2) * count for length, _, count in lengths)
