"""Count the different customers behind each level's itemsets, in bitmaps where a bit is one visit of one customer.

A block holds a few visits of some customers. The visits are ORed together, and then the bits are counted.

                   visit 0   visit 1
    customers 0-62    w0   |    w1
    customers 63-125  w2   |    w3
"""

from itertools import batched

from sqlmine.association.counting.bitmaps import Bitmaps
from sqlmine.engines.expressions import combined
from sqlmine.engines.queries import Query, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import WORD_BITS, Words
from sqlmine.sources.baskets.coding import Baskets

_BLOCK_WORDS = 16


class Customers:
    """It is given one level after another, from the items up."""

    def __init__(self, workspace: Workspace, baskets: Baskets) -> None:
        self._workspace, self._levels = workspace, list[Table]()
        self._baskets = baskets
        self._visits = workspace.store(query("association/counting/number_visits", owners=baskets.owners))
        template = "SELECT MAX(customer) + 1, MAX(visit) + 1, COUNT(CASE WHEN visit = 0 THEN 1 END) FROM $t"
        extent = workspace.fetch_row(inline("visits", template, t=self._visits))
        customers, most_visits, in_all_groups = (int(each or 1) for each in extent)
        usual_visits = workspace.size(self._visits) // in_all_groups or 1
        #: How many visits a block holds, how many words of customers, and how many blocks a customer may need.
        self._depth = min(usual_visits, _BLOCK_WORDS)
        self._breadth = min(_BLOCK_WORDS // self._depth, -(-customers // WORD_BITS))
        self._layers = -(-most_visits // self._depth)
        self._blocks = self._layers * -(-customers // (self._breadth * WORD_BITS))

    def with_enough(self, itemsets: Table, least: int) -> Table:
        """Those with at least so many, which are in the new column `customers`."""
        prefix = "parent_id" if self._levels else "item_id"
        template = "SELECT itemset_id, $prefix AS prefix_id, item_id FROM $itemsets"
        asked = inline("asked", template, prefix=sql(prefix), itemsets=itemsets)
        if not self._levels:
            self._bitmaps = self._of_items(itemsets)
        elif self._levels[1:]:
            self._bitmaps = self._bitmaps.narrowed(asked, self._levels[-1])
        kept = query(
            "association/counting/enough_customers", itemsets=itemsets, counts=self._count(asked), least=least
        )
        self._levels.append(self._workspace.store(kept))
        return self._levels[-1]

    def _of_items(self, items: Table) -> Bitmaps:
        words = Words(range(self._depth * self._breadth))
        placed = query(
            "association/counting/place_visits",
            baskets=self._baskets.gathered.rows,
            visits=self._visits,
            same_key=self._baskets.same_key,
            items=items,
            bits=WORD_BITS,
            depth=self._depth,
            breadth=self._breadth,
            layers=self._layers,
            words=words.columns(),
            numbers=list(words.numbers),
        )
        rows = self._workspace.store(placed)
        return Bitmaps(self._workspace, words, self._blocks, rows, rows)

    def _count(self, asked: Query) -> Query:
        bitmaps, names = self._bitmaps, Words(range(self._breadth)).columns()
        shared = (sql("m.$word & i.$word", word=word) for word in bitmaps.words.columns())
        return query(
            "association/counting/count_customers",
            bitmaps=bitmaps.streamed,
            asked=asked,
            items=bitmaps.items,
            same_block=bitmaps.same_block,
            layers=self._layers,
            any_visit=[combined("|", visits) for visits in batched(shared, self._depth, strict=True)],
            words=names,
            bits=combined("+", [sql("CAST(BIT_COUNT($word) AS BIGINT)", word=word) for word in names]),
        )
