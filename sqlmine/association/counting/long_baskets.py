"""A few huge baskets among ordinary ones, such as a stocktake, or all the sales with no customer.

Their pairs are too many to list. But fewer baskets than the threshold cannot make a pair frequent on their own,
so only the pairs that the others nearly make frequent need be looked up in them.
"""

from math import comb
from typing import NamedTuple

from sqlmine.engines.queries import Relation, Sql, Table, query, sql
from sqlmine.engines.workspace import Workspace

_ORDINARY_ITEMS = 1_000


class LongBaskets(NamedTuple):
    #: A test of a trimmed basket for being set aside; the lines of those that are; and their weight.
    test: Sql
    lines: Relation
    weight: int
    #: Of the long baskets that cannot be set aside: the greatest length, and their pairs.
    longest_left: int
    pairs_left: int


def set_aside(workspace: Workspace, baskets: Table, *, width: int, least: int) -> LongBaskets:
    """`width` bounds the length of a basket, and `least` is the lowest threshold."""
    asked = query("association/counting/count_long_baskets", baskets=baskets, ordinary=_ORDINARY_ITEMS)
    left = workspace.fetch(asked) if width > _ORDINARY_ITEMS else []
    test, weight = sql("FALSE"), 0
    while left and weight + left[-1][1] < least:
        length, own, _ = left.pop()
        test, weight = sql("ARRAY_LENGTH(codes) >= $length", length=length), weight + own
    lines = query("association/counting/long_basket_lines", baskets=baskets, is_long=test)
    pairs = sum(comb(length, 2) * count for length, _, count in left)
    return LongBaskets(
        test, workspace.store(lines) if weight else lines, weight, left[-1][0] if left else 0, pairs
    )
