"""The best items for each basket that it does not hold yet."""

from collections.abc import Sequence

from sqlmine.association.matching import match, spelt_items
from sqlmine.association.measures import COUNTS, ranking
from sqlmine.association.new_baskets.reading import sets_of
from sqlmine.engines.expressions import column, columns, named
from sqlmine.engines.queries import Query, Table, query, select, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.columns import binary_text, items_of, refuse_collisions

_SHOWN = ("rule_id", "rule", "confidence", "lift")


def recommendations(
    workspace: Workspace, baskets: Baskets, rules: Table, by: Sequence[str], top: int, rank_by: str
) -> Query:
    lines, shown = baskets.lines, list(dict.fromkeys([*_SHOWN, rank_by]))
    refuse_collisions([*lines.basket, *lines.by], {"rank", "recommendation", *shown})
    found = match(workspace, baskets, sets_of(rules, "rule_id", "lhs"))
    item = items_of(workspace.describe(rules), "rhs")
    best_first = [sql("-$measure", measure=ranking(name)) for name in (rank_by, "confidence", "count")]
    offers = query(
        "association/new_baskets/list_offers",
        rules=select(
            "rules", columns(dict.fromkeys(["sqlmine_group", *COUNTS, "size", "lhs", "rhs", *shown])), rules
        ),
        nodes=found.nodes,
        items=spelt_items(workspace, baskets),
        text=binary_text(item),
        order=[*best_first, *columns(["size", "lhs", "rhs"])],
    )
    keys = [
        named(column(ours, "k"), name)
        for ours, name in zip(lines.keys, [each.name for each in lines.basket] or ["row_number"], strict=True)
    ]
    return query(
        "association/new_baskets/recommend",
        holders=found.holders,
        offers=workspace.store(offers),
        baskets=baskets.gathered.rows,
        rules=rules,
        top=top,
        keys=[*columns(by, "r"), *keys],
        columns=columns(shown, "r"),
    )
