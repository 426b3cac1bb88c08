"""The baskets, cut down to the items that can still matter."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlmine.association.counting.lengths import VERY_LONG, Lengths
from sqlmine.association.search import Search
from sqlmine.engines.expressions import column, columns, named
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, select, sql, where
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import WORD_BITS
from sqlmine.sources.baskets.gathering import Gathered, gather

# The baskets are cut down if less than this share of their codes or their lines is wanted.
_WORTH_KEEPING = 0.85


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


def shortlisted(workspace: Workspace, gathered: Gathered, items: Table, search: Search) -> Shortlist:
    """The commonest items have the first codes, so a cutoff usually parts those that matter from the rest."""
    extent = Extent.of(workspace, items)
    # A few lines that do not matter may stay, unless they could make a basket seem very long.
    is_lean = extent.lines >= _WORTH_KEEPING * gathered.all_lines and gathered.width <= VERY_LONG
    if extent.items < _WORTH_KEEPING * extent.cutoff or extent.width <= WORD_BITS < gathered.width:
        gathered = _gathered_again(workspace, gathered, items, search)
        extent = Extent.of(workspace, items := gathered.items)
    elif extent.lines < gathered.all_lines and not (is_lean or gathered.is_merged):
        trimmed = query("association/counting/trim_baskets", baskets=gathered.rows, cutoff=extent.cutoff)
        width = min(gathered.width, extent.cutoff)
        gathered = gathered._replace(rows=workspace.store(trimmed), width=width, all_lines=extent.lines)
    extent = extent._replace(least_count=1) if search.trace else extent
    lengths = Lengths.of(workspace, gathered.rows, extent.least_count)
    return Shortlist(workspace, search, gathered, items, extent, lengths)


def _gathered_again(workspace: Workspace, gathered: Gathered, items: Table, search: Search) -> Gathered:
    """With new codes, by the items' exact counts."""
    lines = "SELECT row_id, weight, UNNEST(codes) AS code FROM $baskets AS b"
    kept = columns(["item_id", "group_id", "item", "count", "min_count", "baskets"])
    counts = [named(search.packing.of_all_baskets(column("count")), name) for name in ("lines", "all_lines")]
    return gather(
        workspace,
        inline("lines", lines, baskets=workspace.spread(gathered.rows)),
        select("items", [*kept, *counts, named(column("code"), "old_code")], items),
        matches=sql("i.old_code = l.code"),
        key=[column("row_id", "l")],
        weight=sql("MAX(l.weight)") if gathered.is_weighted else None,
    )
