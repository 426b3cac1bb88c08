"""Which baskets hold which of some given itemsets: a walk down a trie of the itemsets, one join a level."""

from dataclasses import dataclass
from functools import cache

from sqlmine.association.counting.lengths import mean_lengths
from sqlmine.engines.queries import Query, Relation, Table, inline, query, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.progress import log
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text, items_of

# A basket tries its node's children, unless they outnumber its items.
_CHILDREN_PER_ITEM = 1.5


@dataclass(frozen=True)
class Matches:
    #: (set_id, node_id). Equal sets have the same node.
    nodes: Query
    #: (basket_id, node_id), for each basket that holds a node's items.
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
    reached = workspace.store(inline("roots", "SELECT basket_id, 0 AS node_id FROM $t", t=rows))
    listed = query("association/matching/list_lines", baskets=workspace.spread(rows), elements=elements)
    lines = cache(lambda: workspace.store(listed))
    mean, by_lines = mean_lengths(workspace, rows)
    for position in range(1, longest + 1):
        log.info("Matching item %d of %d", position, longest)
        paths = workspace.store(
            query("association/matching/grow_trie", paths=paths, elements=elements, position=position)
        )
        (children,) = workspace.fetch_row(query("association/matching/count_children", paths=paths))
        # The longer a basket is, the more nodes it reaches.
        length = mean if position == 1 else by_lines
        walk = {"reached": workspace.spread(reached), "paths": paths}
        reached = workspace.store(
            query("association/matching/try_items", baskets=rows, **walk)
            if children > _CHILDREN_PER_ITEM * length
            else query("association/matching/try_children", lines=lines(), **walk)
        )
        template = "SELECT set_id, node_id FROM $paths WHERE size = $size"
        nodes.append(inline("nodes", template, paths=paths, size=position))
        holders.append(reached)
    return Matches(union_all(nodes), union_all(holders), elements)


def spelt_items(workspace: Workspace, baskets: Baskets) -> Query:
    """Items are matched by their `text`, since a file may hold as text what a table held as numbers."""
    text, items = binary_text(item_column(workspace, baskets.items)), baskets.gathered.items
    return inline("items", "SELECT group_id, code, $text AS text FROM $items", text=text, items=items)
