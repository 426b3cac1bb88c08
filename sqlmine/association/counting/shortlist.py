"""The baskets, cut down to the items that can still matter."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from sqlmine.association.counting.lengths import Lengths
from sqlmine.association.search import Search
from sqlmine.engines.expressions import column
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, sql, where
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import WORD_BITS
from sqlmine.sources.baskets.gathering import Gathered, gather

# The baskets are cut down if less than this share of them is wanted: for listing pairs, and for making masks.
_WORTH_KEEPING, _WORTH_KEEPING_FOR_MASKS = 0.85, 0.25


class Extent(NamedTuple):
    """See measure_items.sql."""

    items: int
    cutoff: int
    width: int
    lines: int
    least_count: int
    most_count: int
    most_baskets: int

    @classmethod
    def of(cls, workspace: Workspace, items: Relation) -> Extent:
        return cls(*workspace.fetch_row(query("association/counting/measure_items", items=items)))


@dataclass(frozen=True)
class Shortlist:
    workspace: Workspace
    search: Search
    gathered: Gathered
    #: The items that matter, with the codes that they have in those baskets.
    items: Table
    extent: Extent
    lengths: Lengths

    @property
    def total(self) -> Sql:
        """What adds up the baskets."""
        return sql("SUM(weight)" if self.gathered.is_weighted else "COUNT(*)")

    @property
    def least_ordinary_count(self) -> int:
        """A pair with less in the ordinary baskets cannot be frequent in any group."""
        return self.extent.least_count - self.lengths.giants_weight

    @property
    def baskets(self) -> Query:
        return self.workspace.spread(self.gathered.rows, self.lengths.longest**2)

    @property
    def ordinary(self) -> Query:
        return where("ordinary", self.baskets, sql("NOT $is_giant", is_giant=self.lengths.is_giant))

    @property
    def giants(self) -> Query:
        return where("giants", self.workspace.spread(self.gathered.rows), self.lengths.is_giant)

    def for_triples(self, triples: Relation, pairs: Table) -> Shortlist:
        """Where few pairs are frequent, most items are in no candidate."""
        used = query(
            "association/counting/items_in_triples", items=self.items, candidates=triples, pairs=pairs
        )
        if 0 < Extent.of(self.workspace, used).lines < _WORTH_KEEPING_FOR_MASKS * self.extent.lines:
            return shortlisted(self.workspace, self.gathered, self.workspace.store(used), self.search)
        return self


def shortlisted(workspace: Workspace, gathered: Gathered, items: Table, search: Search) -> Shortlist:
    """The commonest items have the first codes, so a cutoff usually parts those that matter from the rest."""
    extent = Extent.of(workspace, items)
    if extent.items < _WORTH_KEEPING * extent.cutoff or extent.width <= WORD_BITS < gathered.width:
        gathered = _gathered_again(workspace, gathered, items)
        items, extent = gathered.items, extent._replace(cutoff=extent.items)
    elif extent.lines < _WORTH_KEEPING * gathered.lines and not gathered.is_merged:
        trimmed = query("association/counting/trim_baskets", baskets=gathered.rows, cutoff=extent.cutoff)
        gathered = gathered._replace(rows=workspace.store(trimmed), width=min(gathered.width, extent.cutoff))
    extent = extent._replace(least_count=1) if search.trace else extent
    lengths = Lengths.of(workspace, gathered.rows, extent.least_count)
    return Shortlist(workspace, search, gathered, items, extent, lengths)


def _gathered_again(workspace: Workspace, gathered: Gathered, items: Table) -> Gathered:
    lines = "SELECT row_id, weight, UNNEST(codes) AS code FROM $baskets AS b"
    kept = "SELECT item_id, group_id, item, min_count, baskets, count, code AS old_code, count AS lines FROM $items"
    return gather(
        workspace,
        inline("lines", lines, baskets=workspace.spread(gathered.rows)),
        inline("items", kept, items=items),
        matches=sql("i.old_code = l.code"),
        key=[column("row_id", "l")],
        weight=sql("MAX(l.weight)") if gathered.is_weighted else None,
    )
