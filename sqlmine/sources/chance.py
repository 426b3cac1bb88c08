"""Seeded chance in integer arithmetic, which is the same on every engine."""

from random import Random

from sqlmine.engines.queries import Sql, sql

#: A prime whose square fits in a BIGINT.
PRIME = 2**31 - 1


def mixed(number: Sql, chance: Random) -> Sql:
    """Scramble a non-negative BIGINT into the range below `PRIME`."""
    for _ in range(2):
        a, b = chance.randrange(1, PRIME), chance.randrange(PRIME)
        linear = sql("($x % $prime * $a + $b) % $prime", x=number, a=a, b=b, prime=PRIME)
        number = sql("$x * $x % $prime", x=linear, prime=PRIME)
    return number
