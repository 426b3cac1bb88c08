"""The baskets, cut down to the items that have enough lines to be frequent. For a trace, no item is cut."""

from dataclasses import dataclass

from sqlmine.association.counting.long_baskets import LongBaskets, set_aside
from sqlmine.association.search import Search, has_marks
from sqlmine.engines.expressions import cast
from sqlmine.engines.queries import Query, Sql, Table, inline, query, sql
from sqlmine.engines.ratios import bounded
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.pair_codes import PairCodes
from sqlmine.packings.two_counts import TWO_COUNTS
from sqlmine.packings.words import WORD_BITS
from sqlmine.sources.baskets.coding import Baskets


@dataclass(frozen=True)
class Shortlist:
    workspace: Workspace
    #: See trim_baskets.sql and count_items.sql.
    baskets: Table
    item_counts: Query
    pair_codes: PairCodes
    #: Every shortlisted code is below this.
    cutoff: int
    #: What adds up the baskets; what one basket comes to in that sum; and the lowest threshold.
    total: Sql
    unit: int
    least_count: int
    long: LongBaskets


def shortlisted(workspace: Workspace, baskets: Baskets, search: Search) -> Shortlist:
    thresholds = workspace.store(_thresholds(workspace, baskets, search))
    extremes = inline(
        "extremes", "SELECT MAX(shortlisted), MAX(cutoff), MIN(min_count) FROM $t", t=thresholds
    )
    width, cutoff, least = (n or 1 for n in workspace.fetch_row(extremes))
    least, is_merged = 1 if search.trace else least, width <= WORD_BITS
    weight = search.packing.weight(has_marks("b", search.required))
    common = {"baskets": baskets.rows, "thresholds": thresholds, "weight": weight}
    trimmed = workspace.store(
        query("association/counting/merge_baskets", items=baskets.items, **common)
        if is_merged
        else query("association/counting/trim_baskets", **common)
    )
    total = sql("SUM(weight)" if is_merged or search.packing is TWO_COUNTS else "COUNT(*)")
    long = set_aside(workspace, trimmed, width=width, least=least)
    items = query(
        "association/counting/count_items", baskets=trimmed, items=baskets.items, thresholds=thresholds
    )
    return Shortlist(
        workspace, trimmed, items, PairCodes(width), cutoff, total, search.packing.unit, least, long
    )


def _thresholds(workspace: Workspace, baskets: Baskets, search: Search) -> Query:
    share = bounded(search.threshold.share)
    return query(
        "association/counting/set_thresholds",
        groups=baskets.groups,
        settled=search.settled
        or workspace.values("settled", schema(group_id="INT", settled_count="BIGINT"), []),
        items=baskets.items,
        p=cast(share.numerator, "DECIMAL(38, 0)"),
        q=cast(share.denominator, "DECIMAL(38, 0)"),
        min_count=search.threshold.count,
        shortlists_all=search.trace,
        unit=search.packing.unit,
    )
