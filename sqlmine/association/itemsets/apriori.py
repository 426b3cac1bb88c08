"""Apriori's level loop (Agrawal and Srikant, 1994).

It differs from the paper in two ways. Items are joined rarest first, which makes fewer candidates,
unless a trace is wanted. And pairs are counted without being listed first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sqlmine.association.counting.customers import Customers
from sqlmine.association.counting.items import count_items
from sqlmine.association.counting.shortlist import shortlisted
from sqlmine.association.counting.support import Step, Support
from sqlmine.association.itemsets.members import members, with_item
from sqlmine.association.search import OverBudget, Search
from sqlmine.engines.expressions import column, columns
from sqlmine.engines.queries import Query, Relation, Table, limited, query
from sqlmine.engines.workspace import Workspace
from sqlmine.progress import log
from sqlmine.sources.baskets.coding import Baskets


class Candidates(NamedTuple):
    parents: Level
    parents_subsets: Relation
    #: All that the parents join into, and those that are left to be counted.
    joined: Query
    rows: Relation


@dataclass(frozen=True)
class Level:
    """The frequent itemsets of one size."""

    size: int
    itemsets: Table
    #: How many there are, how many candidates they join into, and how many had enough baskets at this level or before.
    count: int
    joinable: int
    total: int
    #: Single items have no candidates. The trace has each candidate's fate, if that is wanted.
    candidates: Candidates | None
    trace: Table | None

    @property
    def subsets(self) -> Query:
        """Links each itemset to its subsets one smaller."""
        if not self.candidates:
            return query("association/itemsets/item_subsets", items=self.itemsets)
        below = {
            "parents": self.candidates.parents.itemsets,
            "parents_subsets": self.candidates.parents_subsets,
        }
        return query("association/itemsets/link_subsets", itemsets=self.itemsets, **below)


@dataclass(frozen=True)
class Apriori:
    workspace: Workspace
    baskets: Baskets
    search: Search

    def levels(self) -> Iterator[Level | OverBudget]:
        """Each level is found only when it is asked for, and the caller says when to stop."""
        yield (items := self._frequent_items())
        support = Support(shortlisted(self.workspace, self.baskets.gathered, items.itemsets, self.search))
        # Nothing is pruned here: both subsets of a pair are the items that were joined.
        pairs = self._join(items)
        counts = support.count_pairs(pairs.joined, items.joinable)
        if isinstance(counts, OverBudget):
            yield counts
            return
        yield (level := self._keep_frequent(pairs, counts, items))
        steps, counter = [], None
        while True:
            joined = self._join(level)
            candidates = self._prune(joined)
            steps.append(
                Step(self.workspace.stored(candidates.rows), level.itemsets, candidates.parents_subsets)
            )
            counter = support.counter(steps, counter)
            counts = counter.count_support(candidates.rows)
            yield (level := self._keep_frequent(candidates, counts, items))

    def _frequent_items(self) -> Level:
        counts = count_items(self.workspace, self.baskets, self.search)
        order = ["item"] if self.search.trace else ["count", "item"]
        frequent = query("association/itemsets/frequent_items", counts=counts, order=columns(order))
        return self._level(frequent, query("association/itemsets/trace_items", counts=counts), None)

    def _join(self, level: Level) -> Candidates:
        joined = query("association/itemsets/join_candidates", itemsets=level.itemsets)
        return Candidates(level, level.subsets, joined, joined)

    def _prune(self, candidates: Candidates) -> Candidates:
        parents, joined = candidates.parents, candidates.joined
        subsets = self.workspace.stored(candidates.parents_subsets)
        kept = query(
            "association/itemsets/prune_candidates", joined=joined, itemsets=parents.itemsets, subsets=subsets
        )
        return Candidates(parents, subsets, joined, self.workspace.store(kept))

    def _keep_frequent(self, candidates: Candidates, counts: Relation, items: Level) -> Level:
        parents, _, joined, rows = candidates
        size, grown = parents.size + 1, with_item(members(parents.size, "p"), column("item", "i"))
        common = {"counts": counts, "prefixes": parents.itemsets, "items": items.itemsets, "members": grown}
        frequent = query(
            "association/itemsets/keep_frequent", last_id=parents.total, names=members(size), **common
        )
        fates = query(
            "association/itemsets/trace_candidates", joined=joined, candidates=rows, size=size, **common
        )
        return self._level(limited(frequent, self.search.max_itemsets - parents.total + 1), fates, candidates)

    def _level(self, frequent: Query, fates: Query, candidates: Candidates | None) -> Level:
        size, earlier = (candidates.parents.size + 1, candidates.parents.total) if candidates else (1, 0)
        itemsets = self.workspace.store(frequent)
        total = earlier + self.workspace.size(itemsets)
        if self.search.min_customers is not None and total <= self.search.max_itemsets:
            itemsets = self._customers.with_enough(itemsets, self.search.min_customers)
        siblings = query("association/itemsets/count_siblings", itemsets=itemsets)
        count, joinable = (int(each or 0) for each in self.workspace.fetch_row(siblings))
        log.info("Level %d: %s frequent", size, f"{count:,}")
        trace = self.workspace.store(fates) if self.search.trace else None
        return Level(size, itemsets, count, joinable, total, candidates, trace)

    @cached_property
    def _customers(self) -> Customers:
        return Customers(self.workspace, self.baskets)
