"""An itemset's items are the columns m1, m2, ..., in order. A list is far slower to carry from level to level."""

from sqlmine.engines.expressions import case, columns
from sqlmine.engines.queries import Sql, sql


def members(size: int, table: str | None = None) -> list[Sql]:
    return columns((f"m{position + 1}" for position in range(size)), table)


def with_item(old: list[Sql], item: Sql) -> list[Sql]:
    """One step of an insertion sort."""
    is_before = [sql("$item < $member", item=item, member=each) for each in old]
    between = [
        case([(is_before[n], old[n]), (is_before[n + 1], item)], old[n + 1]) for n in range(len(old) - 1)
    ]
    return [case([(is_before[0], item)], old[0]), *between, case([(is_before[-1], old[-1])], item)]
