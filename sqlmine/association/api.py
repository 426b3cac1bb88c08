"""The public functions for itemsets and rules: check the arguments, mine, publish."""

from __future__ import annotations

from typing import Any

from sqlglot import exp

from sqlmine.arguments import Names, Number, exact, names, optional_whole, whole
from sqlmine.association.advice import why_no_itemsets, why_no_rules
from sqlmine.association.apriori import Apriori, Search
from sqlmine.association.result import AssociationRules, FrequentItemsets
from sqlmine.association.rules import RULE_COLUMNS, Rules, RuleSearch, has_lift
from sqlmine.association.threshold import Threshold
from sqlmine.engines.connect import Connection
from sqlmine.engines.names import users_expression
from sqlmine.engines.output import connection_for
from sqlmine.engines.queries import Node, all_of, query, union_all
from sqlmine.engines.queries import columns as column_nodes
from sqlmine.engines.workspace import Workspace, open_workspace
from sqlmine.errors import SqlmineError, suggest
from sqlmine.results import Run, recorded
from sqlmine.sources.baskets import gather_baskets
from sqlmine.sources.columns import refuse_collisions
from sqlmine.sources.shapes import BasketColumns, open_lines

MAX_ITEMSETS = 5_000_000
MAX_RULES = 10_000_000

_OUR_COLUMNS = {*RULE_COLUMNS, "items", "joined", "pruned", "counted", "frequent", "fate"}


def frequent_itemsets(
    source: object,
    *,
    con: Connection = None,
    into: str | None = None,
    basket: Names = None,
    item: Names = None,
    columns: Names = None,
    exclude: Names = None,
    shape: str | None = None,
    by: Names = None,
    min_support: Number | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
    trace: bool = False,
) -> FrequentItemsets:
    """Find every set of items that enough baskets hold, by Apriori.

    Args:
        source: A table's name, a SELECT, a file's path or a DataFrame.
        con: The database to mine in. Left out: a private DuckDB in memory.
        into: The prefix of the result tables. Left out: they are temporary.
        basket: The column or columns that identify a basket, in long lines.
        item: The column that holds an item or a list of items; several make `course=grade`.
        columns: The columns to mine, where each row is a basket.
        exclude: The columns to leave out, where each row is a basket.
        shape: "wide", "one-hot" or "ragged", where the arguments and types do not tell.
        by: Columns whose groups are each mined on their own.
        min_support: The least share of the baskets, inclusive. The default is 0.01.
        min_count: The least number of baskets, in place of `min_support`.
        max_length: The most items in an itemset.
        max_itemsets: The budget: a job with more frequent itemsets is refused.
        trace: Also publish every candidate with its count and fate.
    """
    run = Run("frequent_itemsets", recorded(locals()))
    layout = BasketColumns(names(basket), names(item), names(columns), names(exclude), names(by), shape)
    search = _search(min_support, min_count, optional_whole("max_length", max_length), max_itemsets, trace)
    with open_workspace(connection_for(source, con), into, _keys(search)) as workspace:
        apriori = _mine(workspace, source, layout, search, run)
        if not apriori.count:
            run.notes.append(why_no_itemsets(apriori))
        return FrequentItemsets.publish(workspace, run)


def association_rules(
    source: object,
    *,
    con: Connection = None,
    into: str | None = None,
    basket: Names = None,
    item: Names = None,
    columns: Names = None,
    exclude: Names = None,
    shape: str | None = None,
    by: Names = None,
    min_support: Number | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
    trace: bool = False,
    min_confidence: Number = 0.5,
    min_lift: Number = 0,
    max_rhs: int | None = None,
    having: str | None = None,
    max_rules: int = MAX_RULES,
) -> AssociationRules:
    """Find the rules `lhs => rhs` among the frequent itemsets.

    It takes the arguments of `frequent_itemsets`, and:

    Args:
        min_confidence: The least share of the left side's baskets that hold the right side too.
        min_lift: The least lift.
        max_rhs: The most items on the right.
        having: A SQL condition on the columns of `_rules`, in the engine's dialect.
        max_rules: The budget: a job with more confident rules is refused.
    """
    run = Run("association_rules", recorded(locals()))
    layout = BasketColumns(names(basket), names(item), names(columns), names(exclude), names(by), shape)
    search = _search(
        min_support, min_count, optional_whole("max_length", max_length, least=2), max_itemsets, trace
    )
    rule_search = RuleSearch(
        exact("min_confidence", min_confidence, most=1),
        optional_whole("max_rhs", max_rhs),
        whole("max_rules", max_rules),
    )
    least_lift = exact("min_lift", min_lift)
    with open_workspace(connection_for(source, con), into, [*_keys(search), "rules"]) as workspace:
        filters = [has_lift(least_lift)] if least_lift else []
        filters += [] if having is None else [_having(workspace, having, [*RULE_COLUMNS, *layout.by])]
        apriori = _mine(workspace, source, layout, search, run)
        rules = Rules(apriori, rule_search)
        published = query(
            "association/rules/rules",
            measured=rules.measured(),
            by=column_nodes(each.name for each in apriori.baskets.lines.by),
            columns=column_nodes(RULE_COLUMNS[1:]),
            filters=all_of(filters),
        )
        run.summary["rules"] = workspace.size(workspace.stage("rules", published))
        if not run.summary["rules"]:
            run.notes.append(why_no_rules(apriori, rules, rule_search, least_lift))
        return AssociationRules.publish(workspace, run)


def _search(
    min_support: Number | None, min_count: int | None, max_length: int | None, max_itemsets: int, trace: bool
) -> Search:
    return Search(
        Threshold.of(min_support, min_count), max_length, whole("max_itemsets", max_itemsets), trace
    )


def _keys(search: Search) -> list[str]:
    return ["itemsets", "levels", "run", *(["trace"] if search.trace else [])]


def _having(workspace: Workspace, text: str, available: list[str]) -> Node:
    """Checked now, so that a slip of the pen does not cost a whole search."""
    verbatim, tree = users_expression("having", text, workspace.engine.dialect)
    known = {name.lower() for name in available}
    for used in tree.find_all(exp.Column):
        if used.name.lower() not in known and not used.find_ancestor(exp.Query):
            raise SqlmineError(
                f"`having` uses {used.name!r}, which is no column of the rules.{suggest(used.name, available)}"
            )
    return verbatim


def _mine(workspace: Workspace, source: object, layout: BasketColumns, search: Search, run: Run) -> Apriori:
    """Find the frequent itemsets, and stage their tables."""
    lines = open_lines(workspace, source, layout)
    refuse_collisions(lines.by, _OUR_COLUMNS)
    baskets = gather_baskets(workspace, lines)
    apriori = Apriori(workspace, baskets, search)

    groups: dict[str, Any] = {"groups": baskets.groups, "by": baskets.group_columns()}
    workspace.stage("itemsets", query("association/apriori/itemsets", itemsets=apriori.itemsets(), **groups))
    levels = {
        "itemsets": apriori.itemsets(),
        "candidates": apriori.candidates(),
        "max_length": len(apriori.levels),
    }
    workspace.stage("levels", query("association/apriori/levels", **levels, **groups))
    if search.trace:
        workspace.stage(
            "trace", query("association/apriori/trace", trace=union_all(apriori.traces), **groups)
        )

    run.parameters |= {
        "source": lines.source.description,
        "shape": lines.shape,
        "by": [each.name for each in lines.by],
    }
    run.rows_read, run.rows_skipped = baskets.rows_read, baskets.rows_skipped
    run.summary |= {"baskets": baskets.count, "itemsets": apriori.count}
    return apriori
