"""From level 3 on: each prefix has its baskets as merged bit masks, of the items that its candidates ask about."""

from dataclasses import dataclass, replace

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.engines.queries import Query, Relation, Table, inline, query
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
        """The masks of the next level's prefixes. This level's are dropped."""
        narrowed = query(
            "association/counting/narrow_masks",
            masks=self.workspace.spread(self.rows),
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
            "association/counting/count_masks",
            masks=self.workspace.spread(self.rows),
            candidates=candidates,
            partners=self.partners,
            holds_item=self.words.overlap("m", "a"),
        )


def project(shortlist: Shortlist, candidates: Relation, pairs: Table) -> Masks:
    """Leave the lists of codes of the ordinary baskets for one set of masks for each anchor."""
    workspace = shortlist.workspace
    level = {"candidates": candidates, "pairs": pairs, "items": shortlist.items}
    placed = workspace.store(query("association/counting/place_partners", bits=WORD_BITS, **level))
    (last_word,) = workspace.fetch_row(inline("extent", "SELECT COALESCE(MAX(word), 0) FROM $t", t=placed))
    words = Words(range(last_word + 1))
    mask = {"words": words.columns(), "numbers": list(words.numbers), "width": shortlist.gathered.width}
    partners = workspace.store(query("association/counting/spread_partners", partners=placed, **mask))
    common = {"baskets": shortlist.ordinary, "partners": partners, "tail": words.columns()[1:]}
    masks = query("association/counting/project_heads", count=shortlist.total, **common)
    if last_word:
        masks = query("association/counting/project_tails", heads=masks, **common)
    return Masks(workspace, words, partners, workspace.store(masks))
