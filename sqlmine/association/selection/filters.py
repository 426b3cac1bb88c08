"""From all that was found to the answers, in the order that the filters apply."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.association.factorials import P_SLACK
from sqlmine.association.itemsets.finding import Itemsets
from sqlmine.association.measures import all_measures, ranking, reaches
from sqlmine.association.rules.generation import Rules
from sqlmine.association.rules.redundancy import without_redundant
from sqlmine.association.rules.significance import with_p_values
from sqlmine.association.search import has_marks
from sqlmine.association.selection.options import Floor, Having, RuleFilters, Selection
from sqlmine.association.selection.sums import sum_columns, with_sums
from sqlmine.engines.expressions import all_of, column, columns, named
from sqlmine.engines.queries import Query, Relation, Sql, inline, query, select, sql, where
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets

#: When a frequent superset takes an itemset's place.
_ABSORBS = {"closed": "superset.count = subset.count", "maximal": "TRUE"}


class Found(NamedTuple):
    itemsets: Itemsets
    rules: Rules | None
    #: The itemsets that meet the constraints.
    kept_itemsets: Query
    #: The rules, or else the itemsets, as the user will see them, after `sqlmine_group`.
    answers: Relation

    @property
    def key(self) -> str:
        """Of the table that the answers go in."""
        return "rules" if self.rules else "itemsets"


def select_answers(
    workspace: Workspace, itemsets: Itemsets, rules: Rules | None, selection: Selection, having: Having
) -> Found:
    baskets, names = itemsets.baskets, selection.columns
    rows = kept = _kept_itemsets(itemsets, selection)
    if rules and selection.rules:
        rows = _kept_rules(workspace, itemsets, kept, rules, selection, selection.rules)
    if having.needs_sums:
        rows, names = with_sums(workspace, itemsets, rows), [*names, *sum_columns(baskets.lines)]
    answers = with_groups(baskets, rows, names, having.condition)
    if selection.having is not None:
        workspace.protect(query=answers)
    if not selection.top:
        return Found(itemsets, rules, kept, answers)
    best = query(
        "association/selection/top", rows=answers, score=ranking(selection.rank_by), top=selection.top
    )
    return Found(itemsets, rules, kept, workspace.store(best))


def _kept_itemsets(itemsets: Itemsets, selection: Selection) -> Query:
    everything = itemsets.rows
    is_wanted = all_of([has_marks("r", itemsets.search.required), sql("size >= $n", n=selection.min_length)])
    kept = where("itemsets", everything, is_wanted)
    if selection.only:
        kept = query(
            "association/selection/closed_or_maximal",
            itemsets=kept,
            everything=everything,
            subsets=itemsets.subsets,
            absorbs=sql(_ABSORBS[selection.only]),
        )
    return query(
        "association/selection/describe",
        itemsets=kept,
        groups=itemsets.baskets.groups,
        more=itemsets.customers,
    )


def _kept_rules(
    workspace: Workspace,
    itemsets: Itemsets,
    kept: Query,
    rules: Rules,
    selection: Selection,
    asked: RuleFilters,
) -> Query:
    rows = confident = workspace.store(rules.rows) if asked.prune or asked.correction else rules.rows
    if selection.only or selection.min_length > 2:
        rows = query("association/selection/of_itemsets", rows=rows, itemsets=kept)
    if asked.correction:  # among the rules of the very itemsets that give the number of tests
        rows = with_p_values(
            rows, kept, asked.correction, longest=len(itemsets.levels), max_rhs=rules.search.max_rhs
        )
    if asked.prune:
        rows = without_redundant(workspace, workspace.stored(rows), confident, itemsets.subsets)
    if itemsets.customers:
        counted = select(
            "customers", [named(column("itemset_id"), "set_id"), *itemsets.customers], itemsets.rows
        )
        rows = query("association/selection/add_columns", rows=rows, sets=counted, names=itemsets.customers)
    passes = [reaches(each.measure, each.least) for each in asked.floors]
    if asked.max_p is not None:
        passes.append(sql("p_adjusted <= $most", most=float(asked.max_p) * P_SLACK))
    floors = [Floor("min_confidence", "confidence", rules.search.min_confidence), *asked.floors]
    return inline(
        "measure",
        "SELECT *, CAST(ROW_KEY() AS BIGINT) AS rule_id, $measures, $both_ways AS both_ways"
        " FROM $rules AS r WHERE $passes",
        measures=all_measures(),
        both_ways=all_of(reaches(each.measure, each.least, reverse=True) for each in floors),
        rules=rows,
        passes=all_of(passes),
    )


def with_groups(baskets: Baskets, rows: Relation, names: Sequence[str], having: Sql | bool = True) -> Query:
    return query(
        "association/selection/with_groups",
        rows=rows,
        columns=columns(names, "r"),
        groups=baskets.groups,
        by=baskets.group_columns(),
        having=having,
    )
