"""Two counts in one BIGINT, so that the one SUM of a search gives both.

When some items are required, the threshold tests the marked baskets, which hold them all. The measures still need
every basket.

    bits    | 61 to 31       | 30 to 0     |
    count   | marked baskets | all baskets |

An itemset in five baskets, two of them marked, reaches a threshold of two but not of three:

>>> total = 2 * TWO_COUNTS.marked_weight + 3
>>> total >= 2 * TWO_COUNTS.unit, total >= 3 * TWO_COUNTS.unit, total % TWO_COUNTS.unit
(True, False, 5)
"""

from dataclasses import dataclass

from sqlmine.engines.expressions import case
from sqlmine.engines.queries import Sql, sql


@dataclass(frozen=True)
class Counts:
    #: What a threshold of one basket comes to.
    unit: int

    @property
    def marked_weight(self) -> int:
        return self.unit + 1

    def weight(self, is_marked: Sql) -> Sql:
        """What a basket adds to a sum."""
        return case([(is_marked, self.marked_weight)], 1)

    def of_all_baskets(self, total: Sql) -> Sql:
        return total if self.unit == 1 else sql("$total % $unit", total=total, unit=self.unit)


ONE_COUNT, TWO_COUNTS = Counts(1), Counts(2**31)
