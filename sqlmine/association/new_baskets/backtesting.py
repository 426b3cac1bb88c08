"""Hide one item of each basket, and see whether it is offered: by the rules, by popularity, or by both."""

from random import Random

from sqlmine.association.keywords import BacktestCall
from sqlmine.association.matching import recoded, spelt_items, with_rows
from sqlmine.association.new_baskets.reading import Meeting
from sqlmine.association.new_baskets.recommending import offers_for
from sqlmine.engines.expressions import column, columns
from sqlmine.engines.queries import Query, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.lookups import is_no_category
from sqlmine.sources.chance import mixed
from sqlmine.sources.columns import refuse_collisions


def hit_rates(workspace: Workspace, met: Meeting, call: BacktestCall) -> Query:
    refuse_collisions(met.baskets.lines.by, {"method", "baskets", "offered", "hits", "hit_rate"})
    rows = _with_one_hidden(workspace, met, call.seed)
    if not workspace.size(rows):
        raise SqlmineError(
            "No basket has two items, so there is none to hide. Check `basket`, `item` and `split`."
        )
    is_an_item = is_no_category(column("item", "o"), met.categories)
    shown = met._replace(baskets=with_rows(met.baskets, rows))
    offers = offers_for(workspace, shown, call, fills=False, is_offered=is_an_item)
    common = {"ranked": offers.ranked, "offers": offers.listed, "top": call.top}
    totals = query("association/new_baskets/count_hits", baskets=rows, **common)
    groups = {"groups": met.baskets.groups, "by": met.baskets.group_columns()}
    return query("association/new_baskets/hit_rates", totals=workspace.store(totals), **groups)


def _with_one_hidden(workspace: Workspace, met: Meeting, seed: int) -> Table:
    """A category is no item to hide, and would give one away. Nor is the NULL that stands for a table's row."""
    rows, items = met.baskets.gathered.rows, spelt_items(workspace, met.baskets)
    codes: Query | None = None
    if met.categories:
        codes = query("association/new_baskets/imply_categories", items=items, categories=met.categories)
    elif met.baskets.lines.has_empty_baskets:
        codes = inline(
            "codes", "SELECT code, code AS new_code FROM $items AS i WHERE text IS NOT NULL", items=items
        )
    if codes:
        rows = recoded(
            workspace, rows, inline("codes", "SELECT * FROM $t AS c WHERE code = new_code", t=codes)
        )
    # Keys sort faster than contents. Without them, equal baskets are interchangeable.
    order = ["group_id", *met.baskets.lines.keys] if met.baskets.lines.basket and not codes else ["sorted"]
    chance = mixed(sql("CAST(number AS BIGINT)"), Random(seed))
    rows = workspace.store(
        query("association/new_baskets/hide_items", baskets=rows, order=columns(order), mixed=chance)
    )
    return recoded(workspace, rows, codes, ["hidden"]) if codes and met.categories else rows


def overall(workspace: Workspace, rates: Table) -> dict[str, object]:
    """For the summary: the baskets that were tried in all the groups, and each method's hits."""
    totals = workspace.fetch(query("association/new_baskets/sum_hits", rates=rates))
    return {"tried": int(totals[0][1]), "hits": {method: int(hits) for method, _, hits in sorted(totals)}}
