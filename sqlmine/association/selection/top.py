"""The best-supported answers with no threshold given: lower it until every group has enough of them.

Every answer above the threshold is found, so the top ones are exact. A threshold that lets in far more itemsets
than the last one is given up early, for one in between.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import ceil

from sqlmine.association.search import OverBudget, RuleSearch, Search, Threshold
from sqlmine.association.selection.filters import Found
from sqlmine.engines.queries import inline, query
from sqlmine.engines.workspace import Workspace
from sqlmine.progress import log
from sqlmine.sources.baskets.coding import Baskets

_FIRST_ALLOWANCE, _GROWTH = 20_000, 10


def seek_threshold(
    workspace: Workspace,
    baskets: Baskets,
    search: Search,
    rules: RuleSearch | None,
    top: int,
    find: Callable[[Search, RuleSearch | None], Found | OverBudget],
) -> Found | OverBudget:
    """Thresholds are counts in the largest group, and the same share of the others. The search's own is a floor."""
    sizes = inline("groups", "SELECT COUNT(*), COALESCE(MAX(baskets), 1) FROM $t", t=baskets.groups)
    (groups, largest), floor = workspace.fetch_row(sizes), search.threshold
    lowest = max(floor.count, ceil(floor.share * largest))
    too_high, too_low, allowance, settled = largest + 1, None, _FIRST_ALLOWANCE, None
    while True:
        count = max((too_high + (too_low or 0)) // 2, lowest)
        threshold = floor if count == lowest else Threshold(Fraction(count, largest), floor.count)
        log.info("Trying %s", threshold)
        trial = replace(
            search, threshold=threshold, settled=settled, max_itemsets=min(search.max_itemsets, allowance)
        )
        trial_rules = rules and replace(rules, max_rules=min(rules.max_rules, _GROWTH * allowance))
        earlier = workspace.scratch()
        found = find(trial, trial_rules)
        if isinstance(found, OverBudget):
            is_highest = count >= too_high - 1
            if is_highest and (trial.max_itemsets, trial_rules) == (search.max_itemsets, rules):
                return found
            too_low, allowance = count, allowance * (_GROWTH if is_highest else 1)
        else:
            settled = workspace.store(
                query("association/selection/settle_groups", rows=found.answers, top=top)
            )
            if count == lowest or workspace.size(settled) == groups:
                return found
            needed = _GROWTH * found.itemsets.levels[-1].total
            if needed > allowance or count == too_low:
                too_low, allowance = None, max(allowance, needed)
            too_high = count
        workspace.drop(*workspace.scratch() - earlier - {settled})
