"""Two item codes as one integer, so that GROUP BY counts pairs on a single key.

The codes of one group differ by less than `width`. So for a > b a pair has two digits in that base, and the pairs whose
larger code is one of some `anchors` take a dense range, in all the groups together:

    (a - first anchor) * width + (a - b)        | a - first anchor | a - b |

With anchors from 40 and a width of 10, the items 47 and 42 make 75. That is worked out for every pair in every basket,
so in as few steps as it can be:

>>> from sqlmine.engines.dialects import DIALECTS
>>> pairs = PairCodes(anchors=range(40, 50), width=10)
>>> [DIALECTS["duckdb"].render(each) for each in (pairs.of(47, 42), pairs.larger(75), pairs.smaller(75))]
['(CAST(47 AS INT) * 11 - 42) - 400', '40 + 75 // 10', '(40 + 75 // 10) - 75 % 10']
>>> pairs.possible
100
"""

from dataclasses import dataclass

from sqlmine.engines.expressions import cast
from sqlmine.engines.queries import Sql, sql


@dataclass(frozen=True)
class PairCodes:
    anchors: range
    width: int

    @property
    def possible(self) -> int:
        """Every code is below this."""
        return (self.anchors.stop - self.anchors.start) * self.width

    def of(self, larger: object, smaller: object) -> Sql:
        integer = "INT" if self.anchors.stop * (self.width + 1) < 2**31 else "BIGINT"
        pair = sql("$a * $factor - $b", a=cast(larger, integer), factor=self.width + 1, b=smaller)
        skipped = self.anchors.start * self.width
        return sql("$pair - $skipped", pair=pair, skipped=skipped) if skipped else pair

    def larger(self, pair: object) -> Sql:
        return sql("$first + $pair // $width", first=self.anchors.start, pair=pair, width=self.width)

    def smaller(self, pair: object) -> Sql:
        return sql("$larger - $pair % $width", larger=self.larger(pair), pair=pair, width=self.width)
