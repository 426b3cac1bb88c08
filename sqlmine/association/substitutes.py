"""What competes: the pairs of items that share fewer baskets than chance would have them.

Chance is reckoned among the baskets of each size, or an item that is bought alone would be everything's substitute.
"""

from dataclasses import replace
from fractions import Fraction

from sqlmine.arguments import exact
from sqlmine.association.counting.lengths import Lengths
from sqlmine.association.factorials import P_SLACK, log_factorials
from sqlmine.association.keywords import SubstitutesCall
from sqlmine.association.result import Substitutes
from sqlmine.engines.expressions import case, cast, column, columns, combined, named
from sqlmine.engines.queries import Query, Relation, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError, SqlmineError, counted
from sqlmine.keywords import takes
from sqlmine.results.job import start
from sqlmine.sources.baskets.coding import Baskets, Wanted, gather_baskets, same_item
from sqlmine.sources.baskets.layout import BasketColumns
from sqlmine.sources.baskets.misreading import signs_of_a_misreading
from sqlmine.sources.baskets.shapes import open_lines
from sqlmine.sources.columns import refuse_collisions

_COLUMNS = ("items", "count", "expected", "lift", "p_value", "p_adjusted")
# `expected` is rounded, and one that equals `min_expected` must pass.
_SLACK = 1 - 1e-9
# For each pair of the budget, those that may be listed in very long baskets.
_LISTED_PER_PAIR = 40
# One join serves so many sizes.
_BLOCK = 24
# More pairs are counted in a hash table.
_MOST_COUNTERS = 2**24 - 3


@takes(SubstitutesCall)
def substitutes(call: SubstitutesCall) -> Substitutes:
    """Find the pairs of items that share fewer baskets than chance would give, those that share none included."""
    least, max_p = exact("min_expected", call.min_expected), exact("max_p", call.max_p, most=1)
    if not least:
        raise SqlmineError("`min_expected` must be above 0.")
    layout = replace(BasketColumns.of(call, call.by), customer=call.customer, category=call.category)
    with start("substitutes", call, ["pairs"]) as job:
        workspace = job.workspace
        lines = open_lines(workspace, call.source, layout)
        category = [lines.labels["category"]] if call.category else []
        if category and lines.shape != "long":
            raise SqlmineError("`category` needs long lines, with one item a row: pass `basket` and `item`.")
        if set(category) & set(lines.by):
            raise SqlmineError(
                "`category` is among `by`, so each group is one category already. Leave one out."
            )
        refuse_collisions([*lines.by, *category], [*_COLUMNS, *["customers"] * bool(call.customer)])
        baskets = gather_baskets(workspace, lines, Wanted())
        baskets.refuse_if_empty(workspace)
        kinds = workspace.store(_kinds(baskets))
        tested = _likely_pairs(workspace, baskets, kinds, least, call.max_pairs)
        rare = query(
            "association/substitutes/test_pairs",
            pairs=_with_counts(workspace, baskets, tested, call.max_pairs),
            log_factorial=log_factorials("k"),
            max_p=float(max_p) * P_SLACK,
        )
        pairs = workspace.stage("pairs", _published(workspace, baskets, workspace.store(rare)))
        found, tests = workspace.size(pairs), workspace.size(tested)
        notes = signs_of_a_misreading(workspace, baskets) or ([] if found else [_why_none(call, tests)])
        notes = [*_unsorted(workspace, baskets, kinds), *notes] if category else notes
        summary = {**baskets.summary, "pairs": found, "tests": tests}
        return job.publish(Substitutes, baskets.reading, summary, notes, by=lines.by_names)


