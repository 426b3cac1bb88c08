"""Sums of the user's columns, such as revenue, over the baskets that hold an itemset."""

from sqlmine.association.itemsets.finding import Itemsets
from sqlmine.association.matching import match
from sqlmine.engines.expressions import cast, columns
from sqlmine.engines.queries import Query, Relation, Sql, inline, query, select_all, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.columns import as_double


def sum_columns(lines: Lines) -> list[str]:
    return [f"{each.name}_of_{scope}" for scope in _scopes(lines) for each in lines.sums]


def _scopes(lines: Lines) -> list[str]:
    """Only in long lines does an amount belong to an item."""
    return ["baskets", "items"] if lines.shape == "long" else ["baskets"]


def with_sums(workspace: Workspace, itemsets: Itemsets, rows: Relation) -> Query:
    """The rows, which have an `itemset_id`, with the `sum_columns`."""
    baskets, lines, stored = itemsets.baskets, itemsets.baskets.lines, workspace.stored(rows)
    wanted = query("association/selection/of_itemsets", rows=itemsets.rows, itemsets=stored)
    sets = inline("sets", "SELECT itemset_id AS set_id, group_id, items FROM $t AS t", t=wanted)
    found = match(workspace, baskets, sets)
    amounts = columns(lines.amounts)
    common = {"nodes": found.nodes, "holders": found.holders, "amounts": amounts}
    own_lines = query(
        "association/selection/own_lines", elements=found.elements, lines=baskets.amounts, **common
    )
    all_lines: Relation | None = baskets.amounts
    if itemsets.search.related:  # a source row may be under two categories of one itemset
        own_lines = inline("own_lines", "SELECT DISTINCT * FROM $lines AS l", lines=own_lines)
    if itemsets.search.related or lines.shape != "long":  # a source row has made several lines
        template = "SELECT DISTINCT basket_id, row_id, $amounts FROM $lines AS l"
        all_lines = inline("source_rows", template, amounts=amounts, lines=all_lines)
    totals = list(map(_total, amounts, lines.sums, strict=True))
    joined = select_all(stored)
    for scope in _scopes(lines):
        names = columns(f"{each.name}_of_{scope}" for each in lines.sums)
        if scope == "baskets":
            sums = query(
                "association/selection/sum_baskets", totals=totals, names=names, lines=all_lines, **common
            )
        else:
            sums = query("association/selection/sum_items", totals=totals, names=names, lines=own_lines)
        joined = query(
            "association/selection/add_columns", names=names, rows=joined, sets=workspace.store(sums)
        )
    return joined


def _total(amount: Sql, of: Column) -> Sql:
    total = sql("SUM($amount)", amount=amount)
    if of.kind is Kind.FLOAT:
        return as_double(Column.parse("total", "DECIMAL"), total)
    return total if of.kind is Kind.DECIMAL else cast(total, "BIGINT")
