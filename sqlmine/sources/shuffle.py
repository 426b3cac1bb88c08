"""Seeded chance in integer arithmetic, so that every engine and every row order gives the same splits."""

from random import Random

from sqlmine.engines.queries import Node, Query, Table, query, sql

#: A prime whose square fits in a BIGINT.
PRIME = 2**31 - 1


def mixed(number: Node, chance: Random) -> Node:
    """Scramble a non-negative BIGINT into the range below `PRIME`."""
    for _ in range(2):
        linear = sql(
            "($x % $prime * $a + $b) % $prime",
            x=number,
            a=chance.randrange(1, PRIME),
            b=chance.randrange(PRIME),
            prime=PRIME,
        )
        number = sql("$x * $x % $prime", x=linear, prime=PRIME)
    return number


def shuffled(rows: Table, columns: list[Node], chance: Random) -> Query:
    """The rows, with their `place` in a seeded order of each class."""
    number = sql("CAST(number AS BIGINT)")
    return query(
        "sources/tables/shuffle_rows", rows=rows, columns=columns, keys=columns, mixed=mixed(number, chance)
    )
