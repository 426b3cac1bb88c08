"""Which baskets hold which of some given itemsets: a walk down a trie of the itemsets, one join a level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil

from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import Query, Relation, Table, inline, query, sql, union_all, where
from sqlmine.engines.workspace import Workspace
from sqlmine.progress import log
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text, items_of

# A basket tries its node's children, unless they outnumber its items. Each chooses for itself: a few may be giants.
_CHILDREN_PER_ITEM = 1.5


@dataclass(frozen=True)
class Matches:
    #: (set_id, node_id). Equal sets have the same node.
    nodes: Query
    #: (basket_id, length, node_id), for each basket that holds a node's items.
    holders: Query
    #: (set_id, code), for each item of a set.
    elements: Table


def match(workspace: Workspace, baskets: Baskets, sets: Relation) -> Matches:
    """`sets` has the columns set_id, group_id and items. The baskets must be keyed."""
    text = binary_text(items_of(workspace.describe(sets), "items"))
    items = spelt_items(workspace, baskets)
    elements = workspace.store(query("association/matching/list_elements", sets=sets, items=items, text=text))
    (longest,) = workspace.fetch_row(inline("longest", "SELECT COALESCE(MAX(size), 1) FROM $t", t=elements))
    paths: Relation = inline("roots", "SELECT DISTINCT set_id, 0 AS node_id FROM $t", t=elements)
    rows, nodes, holders = baskets.gathered.rows, [], []
    template = "SELECT basket_id, CAST(ARRAY_LENGTH(codes) AS INT) AS length, 0 AS node_id FROM $t"
    reached = workspace.store(inline("roots", template, t=rows))
    listed = query("association/matching/list_lines", baskets=workspace.spread(rows), elements=elements)
    lines = cache(lambda: workspace.store(listed))
    template = "SELECT COALESCE(MIN(length), 0), COALESCE(MAX(length), 0) FROM $t"
    least, greatest = workspace.fetch_row(inline("lengths", template, t=reached))
    for position in range(1, longest + 1):
        log.info("Matching item %d of %d", position, longest)
        paths = workspace.store(
            query("association/matching/grow_trie", paths=paths, elements=elements, position=position)
        )
        (children,) = workspace.fetch_row(query("association/matching/count_children", paths=paths))
        long, walks = ceil(children / _CHILDREN_PER_ITEM), []
        if least < long:
            own = where("short", workspace.spread(reached), sql("length < $long", long=long))
            walks.append(query("association/matching/try_items", reached=own, paths=paths, baskets=rows))
        if greatest >= long:
            own = where("long", workspace.spread(reached), sql("length >= $long", long=long))
            walks.append(query("association/matching/try_children", reached=own, paths=paths, lines=lines()))
        reached = workspace.store(union_all(walks))
        template = "SELECT set_id, node_id FROM $paths WHERE size = $size"
        nodes.append(inline("nodes", template, paths=paths, size=position))
        holders.append(reached)
    return Matches(union_all(nodes), union_all(holders), elements)


def spelt_items(workspace: Workspace, baskets: Baskets) -> Query:
    """Items are matched by their `text`, since a file may hold as text what a table held as numbers."""
    text, items = binary_text(item_column(workspace, baskets.items)), baskets.gathered.items
    return inline("items", "SELECT group_id, code, $text AS text FROM $items", text=text, items=items)


def sets_of(rules: Table, set_id: str, items: str) -> Query:
    template = "SELECT $set_id AS set_id, sqlmine_group AS group_id, $items AS items FROM $rules"
    return inline("sets", template, set_id=sql(set_id), items=sql(items), rules=rules)


def sides_of(rules: Table) -> Query:
    """Rule r has the sets 3r, 3r + 1 and 3r + 2: its whole, its left and its right."""
    sides = ["LIST_CONCAT(lhs, rhs)", "lhs", "rhs"]
    return union_all([sets_of(rules, f"3 * rule_id + {n}", side) for n, side in enumerate(sides)])


def recoded(workspace: Workspace, baskets: Table, codes: Relation, kept: Sequence[str] = ()) -> Table:
    """`codes` gives each `code` any number of `new_code`s. A basket that is left with none is dropped."""
    rows, carried = workspace.spread(baskets), columns(["basket_id", "group_id", *kept])
    return workspace.store(
        query("association/matching/recode_baskets", baskets=rows, codes=codes, kept=carried)
    )


def with_rows(baskets: Baskets, rows: Table, items: Table | None = None) -> Baskets:
    return replace(
        baskets, gathered=baskets.gathered._replace(rows=rows, items=items or baskets.gathered.items)
    )


def count_holders(workspace: Workspace, baskets: Baskets, found: Matches) -> Table:
    """(node_id, group_id, count, customers). Without owners there are no customers."""
    common = {"holders": found.holders, "baskets": baskets.gathered.rows}
    if not baskets.owners:
        return workspace.store(query("association/matching/count_nodes", **common))
    owned = {"owners": baskets.owners, "same_key": baskets.same_key}
    return workspace.store(query("association/matching/count_customers", **common, **owned))
