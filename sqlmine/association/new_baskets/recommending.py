"""The best items for each basket that it does not hold yet."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.association.keywords import OffersCall
from sqlmine.association.matching import match, sets_of, spelt_items
from sqlmine.association.measures import COUNTS, ranking
from sqlmine.association.new_baskets.reading import Meeting
from sqlmine.engines.expressions import column, columns, named
from sqlmine.engines.queries import Query, Sql, Table, inline, query, select, sql, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.sources.columns import binary_text, items_of, refuse_collisions

_SHOWN = ("rule_id", "rule", "confidence", "lift")
# Among fewer baskets, anyone can see which got nothing.
_MANY_BASKETS = 100


class Offers(NamedTuple):
    #: See list_offers.sql and rank_offers.sql.
    listed: Table
    ranked: Query


def offers_for(
    workspace: Workspace, met: Meeting, call: OffersCall, *, fills: bool, is_offered: Sql | bool = True
) -> Offers:
    """The popular items are like rules with nothing on the left, which come after all others."""
    baskets, rules, rows = met.baskets, met.rules, met.baskets.gathered.rows
    found = match(workspace, baskets, sets_of(rules, "rule_id", "lhs"))
    best_first = [sql("-$measure", measure=ranking(name)) for name in (call.rank_by, "confidence", "count")]
    needed = dict.fromkeys(
        ["sqlmine_group", "rule_id", *COUNTS, "size", "lhs", "rhs", "confidence", call.rank_by]
    )
    offers = [
        query(
            "association/new_baskets/offer_rules",
            rules=select("rules", columns(needed), rules),
            nodes=found.nodes,
            order=[*best_first, *columns(["size", "lhs", "rhs"])],
        )
    ]
    if met.popular:
        (longest,) = workspace.fetch_row(inline("longest", "SELECT MAX(ARRAY_LENGTH(codes)) FROM $t", t=rows))
        common = {"popular": met.popular, "groups": baskets.groups, "most": call.top + (longest or 0)}
        offers.append(query("association/new_baskets/offer_popular", **common))
    text, items = binary_text(items_of(workspace.describe(rules), "rhs")), spelt_items(workspace, baskets)
    listed = workspace.store(
        query(
            "association/new_baskets/list_offers",
            offers=union_all(offers),
            items=items,
            text=text,
            is_offered=is_offered,
        )
    )
    template = "SELECT basket_id, CAST(ARRAY_LENGTH(codes) AS INT) AS length, -group_id AS node_id FROM $t"
    holders = union_all([found.holders, inline("everyone", template, t=rows)]) if fills else found.holders
    ranked = query(
        "association/new_baskets/rank_offers", holders=holders, offers=listed, baskets=rows, top=call.top
    )
    return Offers(listed, ranked)


def recommendations(
    workspace: Workspace, met: Meeting, by: Sequence[str], call: OffersCall
) -> tuple[Query, list[str]]:
    """The rows, and notes on them."""
    baskets, lines, shown = met.baskets, met.baskets.lines, list(dict.fromkeys([*_SHOWN, call.rank_by]))
    refuse_collisions([*lines.basket, *lines.by], {"rank", "recommendation", *shown})
    offers = offers_for(workspace, met, call, fills=bool(met.popular))
    ranked = workspace.store(offers.ranked)
    keys = [
        named(column(ours, "k"), name)
        for ours, name in zip(lines.keys, [each.name for each in lines.basket] or ["row_number"], strict=True)
    ]
    # A filled basket may be of a group that has no rule.
    groups = (
        list(map(named, columns(lines.groups, "g"), by, strict=True)) if met.popular else columns(by, "r")
    )
    rows = query(
        "association/new_baskets/recommend",
        ranked=ranked,
        offers=offers.listed,
        baskets=baskets.gathered.rows,
        groups=baskets.groups,
        rules=met.rules,
        keys=[*groups, *keys],
        columns=columns(shown, "r"),
    )
    return rows, _unserved(workspace, ranked, baskets.count, call.top if met.popular else None)


def _unserved(workspace: Workspace, ranked: Table, baskets: int, filled_to: int | None) -> list[str]:
    template = "SELECT COUNT(*) FROM $t WHERE rank = $rank"
    (served,) = workspace.fetch_row(inline("served", template, t=ranked, rank=filled_to or 1))
    which = f"{baskets - served:,} of the {counted(baskets, 'basket')}"
    if filled_to:
        return [f"Too few popular items are known to give {filled_to:,} to {which}."] * (served < baskets)
    note = (
        f"No rule has anything for {which}. Pass `fill='popular'`, "
        "or mine with lower thresholds; `backtest` shows whether the rules beat popularity."
    )
    return [note] * (2 * served < baskets >= _MANY_BASKETS)
