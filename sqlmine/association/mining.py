"""One run from end to end: read the baskets, search, select, and stage the tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlmine.association.advice import why_nothing
from sqlmine.association.itemsets.apriori import Apriori
from sqlmine.association.itemsets.explosions import refuse_an_explosion
from sqlmine.association.matching import spelt_items
from sqlmine.association.request import Request
from sqlmine.association.search import HIGH_HALF
from sqlmine.association.selection.filters import (
    ITEMSET_COLUMNS,
    P_COLUMNS,
    RULE_COLUMNS,
    Found,
    Selection,
    with_groups,
)
from sqlmine.association.selection.top import seek_threshold
from sqlmine.engines.queries import Query, Table, columns, inline, query, select_all, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, counted
from sqlmine.results.result import Run
from sqlmine.sources.baskets.coding import Baskets, gather_baskets
from sqlmine.sources.baskets.lookups import read_hierarchy, read_names, with_categories
from sqlmine.sources.baskets.shapes import open_lines
from sqlmine.sources.columns import refuse_collisions

_OUR_COLUMNS = {
    *ITEMSET_COLUMNS,
    *RULE_COLUMNS,
    *P_COLUMNS,
    "joined",
    "pruned",
    "counted",
    "frequent",
    "fate",
}


def mine(workspace: Workspace, request: Request, run: Run) -> tuple[Baskets, Table]:
    """Returns the baskets, and the staged table of answers."""
    given = request.given
    lines = open_lines(workspace, request.given["source"], request.layout)
    names = None if given.get("names") is None else read_names(workspace, given["names"])
    hierarchy = None if given["hierarchy"] is None else read_hierarchy(workspace, given["hierarchy"], lines)
    if hierarchy:
        lines = with_categories(workspace, lines, hierarchy.categories)
        workspace.stage("hierarchy", select_all(hierarchy.categories))
    selection = Selection(workspace, request, lines, names)
    refuse_collisions(lines.by, {*_OUR_COLUMNS, *map(str.lower, selection.columns)})
    constraints = selection.constraints
    baskets = gather_baskets(workspace, lines, is_usable=constraints.is_usable, marks=constraints.marks())
    baskets.refuse_if_empty(workspace)
    if not (constraints.required or hierarchy):
        refuse_an_explosion(workspace, baskets, request, all_rules=not constraints.keywords)
    if constraints.required and baskets.count >= HIGH_HALF:
        raise SqlmineError(
            f"Required items work with fewer than {HIGH_HALF:,} baskets. Use `having` instead."
        )
    run.notes += constraints.unmatched(baskets.items)
    for keyword, lookup in (("hierarchy", hierarchy and hierarchy.categories), ("names", names)):
        if lookup and not _has_any_item(workspace, baskets, lookup):
            run.notes.append(f"No item of the baskets is in the first column of `{keyword}`.")

    def search(asked: Request) -> Found:
        narrowed = replace(
            asked.search, required=constraints.required, related=hierarchy.related if hierarchy else None
        )
        return selection.apply(Apriori(workspace, baskets, narrowed), asked)

    found = (
        seek_threshold(workspace, baskets, request, search) if request.seeks_threshold else search(request)
    )
    baskets.record(run)
    answers = _stage(workspace, request, found, selection.columns, run)
    if not workspace.size(answers):
        run.notes.append(why_nothing(found, request, constraints))
    elif request.top:
        run.notes += _ties(workspace, found, request.top)
    return baskets, answers


def _has_any_item(workspace: Workspace, baskets: Baskets, lookup: Table) -> bool:
    template = "SELECT 1 FROM $items AS i JOIN $lookup AS l ON l.item = i.text LIMIT 1"
    return bool(
        workspace.fetch(inline("lookup", template, items=spelt_items(workspace, baskets), lookup=lookup))
    )


def _stage(workspace: Workspace, request: Request, found: Found, own_columns: list[str], run: Run) -> Table:
    apriori, baskets = found.apriori, found.apriori.baskets

    def stage(key: str, rows: Table | Query, names: Sequence[str]) -> Table:
        outputs = columns([*(each.name for each in baskets.lines.by), *names])
        table = workspace.stage(
            key, inline(key, "SELECT $outputs FROM $rows AS r", outputs=outputs, rows=rows)
        )
        run.summary[key] = workspace.size(table)
        return table

    answers = stage("rules" if request.rules else "itemsets", found.answers, own_columns)
    if request.rules:
        template = "SELECT i.* FROM $itemsets AS i SEMI JOIN $rules AS r ON r.itemset_id = i.itemset_id"
        itemsets = (
            inline("itemsets", template, itemsets=found.itemsets, rules=answers)
            if request.top
            else found.itemsets
        )
        stage("itemsets", with_groups(baskets, itemsets, ITEMSET_COLUMNS), ITEMSET_COLUMNS)
    groups: dict[str, Any] = {"groups": baskets.groups, "by": baskets.group_columns()}
    levels = {
        "itemsets": apriori.itemsets(),
        "candidates": apriori.candidates(),
        "max_length": len(apriori.levels),
    }
    workspace.stage("levels", query("association/itemsets/levels", **levels, **groups))
    if request.search.trace:
        workspace.stage(
            "trace", query("association/itemsets/trace", trace=union_all(apriori.traces), **groups)
        )
    return answers


def _ties(workspace: Workspace, found: Found, top: int) -> list[str]:
    template = (
        "SELECT SUM(GREATEST(n - $top, 0)) FROM (SELECT COUNT(*) AS n FROM $rows GROUP BY sqlmine_group) AS g"
    )
    (extra,) = workspace.fetch_row(inline("ties", template, top=top, rows=found.answers))
    return [f"Beyond `top={top}`, ties for the last place add {counted(int(extra), 'row')}."] if extra else []
