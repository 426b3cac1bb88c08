"""The best-supported answers with no threshold given: lower it until every group has enough of them.

Every answer above the threshold is found, so the top ones are exact. A threshold that lets in far more itemsets
than the last one is given up early, for one in between.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import ceil

from sqlmine.association.request import Request
from sqlmine.association.search import Threshold
from sqlmine.association.selection.filters import Found
from sqlmine.engines.queries import inline, query
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError
from sqlmine.progress import log
from sqlmine.sources.baskets.coding import Baskets

_FIRST_ALLOWANCE, _GROWTH = 20_000, 10


def seek_threshold(
    workspace: Workspace, baskets: Baskets, request: Request, mine: Callable[[Request], Found]
) -> Found:
    """Thresholds are counts in the largest group, and the same share of the others."""
    groups, largest = workspace.fetch_row(
        inline("groups", "SELECT COUNT(*), COALESCE(MAX(baskets), 1) FROM $t", t=baskets.groups)
    )
    floor = request.search.threshold
    lowest = max(floor.count, ceil(floor.share * largest))
    too_high, too_low, allowance, settled = largest + 1, None, _FIRST_ALLOWANCE, None
    while True:
        count = max((too_high + (too_low or 0)) // 2, lowest)
        threshold = floor if count == lowest else Threshold(Fraction(count, largest), floor.count)
        attempt, earlier = _within(request, allowance), workspace.scratch()
        log.info("Trying %s", threshold)
        try:
            found = mine(
                replace(attempt, search=replace(attempt.search, threshold=threshold, settled=settled))
            )
        except BudgetError:
            if count >= too_high - 1 and attempt == request:
                raise
            too_low, allowance = count, allowance * (_GROWTH if count >= too_high - 1 else 1)
        else:
            settled = workspace.store(
                query("association/selection/settle_groups", rows=found.answers, top=request.top)
            )
            if count == lowest or workspace.size(settled) == groups:
                return found
            if _GROWTH * found.apriori.count > allowance or count == too_low:
                too_low, allowance = None, max(allowance, _GROWTH * found.apriori.count)
            too_high = count
        workspace.drop(*workspace.scratch() - earlier - {settled})


def _within(request: Request, allowance: int) -> Request:
    search = replace(request.search, max_itemsets=min(request.search.max_itemsets, allowance))
    rules = request.rules
    if rules:
        rules = replace(
            rules, search=replace(rules.search, max_rules=min(rules.search.max_rules, _GROWTH * allowance))
        )
    return replace(request, search=search, rules=rules)
