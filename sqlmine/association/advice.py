"""Notes on a result. Above all, why it is empty: which threshold emptied it, and what value would not."""

import sys
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from math import isfinite

from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.finding import find_itemsets
from sqlmine.association.keywords import ENOUGH_BASKETS
from sqlmine.association.measures import measure
from sqlmine.association.rules.generation import find_rules
from sqlmine.association.search import ONE_HABIT, OverBudget, RuleSearch, Search, Threshold, within_budget
from sqlmine.association.selection.filters import Found
from sqlmine.association.selection.options import Selection
from sqlmine.engines.queries import Query, Relation, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.sources.baskets.coding import Baskets, Wanted, gather_baskets
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text

_NO_LIMIT = sys.maxsize // 8
# Looking for advice may list this many pairs at each threshold, and this many more for each row.
_PAIRS, _PAIRS_PER_ROW = 20_000_000, 10
# With more itemsets than this at the advised threshold, their supersets may explode.
_FEW_TIES = 15
# In a textbook example of few baskets and few rules, anyone can see how thin they are.
_FEW_RULES, _FEW_BASKETS = 20, 100


def unmatched_lookup(workspace: Workspace, baskets: Baskets, keyword: str, lookup: Table) -> list[str]:
    text = binary_text(item_column(workspace, baskets.items))
    asked = query("association/advice/any_known_item", items=baskets.items, text=text, lookup=lookup)
    return (
        [] if workspace.fetch(asked) else [f"No item of the baskets is in the first column of `{keyword}`."]
    )


def ties(workspace: Workspace, answers: Relation, top: int) -> list[str]:
    (extra,) = workspace.fetch_row(query("association/advice/count_ties", top=top, rows=answers))
    return [f"Beyond `top={top}`, ties for the last place add {counted(int(extra), 'row')}."] if extra else []


def small_groups(workspace: Workspace, baskets: Baskets, least: int) -> list[str]:
    if not baskets.lines.by or least < ENOUGH_BASKETS:
        return []
    template = "SELECT COUNT(CASE WHEN baskets < $least THEN 1 END), COUNT(*) FROM $groups"
    small, total = workspace.fetch_row(inline("small_groups", template, least=least, groups=baskets.groups))
    note = (
        f"With fewer than {least:,} baskets, {small:,} of the {counted(total, 'group')} can have no answer."
    )
    return [note + ONE_HABIT * (not baskets.owners)] * bool(small)


def thin_rules(workspace: Workspace, rules: Table, baskets: Baskets, threshold: Threshold) -> list[str]:
    least = max(threshold.count, 0 if baskets.lines.by else threshold.share * baskets.count)
    total = workspace.size(rules)
    if least > ENOUGH_BASKETS - 1:
        return []
    template = "SELECT COUNT(*) FROM $rules WHERE count < $enough"
    (thin,) = workspace.fetch_row(inline("thin_rules", template, rules=rules, enough=ENOUGH_BASKETS))
    is_plain_to_see = total <= _FEW_RULES and baskets.count < _FEW_BASKETS
    if not thin or is_plain_to_see or (10 * thin < total and thin < 1_000):
        return []
    return [
        f"Fewer than {ENOUGH_BASKETS} baskets are behind {thin:,} of the {counted(total, 'rule')}, which may be "
        f"chance. `min_count={ENOUGH_BASKETS}` leaves those out."
    ]


