"""From level 3 on: each prefix has its baskets as merged bit masks, of the items that its candidates ask about."""

from __future__ import annotations

from dataclasses import dataclass, replace

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.engines.queries import Query, Relation, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import WORD_BITS, Words


@dataclass(frozen=True)
class Masks:
    workspace: Workspace
    words: Words
    #: See spread_partners.sql and narrow_masks.sql.
    partners: Table
    rows: Table

    def narrowed(self, candidates: Relation, prefixes: Table) -> Masks:
        """The masks of the next level's prefixes. These are dropped."""
        narrowed = query(
            "association/counting/narrow_masks",
            masks=self.rows,
            prefixes=prefixes,
            candidates=candidates,
            partners=self.partners,
            words=self.words.columns(),
            last_words=self.words.columns("last"),
            holds_last_item=self.words.overlap("m", "c", "last"),
            holds_any_wanted=self.words.overlap("m", "c"),
        )
        rows = self.workspace.store(narrowed)
        self.workspace.drop(self.rows)
        return replace(self, rows=rows)

    def count_support(self, candidates: Relation) -> Query:
        return query(
            "association/counting/count_support",
            masks=self.rows,
            candidates=candidates,
            partners=self.partners,
            holds_item=self.words.overlap("m", "a"),
        )


def project(shortlist: Shortlist, candidates: Relation, pairs: Table, items: Table) -> Masks:
    """Leave the shortlist's lists of codes, which are dropped, for one set of masks for each anchor."""
    workspace, codes = shortlist.workspace, shortlist.pair_codes
    level = {"candidates": candidates, "pairs": pairs, "items": items}
    placed = workspace.store(query("association/counting/place_partners", bits=WORD_BITS, **level))
    extent = inline(
        "extent", "SELECT COALESCE(MAX(word), 0), MIN(code) FILTER (WHERE word > 0) FROM $t", t=placed
    )
    last_word, least_code = workspace.fetch_row(extent)
    words = Words(range(last_word + 1))
    mask = {
        "words": words.columns(),
        "numbers": list(words.numbers),
        "start": codes.start(sql("anchor_code")),
    }
    partners = workspace.store(query("association/counting/spread_partners", partners=placed, **mask))
    common = {"baskets": shortlist.baskets, "partners": partners, "tail": words.columns()[1:]}
    masks = query("association/counting/project_heads", count=shortlist.total, **common)
    if last_word:
        masks = query(
            "association/counting/project_tails",
            heads=masks,
            least_code=least_code,
            is_long=shortlist.long.test,
            long_lines=shortlist.long.lines,
            start=codes.start(sql("f.code")),
            **common,
        )
    rows = workspace.store(masks)
    workspace.drop(placed, shortlist.baskets)
    return Masks(workspace, words, partners, rows)
