"""For long baskets: each prefix has a bit for every basket, and a count is an AND and a count of bits (Zaki, 2000).

A basket costs the same however long it is.
"""

from dataclasses import dataclass, replace

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.engines.queries import Query, Relation, Sql, Table, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import WORD_BITS, Words

# One join serves a whole block of words. Longer rows are no faster.
_BLOCK_BITS = 20 * WORD_BITS
# A block meets several candidates, a word at a time.
_FAN_OUT = 200


@dataclass(frozen=True)
class Bitmaps:
    workspace: Workspace
    words: Words
    #: Every block's number is below this.
    blocks: int
    #: See place_baskets.sql and narrow_bitmaps.sql.
    items: Table
    rows: Table

    @classmethod
    def of(cls, shortlist: Shortlist, baskets: Relation, most: int) -> Bitmaps:
        """Those of the frequent items. No group has more than `most` of the baskets."""
        blocks = -(-most // _BLOCK_BITS)
        words = Words.holding(-(-most // blocks))
        placed = query(
            "association/counting/place_baskets",
            baskets=baskets,
            items=shortlist.items,
            bits=WORD_BITS,
            block_words=len(words.numbers),
            words=words.columns(),
            numbers=list(words.numbers),
        )
        items = shortlist.workspace.store(placed)
        return cls(shortlist.workspace, words, 2 * blocks, items, items)

    @property
    def streamed(self) -> Query:
        return self.workspace.spread(self.rows, _FAN_OUT)

    @property
    def same_block(self) -> Sql:
        """As one key, so that no planner joins two bitmaps on their block alone."""
        template = (
            "CAST(i.itemset_id AS BIGINT) * $blocks + i.block = CAST(c.item_id AS BIGINT) * $blocks + m.block"
        )
        return sql(template, blocks=self.blocks)

    def narrowed(self, candidates: Relation, prefixes: Table) -> Bitmaps:
        """The bitmaps of the next level's prefixes. This level's are dropped."""
        narrowed = query(
            "association/counting/narrow_bitmaps",
            bitmaps=self.streamed,
            prefixes=prefixes,
            candidates=candidates,
            items=self.items,
            same_block=self.same_block,
            words=self.words.columns(),
            shares_a_basket=self.words.overlap("m", "i"),
        )
        rows = self.workspace.store(narrowed)
        self.workspace.drop(*{self.rows} - {self.items})
        return replace(self, rows=rows)

    def count_support(self, candidates: Relation) -> Query:
        return query(
            "association/counting/count_bitmaps",
            bitmaps=self.streamed,
            candidates=candidates,
            items=self.items,
            same_block=self.same_block,
            shared=self.words.shared("m", "i"),
        )
