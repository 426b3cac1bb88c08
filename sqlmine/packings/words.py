"""A set of any size as bits: one long integer in Python, and the BIGINT columns w0, w1, ... in SQL.

A word leaves its sign bit alone, so that every engine shifts and compares it alike.

    the integer   ... | bits 125 to 63 | bits 62 to 0 |
    the columns   ... |       w1       |      w0      |

>>> words = Words.holding(70)
>>> words.split(2**64 + 5)
[5, 2]
>>> joined([5, 2]) == 2**64 + 5
True
>>> list(members(0b1010))
[2, 8]
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from sqlmine.engines.expressions import all_of, column, combined
from sqlmine.engines.queries import Sql, sql
from sqlmine.engines.types import Column, schema

WORD_BITS = 63


@dataclass(frozen=True)
class Words:
    """All the words of a set, or some of them."""

    numbers: Sequence[int]

    @classmethod
    def holding(cls, bits: int) -> Words:
        return cls(range(max(ceil(bits / WORD_BITS), 1)))

    def columns(self, prefix: str = "w") -> list[Sql]:
        return [column(f"{prefix}{number}") for number in self.numbers]

    def schema(self, prefix: str = "w") -> list[Column]:
        return schema(**{f"{prefix}{number}": "BIGINT" for number in self.numbers})

    def split(self, bits: int) -> list[int]:
        return [(bits >> number * WORD_BITS) % 2**WORD_BITS for number in self.numbers]

    def overlap(self, first: str, second: str, prefix: str = "w") -> Sql:
        """Whether the sets in two tables share a bit. The second one's words may have another `prefix`."""
        common = [
            sql("$a & $b", a=column(f"w{n}", first), b=column(f"{prefix}{n}", second)) for n in self.numbers
        ]
        return sql("$common <> 0", common=combined("|", common))

    def shared(self, first: str, second: str) -> Sql:
        """How many bits the sets in two tables share."""
        template = "CAST(BIT_COUNT($a & $b) AS BIGINT)"
        return combined(
            "+", [sql(template, a=column(f"w{n}", first), b=column(f"w{n}", second)) for n in self.numbers]
        )

    def equal(self, first: str, second: str) -> Sql:
        return all_of(
            sql("$a = $b", a=column(f"w{n}", first), b=column(f"w{n}", second)) for n in self.numbers
        )


def joined(words: Sequence[int]) -> int:
    return sum(bits << number * WORD_BITS for number, bits in enumerate(words))


def members(bits: int) -> Iterator[int]:
    """Each bit that is set, as a set of its own, from the lowest up."""
    while bits:
        yield (lowest := bits & -bits)
        bits ^= lowest
