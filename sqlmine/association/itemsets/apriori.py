"""Apriori's level loop (Agrawal and Srikant, 1994).

It differs from the paper in two ways. Items are joined rarest first, which makes fewer candidates,
unless a trace is wanted. And pairs are counted without being listed first.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import inf

from sqlmine.association.counting.pairs import SupportCounter
from sqlmine.association.rules.significance import splits
from sqlmine.association.search import Search
from sqlmine.engines.queries import (
    Node,
    Query,
    Table,
    column,
    columns,
    inline,
    limited,
    query,
    sql,
    union_all,
)
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError
from sqlmine.progress import log
from sqlmine.sources.baskets.coding import Baskets

#: A level may have this many candidates for each itemset of the budget.
CANDIDATES_PER_ITEMSET = 2


@dataclass
class Level:
    """The frequent itemsets of one size."""

    workspace: Workspace
    size: int
    itemsets: Table
    previous: Level | None = None
    candidates: Table | Query | None = None

    def __post_init__(self) -> None:
        siblings = query("association/itemsets/count_siblings", itemsets=self.itemsets)
        #: How many itemsets there are, and how many candidates they join into.
        self.count, self.joinable = (int(total or 0) for total in self.workspace.fetch_row(siblings))
        log.info("Level %d: %s frequent", self.size, f"{self.count:,}")

    @cached_property
    def subsets(self) -> Table | Query:
        if self.previous is None:
            return query("association/itemsets/item_subsets", items=self.itemsets)
        return self.workspace.store(
            query(
                "association/itemsets/link_subsets",
                itemsets=self.itemsets,
                parents=self.previous.itemsets,
                parents_subsets=self.previous.subsets,
            )
        )


class Apriori:
    """One search. Creating it runs it; `levels` then holds the frequent itemsets."""

    def __init__(self, workspace: Workspace, baskets: Baskets, search: Search) -> None:
        self.workspace, self.baskets, self.search = workspace, baskets, search
        self.traces: list[Table] = []
        self._counter = SupportCounter(workspace, baskets, search)

        level = self._frequent_items()
        self.levels = [level]
        while level.joinable and level.size != search.max_length:
            joined = self._join(level)
            candidates = self._prune(joined, level)
            counts = self._count(candidates, level)
            if search.trace:
                self._trace(joined, candidates, counts, level)
            level = self._keep_frequent(candidates, counts, level)
            self.levels.append(level)
            self._spend(self.count, search.max_itemsets, "frequent itemsets", level.size)

    @property
    def items(self) -> Table:
        return self.levels[0].itemsets

    @property
    def count(self) -> int:
        return sum(level.count for level in self.levels)

    def itemsets(self) -> Query:
        """The itemsets of every level, with their sizes."""
        names = ("itemset_id", "parent_id", "item_id", "group_id", "items", "marks")
        count = (
            sql("count % $units AS count", units=self.search.units)
            if self.search.units > 1
            else column("count")
        )
        return union_all(
            [_with_size(level.itemsets, level.size, [*columns(names), count]) for level in self.levels]
        )

    def subsets(self) -> Query:
        """See link_subsets.sql."""
        return union_all([level.subsets for level in self.levels])

    def candidates(self) -> Query:
        """The group and size of every candidate that had to be listed to be counted."""
        none = limited(_with_size(self.items, 1, columns(["group_id"])), 0)
        listed = [(level.candidates, level.size) for level in self.levels[2:] if level.candidates]
        return union_all(
            [none, *(_with_size(candidates, size, columns(["group_id"])) for candidates, size in listed)]
        )

    def _frequent_items(self) -> Level:
        counts = self._counter.count_items()
        if self.search.trace:
            self.traces.append(self.workspace.store(query("association/itemsets/trace_items", counts=counts)))
        order = columns(["item"] if self.search.trace else ["count", "item"])
        items = self.workspace.store(query("association/itemsets/frequent_items", counts=counts, order=order))
        level = Level(self.workspace, 1, items)
        self._spend(level.count, self.search.max_itemsets, "frequent itemsets", 1)
        return level

    def _join(self, level: Level) -> Query:
        if level.size > 1 or self.search.trace:
            self._spend(
                level.joinable,
                CANDIDATES_PER_ITEMSET * self.search.max_itemsets,
                "candidates",
                level.size + 1,
            )
        return query("association/itemsets/join_candidates", itemsets=level.itemsets)

    def _prune(self, joined: Query, level: Level) -> Table | Query:
        if level.size == 1:  # both subsets of a pair are the items that were joined
            return joined
        return self.workspace.store(
            query(
                "association/itemsets/prune_candidates",
                joined=joined,
                itemsets=level.itemsets,
                subsets=level.subsets,
            )
        )

    def _count(self, candidates: Table | Query, level: Level) -> Query:
        if level.size == 1:
            pairs, related = self._counter.count_pairs(self.items), self.search.related
            return (
                query("association/itemsets/unrelated_pairs", pairs=pairs, items=self.items, related=related)
                if related
                else pairs
            )
        return self._counter.count_candidates(candidates, level.itemsets, self.items)

    def _keep_frequent(self, candidates: Table | Query, counts: Query, level: Level) -> Level:
        frequent = query(
            "association/itemsets/keep_frequent",
            counts=counts,
            prefixes=level.itemsets,
            items=self.items,
            last_id=self.count,
        )
        itemsets = self.workspace.store(limited(frequent, self.search.max_itemsets - self.count + 1))
        return Level(self.workspace, level.size + 1, itemsets, level, candidates)

    def _trace(self, joined: Query, candidates: Table | Query, counts: Query, level: Level) -> None:
        fates = query(
            "association/itemsets/trace_candidates",
            size=level.size + 1,
            joined=joined,
            candidates=candidates,
            counts=counts,
            prefixes=level.itemsets,
            items=self.items,
        )
        self.traces.append(self.workspace.store(fates))

    def _most_rules(self, max_length: int) -> int:
        return sum(level.count * splits(level.size, None) for level in self.levels[:max_length])

    def _spend(self, amount: int, budget: int, what: str, size: int) -> None:
        if amount > budget:
            fitting = [
                each for each in range(2, size) if self._most_rules(each) <= (self.search.max_rules or inf)
            ]
            shorter = f", set `max_length={fitting[-1]}`" if fitting else ""
            raise BudgetError(
                f"At size {size} there are more than {budget:,} {what}. "
                f"{self.search.threshold.remedy(has_groups=bool(self.baskets.lines.by))}{shorter}, "
                f"mine fewer items, or raise the budget `max_itemsets={self.search.max_itemsets}`."
            )


def _with_size(relation: Table | Query, size: int, outputs: list[Node]) -> Query:
    return inline("level", "SELECT $size AS size, $names FROM $t AS t", size=size, names=outputs, t=relation)
