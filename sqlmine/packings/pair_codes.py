"""Two item codes as one integer, so that GROUP BY counts pairs on a single key.

The codes of one group's shortlist differ by less than `width`. So for a > b a pair has two digits in that base,
and the pairs of all the groups together take a dense range:

    a * width + (a - b)        | a | a - b |

With a width of 10, the items 47 and 42 make 475. The sum is also a * (width + 1) - b, whose first term is worked
out once for all of a's partners:

>>> from sqlmine.engines.dialects import DIALECTS
>>> pairs = PairCodes(width=10)
>>> [DIALECTS["duckdb"].render(each) for each in (pairs.start(47), pairs.larger(475), pairs.smaller(475))]
['CAST(47 AS BIGINT) * 11', '475 // 10', '475 // 10 - 475 % 10']
"""

from dataclasses import dataclass

from sqlmine.engines.queries import Sql, sql


@dataclass(frozen=True)
class PairCodes:
    width: int

    def start(self, larger: object) -> Sql:
        """The pair's code is this, less the smaller item's."""
        return sql("CAST($a AS BIGINT) * $factor", a=larger, factor=self.width + 1)

    def larger(self, pair: object) -> Sql:
        return sql("$pair // $width", pair=pair, width=self.width)

    def smaller(self, pair: object) -> Sql:
        return sql("$pair // $width - $pair % $width", pair=pair, width=self.width)
