"""One value of one attribute as one integer, so that a row is a list and one GROUP BY counts every attribute.

    attribute * stride + rank        | attribute | rank |        rank 0 is a missing value

>>> ValueCodes(stride=10).split(37)  # the seventh value of attribute 3
(3, 7)

RIPPER counts buckets of neighbouring values, by dropping a code's low bits. So there the stride is a power of two,
a missing value has a bit to itself, and each attribute's ranks are spread over the same bits:

    | attribute | is known | rank - 1, moved up to the top |

With attributes of 8 and of 2 values, the ranks get three bits:

>>> codes = SpreadCodes.of_sizes([8, 2])
>>> codes.value(0b0_1_100), codes.value(0b1_1_100)
((0, 5), (1, 2))
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlmine.engines.expressions import cast
from sqlmine.engines.queries import Sql, sql


@dataclass(frozen=True)
class ValueCodes:
    stride: int

    def of(self, ranks: Mapping[int, Sql]) -> list[Sql]:
        """A row's codes, from each attribute's rank, which may be NULL."""
        kind = "INT" if self.stride * (1 + max(ranks)) < 2**30 else "BIGINT"
        return [
            sql("$first + COALESCE($rank, 0)", first=cast(attribute * self.stride, kind), rank=rank)
            for attribute, rank in ranks.items()
        ]

    def split(self, code: int) -> tuple[int, int]:
        """The attribute and the rank."""
        return divmod(code, self.stride)


@dataclass(frozen=True)
class SpreadCodes(ValueCodes):
    rank_bits: int
    #: How far each attribute's ranks are moved up.
    shifts: Sequence[int]

    @classmethod
    def of_sizes(cls, sizes: Sequence[int]) -> SpreadCodes:
        needed = [(size - 1).bit_length() for size in sizes]
        return cls(2 << max(needed), max(needed), [max(needed) - bits for bits in needed])

    @property
    def known_bit(self) -> int:
        return 1 << self.rank_bits

    def of(self, ranks: Mapping[int, Sql]) -> list[Sql]:
        spread = partial(sql, "$known + ($rank - 1) * $step", known=self.known_bit)
        return super().of({n: spread(rank=rank, step=1 << self.shifts[n]) for n, rank in ranks.items()})

    def value(self, code: int) -> tuple[int, int]:
        """The attribute and the rank of a known value."""
        attribute, spread = self.split(code)
        return attribute, 1 + ((spread - self.known_bit) >> self.shifts[attribute])
