"""One value of one attribute as one integer, so that a row is a list and one GROUP BY counts every attribute.

    attribute * stride + rank        | attribute | rank |        rank 0 is a missing value

>>> ValueCodes(stride=10).split(37)  # the seventh value of attribute 3
(3, 7)

Learners count buckets of neighbouring values, by dropping a code's low bits. Bucket 0 is for every row. Then each
attribute has one for a missing value, and some for its ranks, which are spread over the low bits:

    | bucket | rank within it, moved up to the top |

An attribute of 8 values in at most 2 buckets needs two low bits. Its buckets are 1 to 3, and the next one's 4 to 6:

>>> codes = BucketCodes.of_sizes([8, 2], [2, 2])
>>> codes.rank(0, 0b10_00), codes.rank(0, 0b11_01), codes.rank(1, 0b110_00)
(1, 6, 2)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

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
class BucketCodes:
    low_bits: int
    #: For each attribute, how far its ranks are moved up, and its code for a missing value. One more start ends them.
    shifts: Sequence[int]
    starts: Sequence[int]

    @classmethod
    def of_sizes(cls, sizes: Sequence[int], most_buckets: Sequence[int]) -> BucketCodes:
        dropped = [((size - 1) // most).bit_length() for size, most in zip(sizes, most_buckets, strict=True)]
        low_bits = max(dropped)
        buckets = [2 + (size - 1 >> bits) for size, bits in zip(sizes, dropped, strict=True)]
        starts = [start << low_bits for start in accumulate(buckets, initial=1)]
        return cls(low_bits, [low_bits - bits for bits in dropped], starts)

    def of(self, attribute: int, rank: Sql) -> Sql:
        start, step = self.starts[attribute], 1 << self.shifts[attribute]
        number = partial(cast, to="INT" if self.starts[-1] < 2**30 else "BIGINT")
        before = number(start + (1 << self.low_bits) - step)
        return sql(
            "COALESCE($before + $rank * $step, $missing)",
            before=before,
            rank=rank,
            step=number(step),
            missing=start,
        )

    def code(self, attribute: int, rank: int) -> int:
        """Rank 0 is a missing value."""
        return self.starts[attribute] + (rank and (1 << self.low_bits) + (rank - 1 << self.shifts[attribute]))

    def rank(self, attribute: int, code: int) -> int:
        return 1 + (code - self.starts[attribute] - (1 << self.low_bits) >> self.shifts[attribute])
