"""Run Apriori to its end, or to the end of its budget."""

from dataclasses import dataclass
from itertools import accumulate
from math import inf

from sqlmine.association.itemsets.apriori import Apriori, Level
from sqlmine.association.itemsets.members import members
from sqlmine.association.search import OverBudget, Search, splits
from sqlmine.engines.expressions import array, column, columns, named
from sqlmine.engines.queries import Query, Relation, Sql, limited, select, select_all, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets


@dataclass(frozen=True)
class Itemsets:
    """All the frequent itemsets of one search."""

    baskets: Baskets
    search: Search
    levels: list[Level]
    #: See link_subsets.sql.
    subsets: Query

    @property
    def rows(self) -> Query:
        """Those of every level, with their sizes."""
        kept = columns(["itemset_id", "parent_id", "item_id", "group_id", "marks"]) + self.customers
        count = named(self.search.packing.of_all_baskets(column("count")), "count")
        return union_all(
            [
                _sized(each.size, each.itemsets, [*kept, named(array(members(each.size)), "items"), count])
                for each in self.levels
            ]
        )

    @property
    def customers(self) -> list[Sql]:
        """The column that counts them, if there is one."""
        return [] if self.search.min_customers is None else [column("customers")]

    @property
    def candidates(self) -> Query:
        """The size and group of every candidate that had to be listed to be counted."""
        listed = [(each.size, each.candidates.rows) for each in self.levels[2:] if each.candidates]
        none = limited(select_all(self.levels[0].itemsets), 0)
        return union_all([_sized(size, rows, [column("group_id")]) for size, rows in [(1, none), *listed]])


def find_itemsets(workspace: Workspace, baskets: Baskets, search: Search) -> Itemsets | OverBudget:
    levels: list[Level] = []
    for level in Apriori(workspace, baskets, search).levels():
        if isinstance(level, OverBudget):
            return level
        levels.append(level)
        if level.total > search.max_itemsets:
            return _too_many(f"{search.max_itemsets:,} frequent itemsets", levels[:-1], baskets, search)
        if not level.joinable or level.size == search.max_length:
            break
        if level.joinable > search.max_candidates and (level.size > 1 or search.trace):
            return _too_many(f"{search.max_candidates:,} candidates", levels, baskets, search)
    # The search for rules reads the subsets again and again.
    last = workspace.store(levels[-1].subsets) if search.max_rules and len(levels) > 1 else levels[-1].subsets
    earlier = [each.candidates.parents_subsets for each in levels if each.candidates]
    return Itemsets(baskets, search, levels, union_all([*earlier, last]))


def _sized(size: int, rows: Relation, outputs: list[Sql]) -> Query:
    return select("level", [named(size, "size"), *outputs], rows)


def _too_many(things: str, finished: list[Level], baskets: Baskets, search: Search) -> OverBudget:
    most_rules = accumulate(level.count * splits(level.size, None) for level in finished)
    longest = sum(rules <= (search.max_rules or inf) for rules in most_rules)
    remedy = search.threshold.remedy(has_groups=bool(baskets.lines.by))
    return OverBudget(
        f"At size {len(finished) + 1} there are more than {things}. "
        f"{remedy}{f', set `max_length={longest}`' * (longest > 1)}, "
        f"mine fewer items, or raise the budget `max_itemsets={search.max_itemsets}`."
    )
