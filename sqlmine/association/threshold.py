"""How often an itemset must occur, as a share of the baskets or as a count."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from sqlmine.arguments import Number, exact, whole
from sqlmine.errors import SqlmineError

DEFAULT_SUPPORT = Fraction(1, 100)


@dataclass(frozen=True)
class Threshold:
    """An itemset is frequent if it reaches both the share and the count."""

    share: Fraction = Fraction(0)
    count: int = 1

    @classmethod
    def of(cls, min_support: Number | None, min_count: int | None) -> Threshold:
        if min_count is not None:
            if min_support is not None:
                raise SqlmineError("Pass `min_support` or `min_count`, not both.")
            return cls(count=whole("min_count", min_count))
        share = DEFAULT_SUPPORT if min_support is None else exact("min_support", min_support)
        if not 0 < share <= 1:
            raise SqlmineError(
                f"`min_support` is a share of the baskets, above 0 and at most 1, not {min_support}. "
                "For a number of baskets, pass `min_count`."
            )
        return cls(share=share)

    def lowered(self, factor: int, floor: int) -> Threshold:
        return Threshold(self.share / factor, max(self.count // factor, floor))

    def __str__(self) -> str:
        return f"`min_support={float(self.share):g}`" if self.share else f"`min_count={self.count}`"
