"""Support counting over a database that shrinks at each level. docs/architecture.md has the plan.

Single items and pairs are counted from each basket's list of codes. From size 3 on, each prefix has
its baskets as merged bit masks, cut down to the items that its candidates ask about.
"""

from __future__ import annotations

from sqlmine.association.counting.long_baskets import Giants
from sqlmine.association.counting.masks import Mask
from sqlmine.association.search import Search
from sqlmine.engines.queries import Query, Table, bounded, cast, inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError
from sqlmine.sources.baskets.coding import Baskets

_HEAD_ITEMS = 63
# Up to 2 ** 22 possible pairs get a counter each. Past that, cache misses cost more than a second pass.
_CACHED_BITS = 22
_BUCKET_BITS = range(16, 24)


class SupportCounter:
    """Gives the counts of each level in turn. For a trace, also those below the threshold."""

    def __init__(self, workspace: Workspace, baskets: Baskets, search: Search) -> None:
        self._workspace, self._items, threshold = workspace, baskets.items, search.threshold
        groups = inline(
            "groups",
            "SELECT g.*, s.settled_count FROM $groups AS g LEFT JOIN $settled AS s ON s.group_id = g.group_id",
            groups=baskets.groups,
            settled=search.settled
            or workspace.values("settled", schema(group_id="INT", settled_count="BIGINT"), []),
        )
        share = bounded(threshold.share)
        self._thresholds = workspace.store(
            query(
                "association/counting/set_thresholds",
                groups=groups,
                items=baskets.items,
                p=cast(share.numerator, "DECIMAL(38, 0)"),
                q=cast(share.denominator, "DECIMAL(38, 0)"),
                min_count=threshold.count,
                shortlists_all=search.trace,
                units=search.units,
            )
        )
        extremes = inline(
            "extremes", "SELECT MAX(shortlisted), MAX(cutoff), MIN(min_count) FROM $t", t=self._thresholds
        )
        self._width, self._cutoff, least = (n or 1 for n in workspace.fetch_row(extremes))
        self._least_count, self._units = 1 if search.trace else least, search.units
        shortlist = {"baskets": baskets.rows, "thresholds": self._thresholds, "weight": search.weight()}
        is_merged = self._width <= _HEAD_ITEMS
        self._baskets = workspace.store(
            query("association/counting/merge_baskets", items=self._items, **shortlist)
            if is_merged
            else query("association/counting/trim_baskets", **shortlist)
        )
        self._count = sql("SUM(weight)" if is_merged or search.units > 1 else "COUNT(*)")
        self._max_itemsets, self._max_pairs = search.max_itemsets, search.max_pairs
        self._masks: Table | None = None

    def count_items(self) -> Query:
        return query(
            "association/counting/count_items",
            baskets=self._baskets,
            items=self._items,
            thresholds=self._thresholds,
        )

    def count_pairs(self, items: Table) -> Query:
        """Count the pairs that occur, never a table of all that could.

        Where counting in an array pays, but there are too many pairs for one, count hash buckets
        of them first, and then only the pairs of frequent buckets (Park, Chen and Yu, 1995).
        """
        self._giants = giants = Giants.among(
            self._workspace,
            self._baskets,
            width=self._width,
            least=self._least_count,
            max_itemsets=self._max_itemsets,
        )
        if self._max_pairs is not None and self._occurrences() > self._max_pairs:
            raise BudgetError(f"The baskets hold more than {self._max_pairs:,} pairs.")
        self._least_count -= giants.weight
        possible = self._cutoff * self._width
        needs_buckets = possible > 2**_CACHED_BITS and self._workspace.engine.has_dense_grouping
        buckets = min(possible, self._buckets()) if needs_buckets else possible
        pairs = query(
            "association/counting/list_pairs", baskets=self._baskets, width=self._width, is_giant=giants.test
        )
        common = {"pairs": pairs, "buckets": buckets, "count": self._count, "min_count": self._least_count}
        counts = self._workspace.store(
            query("association/counting/count_buckets", **common), dense_keys=buckets
        )
        if buckets < possible:
            counts = self._workspace.store(
                query("association/counting/recount_pairs", frequent=counts, **common)
            )
        added = query(
            "association/counting/add_long_baskets", counts=counts, giants=giants.lines, width=self._width
        )
        return query(
            "association/counting/decode_pairs",
            counts=added if giants.weight else counts,
            items=items,
            width=self._width,
        )

    def _occurrences(self) -> int:
        """How many pairs would be listed."""
        asked = inline(
            "size_pairs",
            "SELECT SUM(ARRAY_LENGTH(codes) * (ARRAY_LENGTH(codes) - 1.0) / 2) FROM $t WHERE NOT $is_giant",
            t=self._baskets,
            is_giant=self._giants.test,
        )
        return int(self._workspace.fetch_row(asked)[0] or 0)

    def _buckets(self) -> int:
        """As few as keep the average bucket well below the threshold."""
        bits = (3 * self._occurrences() * self._units // self._least_count).bit_length()
        return (1 << min(max(bits, _BUCKET_BITS.start), _BUCKET_BITS.stop - 1)) - 3

    def count_candidates(self, candidates: Table | Query, prefixes: Table, items: Table) -> Query:
        """Count a level of size 3 or more."""
        parents = self._masks or self._project(candidates, prefixes, items)
        mask, common = self._mask, {"candidates": candidates, "partners": self._partners}
        self._masks = self._workspace.store(
            query(
                "association/counting/narrow_masks",
                masks=parents,
                prefixes=prefixes,
                words=mask.columns(),
                union=mask.union("p"),
                last_item=mask.renamed("p", "last_"),
                intersection=mask.intersection("m", "c"),
                holds_last_item=mask.overlaps("m", "c", "last_"),
                holds_any_wanted=mask.overlaps("m", "c"),
                **common,
            )
        )
        self._workspace.drop(parents)
        holds_item = mask.overlaps("m", "a")
        return query("association/counting/count_support", masks=self._masks, holds_item=holds_item, **common)

    def _project(self, candidates: Table | Query, pairs: Table, items: Table) -> Table:
        """Leave the lists of codes for masks, one set of them for each anchor."""
        store = self._workspace.store
        placed = store(
            query("association/counting/place_partners", candidates=candidates, pairs=pairs, items=items)
        )
        extent = inline("extent", "SELECT MAX(word), MIN(code) FILTER (WHERE word > 0) FROM $t", t=placed)
        tail_words, least_code = self._workspace.fetch_row(extent)
        self._mask = Mask.of_words(1 + (tail_words or 0))
        self._partners = store(
            query(
                "association/counting/spread_partners",
                partners=placed,
                words=self._mask.with_one_bit(),
                width=self._width,
            )
        )
        tail = self._mask.tail
        common = {"baskets": self._baskets, "partners": self._partners, "no_tail": tail.zero()}
        masks = query("association/counting/project_heads", count=self._count, **common)
        if tail_words:
            masks = query(
                "association/counting/project_tails",
                heads=masks,
                tail=tail.columns(),
                tail_union=tail.union("p"),
                least_code=least_code,
                is_giant=self._giants.test,
                giants=self._giants.lines,
                width=self._width,
                **common,
            )
        projected = store(masks)
        self._workspace.drop(placed, self._baskets)
        return projected