def _likely_pairs(
    workspace: Workspace, baskets: Baskets, kinds: Table, least: Fraction, budget: int
) -> Table:
    """`expected` is a dot product over the sizes, so the product of two items' norms bounds it."""
    gathered, bound = baskets.gathered, float(least) * _SLACK
    rows, fillers = workspace.spread(gathered.rows), int(baskets.lines.has_empty_baskets)
    sizes = workspace.store(
        query("association/substitutes/count_sizes", baskets=rows, items=gathered.items, fillers=fillers)
    )
    norms = query("association/substitutes/measure_items", sizes=sizes, least=bound)
    items = workspace.store(
        query("association/substitutes/count_partners", items=norms, kinds=kinds, least=bound)
    )
    if workspace.fetch_row(inline("pairs", "SELECT COALESCE(SUM(partners), 0) FROM $t", t=items))[0] > budget:
        raise BudgetError(
            f"More than {budget:,} pairs could be expected in {float(least):g} baskets. Raise `min_expected`, "
            f"pass `category`, or raise the budget `max_pairs={budget}`."
        )
    near = query("association/substitutes/pair_items", items=items)
    if baskets.lines.shape == "wide":
        with_a_sign = [each.name for each in baskets.lines.source.columns if "=" in each.name]
        starts = ((sql("STARTS_WITH(item, $start)", start=f"{name}="), name) for name in with_a_sign)
        name = case(starts, sql("SPLIT_PART(item, '=', 1)"))
        near = query("association/substitutes/across_columns", pairs=near, items=gathered.items, column=name)
    pairs = workspace.store(near)
    names = columns(f"v{number}" for number in range(_BLOCK))
    block = {"width": _BLOCK, "numbers": list(range(_BLOCK)), "names": names}
    expected = query(
        "association/substitutes/expect_pairs",
        pairs=workspace.spread(pairs, 100),
        vectors=workspace.store(query("association/substitutes/list_vectors", sizes=sizes, **block)),
        product=combined("+", [sql("x.$name * y.$name", name=name) for name in names]),
        # Whole numbers add up alike in any order. No sum is above the number of baskets.
        unit=cast(2 ** (62 - baskets.count.bit_length()), "DOUBLE"),
        least=bound,
    )
    return workspace.store(expected)


def _kinds(baskets: Baskets) -> Query:
    """Each item's code with each of its categories. Without those, all are of one."""
    lines, items = baskets.lines, baskets.gathered.items
    if "category" not in lines.labels:
        return inline("kinds", "SELECT code, 0 AS category, 0 AS lines FROM $items", items=items)
    same = same_item(lines, nullable=False)
    return query("association/substitutes/list_categories", lines=lines.rows, items=items, same_item=same)


def _unsorted(workspace: Workspace, baskets: Baskets, kinds: Table) -> list[str]:
    (known,) = workspace.fetch_row(inline("kinds", "SELECT COUNT(DISTINCT code) FROM $kinds", kinds=kinds))
    others = workspace.size(baskets.gathered.items) - known
    return [f"No pair was tested for {counted(others, 'item')} with no category."] * bool(others)


def _with_counts(workspace: Workspace, baskets: Baskets, pairs: Table, budget: int) -> Query:
    gathered = baskets.gathered
    lengths = Lengths.of(workspace, gathered.rows, least_count=1)
    if lengths.unavoidable_pairs > _LISTED_PER_PAIR * budget:
        raise BudgetError(
            f"Baskets of up to {lengths.longest:,} items hold {lengths.unavoidable_pairs:,} pairs. Leave those "
            f"baskets out, or raise the budget `max_pairs={budget}`."
        )
    places = workspace.store(query("association/substitutes/place_pairs", pairs=pairs))
    template = "SELECT COALESCE(MAX(a), 0) + 1, COALESCE(MAX(start + last_b), 0) + 1 FROM $t"
    cutoff, counters = workspace.fetch_row(inline("extent", template, t=places))
    trimmed = workspace.store(
        query("association/counting/trim_baskets", baskets=gathered.rows, cutoff=cutoff)
    )
    counts = query(
        "association/substitutes/count_pairs",
        baskets=workspace.spread(trimmed, lengths.longest**2),
        places=places,
        counters=counters,
        count=sql("SUM(weight)" if gathered.is_weighted else "COUNT(*)"),
    )
    stored = workspace.store(counts, dense_keys=counters if counters <= _MOST_COUNTERS else 0)
    return query("association/substitutes/add_counts", pairs=pairs, places=places, counts=stored)


def _published(workspace: Workspace, baskets: Baskets, pairs: Table) -> Query:
    lines, rows = baskets.lines, baskets.gathered.rows
    more = [
        named(column("category", "p"), each.name) for role, each in lines.labels.items() if role == "category"
    ]
    found: Relation = pairs
    if baskets.owners:
        bought = query(
            "association/substitutes/list_purchases",
            baskets=rows,
            owners=baskets.owners,
            same_key=baskets.same_key,
            pairs=pairs,
        )
        found = query(
            "association/substitutes/count_customers", pairs=pairs, purchases=workspace.store(bought)
        )
        more.append(column("customers", "p"))
    groups = {"groups": baskets.groups, "by": baskets.group_columns()}
    return query(
        "association/substitutes/pairs", pairs=found, items=baskets.gathered.items, more=more, **groups
    )


def _why_none(call: SubstitutesCall, tests: int) -> str:
    if tests:
        return f"Of the {counted(tests, 'pair')} tested, none meets less than chance allows at `max_p={call.max_p}`."
    within = " of one category" * bool(call.category)
    return (
        f"Chance would put no pair{within} in `min_expected={call.min_expected}` baskets, so none was tested. "
        "Use more baskets, or coarser items."
    )