def why_nothing(
    workspace: Workspace, found: Found, threshold: Threshold, selection: Selection, constraints: Constraints
) -> str:
    itemsets, rules, floors = found.itemsets, found.rules, selection.rules.floors if selection.rules else []
    size = 2 if rules or selection.min_length > 1 else 1
    is_plain = not (constraints.given or itemsets.search.min_customers)
    if is_plain and sum(bool(level.count) for level in itemsets.levels) < size:
        with_rare_items = gather_baskets(workspace, itemsets.baskets.lines, Wanted())
        return _why_no_itemsets(workspace, with_rare_items, itemsets.search, size)
    if rules and not rules.confident:
        loosest = within_budget(
            find_rules(workspace, itemsets, RuleSearch(Fraction(0), 1, _NO_LIMIT), constraints)
        )
        if best := _best(workspace, loosest.rows, "confidence"):
            return _too_high("min_confidence", rules.search.min_confidence, best[0])
    for keyword, name, least in floors:
        if rules and (best := _best(workspace, rules.rows, name)) and best[0] < least:
            return _too_high(keyword, least, best[0])
    is_set = {
        "min_customers": itemsets.search.min_customers,
        "min_interest": any(each.keyword == "min_interest" for each in floors),
        "max_p": selection.rules and selection.rules.max_p is not None,
        "having": selection.having is not None,
        "min_lift": any(each.keyword == "min_lift" for each in floors),
        "min_length": selection.min_length > 1,
        "only": selection.only,
    }
    filters = " and ".join(f"`{name}`" for name in (*constraints.given, *filter(is_set.get, is_set)))
    lower = ", or lower the threshold" * (threshold != Threshold())
    return f"Nothing that reaches {threshold} passes {filters}. Loosen that{lower}."


def _why_no_itemsets(workspace: Workspace, baskets: Baskets, search: Search, size: int) -> str:
    """Lower the threshold until an itemset of this size appears, or looking for one would cost too much."""
    asked = search.threshold
    nothing = f"No {'item' if size == 1 else 'pair of items'} reaches {asked}"

    def found_at(threshold: Threshold, max_pairs: int) -> Table | OverBudget | None:
        lower = Search(threshold, size, _NO_LIMIT, related=search.related, max_pairs=max_pairs)
        found = find_itemsets(workspace, baskets, lower)
        if isinstance(found, OverBudget):
            return found
        return next((level.itemsets for level in found.levels if level.size == size and level.count), None)

    # Pairs that occur once can be far too many to list, and make no rule worth having.
    threshold, floor = asked, size
    while threshold.count > floor or threshold.share * baskets.count > floor:
        threshold = threshold.lowered(4, floor)
        match found_at(threshold, _PAIRS + _PAIRS_PER_ROW * baskets.reading.rows):
            case Table() as itemsets:
                return f"{nothing}. {_threshold_for_the_best(workspace, baskets, asked, itemsets, size)}"
            case OverBudget():
                return (
                    f"{nothing} in {counted(baskets.count, 'basket')}, and they are too long to look for "
                    "the commonest. Mine fewer items, such as with `allow`, at a lower threshold."
                )
    if found_at(Threshold(), _PAIRS // 100) is None:  # too many pairs are some
        return f"No basket holds two {'unrelated ' * bool(search.related)}items."
    alone = " and no `min_support`" * bool(asked.share)
    return (
        f"{nothing}, and none is in two baskets. With `max_length=2`{alone}, `min_count=1` would find them."
    )


def _threshold_for_the_best(
    workspace: Workspace, baskets: Baskets, asked: Threshold, itemsets: Table, size: int
) -> str:
    score = sql("i.count / g.baskets" if asked.share else "i.count")
    best = query("association/advice/best_support", itemsets=itemsets, groups=baskets.groups, score=score)
    count, total, tied = workspace.fetch_row(best)
    share = Fraction(count, total)
    remedies = [f"`min_support={_rounded_down(share)}`"] * (share < asked.share)
    remedy = " and ".join(remedies + [f"`min_count={count}`"] * (count < asked.count))
    short = f"with `max_length={size}`, " * (tied > _FEW_TIES)
    return f"The commonest is in {count:,} of {total:,} baskets, so {short}{remedy} would find it."


def _best(workspace: Workspace, rules: Query, name: str) -> list[Fraction]:
    """The greatest value of a measure, if it has a finite one."""
    (best,) = workspace.fetch_row(
        inline("best", "SELECT MAX($measure) FROM $rules AS r", measure=measure(name), rules=rules)
    )
    return [Fraction(str(best))] if best is not None and isfinite(best) else []


def _too_high(keyword: str, asked: Fraction, best: Fraction) -> str:
    return f"No rule reaches `{keyword}={float(asked):g}`. `{keyword}={_rounded_down(best)}` would keep the best."


def _rounded_down(number: Fraction) -> str:
    return format(Context(prec=3, rounding=ROUND_FLOOR).divide(number.numerator, number.denominator), "f")
