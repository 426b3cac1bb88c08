"""Give some items codes, and gather each basket's lines into one row of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlmine.engines.expressions import column, columns
from sqlmine.engines.queries import Relation, Sql, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.packings.words import WORD_BITS


class Gathered(NamedTuple):
    #: See code_items.sql. A row has a group_id, a head, a weight and the list of its codes.
    items: Table
    rows: Table
    #: The codes in the lists of one group differ by less than this.
    width: int
    #: How many lines were gathered, with any repeats, and with those of items that are not usable.
    all_lines: int
    #: How many baskets hold any of the items. If they are merged, a row stands for several.
    baskets: int
    is_merged: bool
    #: Whether any weight may be other than 1.
    is_weighted: bool


def gather(
    workspace: Workspace,
    lines: Relation,
    items: Relation,
    *,
    matches: Sql,
    key: Sequence[Sql],
    weight: Sql | None,
    fewest: Sql | int = 0,
    carried: Mapping[str, Sql] | None = None,
) -> Gathered:
    """See gather_baskets.sql. If the head holds every item that has the `fewest` lines, no list is gathered: the other
    items are left out, and equal baskets merge. Baskets that have columns `carried` stay apart."""
    coded = workspace.store(query("sources/baskets/code_items", items=items, head_items=WORD_BITS))
    extent = query("sources/baskets/measure_codes", items=coded, fewest=fewest)
    width, wanted_width, total, first, last = workspace.fetch_row(extent)
    is_merged = wanted_width <= WORD_BITS and not carried
    more = {} if is_merged else {"codes": sql("LIST(DISTINCT i.code)"), **(carried or {})}
    # One group's number is a constant, which spares every line a key.
    group = [column("group_id", "i")] * (first != last)
    baskets = query(
        "sources/baskets/gather_baskets",
        lines=lines,
        items=coded,
        matches=matches,
        key=[*key, *group],
        group=group[0] if group else first,
        weight=weight or 1,
        more=[*more.values()],
        names=columns(more),
    )
    if not is_merged:
        rows = workspace.store(baskets)
        return Gathered(
            coded, rows, width, total, workspace.size(rows), is_merged=False, is_weighted=bool(weight)
        )
    merged = query("sources/baskets/merge_heads", baskets=baskets, mask=2**wanted_width - 1)
    heads = workspace.store(replace(merged, step=baskets.step))
    (count,) = workspace.fetch_row(inline("size", "SELECT COALESCE(SUM(baskets), 0) FROM $t", t=heads))
    listed = query(
        "sources/baskets/list_heads", heads=workspace.spread(heads), items=coded, width=wanted_width
    )
    return Gathered(
        coded, workspace.store(listed), wanted_width, total, int(count), is_merged=True, is_weighted=True
    )
