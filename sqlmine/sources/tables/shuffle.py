"""Seeded chance in integer arithmetic: the same splits on every engine, in any order of rows or columns."""

from collections.abc import Iterable, Mapping
from random import Random

from sqlmine.engines.queries import Query, Sql, Table, query, sql
from sqlmine.sources.tables.attributes import Attribute

#: A prime whose square fits in a BIGINT.
PRIME = 2**31 - 1


def mixed(number: Sql, chance: Random) -> Sql:
    """Scramble a non-negative BIGINT into the range below `PRIME`."""
    for _ in range(2):
        a, b = chance.randrange(1, PRIME), chance.randrange(PRIME)
        linear = sql("($x % $prime * $a + $b) % $prime", x=number, a=a, b=b, prime=PRIME)
        number = sql("$x * $x % $prime", x=linear, prime=PRIME)
    return number


def in_order_of_name(attributes: Iterable[Attribute]) -> list[Attribute]:
    return sorted(attributes, key=lambda each: (each.name.casefold(), each.name))


def shuffled(rows: Table, columns: Mapping[Attribute, Sql], chance: Random) -> Query:
    """The rows, with their `place` in a seeded order of each class."""
    return query(
        "sources/tables/shuffle_rows",
        rows=rows,
        columns=list(columns.values()),
        keys=[columns[each] for each in in_order_of_name(columns)],
        mixed=mixed(sql("CAST(number AS BIGINT)"), chance),
    )
