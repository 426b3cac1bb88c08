"""Sums of the user's columns, such as revenue, over the baskets that hold an itemset."""

from __future__ import annotations

from collections.abc import Mapping

from sqlmine.association.itemsets.apriori import Apriori
from sqlmine.association.matching import match
from sqlmine.engines.queries import Node, Query, cast, column, columns, inline, named, query, select_all, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.columns import as_double


def sum_columns(lines: Lines) -> list[str]:
    return [f"{each.name}_of_{scope}" for scope in _scopes(lines) for each in lines.sums]


def _scopes(lines: Lines) -> list[str]:
    """Only in long lines does an amount belong to an item."""
    return ["baskets", "items"] if lines.shape == "long" else ["baskets"]


def with_sums(apriori: Apriori, rows: Query) -> Query:
    """The rows, which have an `itemset_id`, with the `sum_columns`."""
    workspace, baskets, lines = apriori.workspace, apriori.baskets, apriori.baskets.lines
    stored = workspace.store(rows)
    template = (
        "SELECT i.itemset_id AS set_id, i.group_id, i.items FROM $itemsets AS i"
        " SEMI JOIN $rows AS r ON r.itemset_id = i.itemset_id"
    )
    found = match(workspace, baskets, inline("sets", template, itemsets=apriori.itemsets(), rows=stored))
    common = {
        "nodes": found.nodes,
        "holders": found.holders,
        "lines": baskets.amounts,
        "amounts": columns(lines.amounts),
    }
    own_lines = query("association/selection/own_lines", elements=found.elements, **common)
    if apriori.search.related:  # a source row may be under two categories of one itemset
        own_lines = inline("own_lines", "SELECT DISTINCT * FROM $lines AS l", lines=own_lines)
    inputs: dict[str, Mapping[str, object]] = {
        "baskets": {"sums": [named(_sum(name), name) for name in lines.amounts], **common},
        "items": {"lines": own_lines},
    }
    joined = select_all(stored)
    for scope in _scopes(lines):
        names = [f"{each.name}_of_{scope}" for each in lines.sums]
        totals = [
            named(_as_given(_sum(ours), each), name)
            for ours, each, name in zip(lines.amounts, lines.sums, names, strict=True)
        ]
        sums = workspace.store(query(f"association/selection/sum_{scope}", totals=totals, **inputs[scope]))
        template = "SELECT r.*, $names FROM $rows AS r JOIN $sums AS s ON s.set_id = r.itemset_id"
        joined = inline("sums", template, names=columns(names, "s"), rows=joined, sums=sums)
    return joined


def _sum(name: str) -> Node:
    return sql("SUM($amount)", amount=column(name))


def _as_given(total: Node, of: Column) -> Node:
    if of.kind is Kind.FLOAT:
        return as_double(Column.parse("total", "DECIMAL"), total)
    return total if of.kind is Kind.DECIMAL else cast(total, "BIGINT")
