"""Stored rules on other baskets: recommend from them, or count them again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlmine.association.matching import match, spelt_items
from sqlmine.association.measures import COUNTS, MEASURES, all_measures
from sqlmine.engines.queries import (
    Query,
    Table,
    all_of,
    column,
    columns,
    inline,
    named,
    query,
    sql,
    union_all,
)
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results import Result
from sqlmine.sources.baskets import Baskets, gather_baskets
from sqlmine.sources.columns import binary_text, find, refuse_collisions
from sqlmine.sources.lookups import with_categories
from sqlmine.sources.shapes import BasketColumns, open_lines

_SHOWN = ("rule_id", "rule", "confidence", "lift")


def read_again(
    workspace: Workspace, result: Result, source: object, layout: Mapping[str, Any]
) -> tuple[Baskets, Table]:
    """The new baskets, and the rules with their groups there. Left out, the layout is that of the mined source."""
    mined = result.run.parameters
    if unknown := layout.keys() - {"basket", "item", "columns", "exclude", "shape"}:
        raise SqlmineError(f"There is no option `{min(unknown)}` for reading baskets.")
    if not any(layout.values()):
        shape = result.run.summary["shape"]
        layout = mined | ({"shape": shape} if shape in ("wide", "one-hot") else {})
    lines = open_lines(workspace, source, BasketColumns.of({**layout, "by": mined["by"], "sums": None}))
    workspace.protect([result.stored(key) for key in result.tables])
    if "hierarchy" in result.run.tables:
        lines = with_categories(workspace, lines, result.stored("hierarchy"))
    baskets, stored = gather_baskets(workspace, lines, keyed=True), result.stored("rules")
    texts = [
        named(binary_text(replace(each, name=ours)), f"sqlmine_{ours}")
        for ours, each in zip(lines.groups, lines.by, strict=True)
    ]
    template = "SELECT group_id AS sqlmine_group, baskets AS sqlmine_baskets, $texts FROM $groups"
    available = workspace.describe(stored)
    same_group = all_of(
        sql(
            "$theirs IS NOT DISTINCT FROM $ours",
            theirs=binary_text(find(available, name)),
            ours=column(f"sqlmine_{ours}"),
        )
        for name, ours in zip(mined["by"], lines.groups, strict=True)
    )
    groups = inline("groups", template, texts=texts, groups=baskets.groups)
    return baskets, workspace.store(
        query("association/using/place_rules", rules=stored, groups=groups, same_group=same_group)
    )


def recommendations(
    workspace: Workspace, baskets: Baskets, rules: Table, by: list[str], top: int, rank_by: str
) -> Query:
    lines, shown = baskets.lines, list(dict.fromkeys([*_SHOWN, rank_by]))
    refuse_collisions([*lines.basket, *lines.by], {"rank", "recommendation", *shown})
    found = match(workspace, baskets, _sets(rules, "rule_id", "lhs"))
    item = replace(find(workspace.describe(rules), "rhs").element, name="item")
    best_first = [sql("-$measure", measure=column(name)) for name in (rank_by, "confidence", "count")]
    offers = query(
        "association/using/list_offers",
        rules=inline(
            "rules",
            "SELECT $names FROM $rules",
            names=columns(dict.fromkeys(["sqlmine_group", "count", "size", "lhs", "rhs", *shown])),
            rules=rules,
        ),
        nodes=found.nodes,
        items=spelt_items(workspace, baskets),
        text=binary_text(item),
        order=[*best_first, *columns(["size", "lhs", "rhs"])],
    )
    keys = [
        named(column(ours, "k"), name)
        for ours, name in zip(lines.keys, [each.name for each in lines.basket] or ["row_number"], strict=True)
    ]
    return query(
        "association/using/recommend",
        holders=found.holders,
        offers=workspace.store(offers),
        baskets=found.baskets,
        keyed=baskets.rows,
        rules=rules,
        top=top,
        keys=[*columns(by, "r"), *keys],
        columns=columns(shown, "r"),
    )


def recounted(workspace: Workspace, baskets: Baskets, rules: Table, by: list[str]) -> Query:
    sides = ["LIST_CONCAT(lhs, rhs)", "lhs", "rhs"]
    found = match(
        workspace,
        baskets,
        union_all([_sets(rules, f"3 * rule_id + {n}", side) for n, side in enumerate(sides)]),
    )
    same, old = [*by, "rule_id", "rule", "lhs", "rhs"], [f"old_{name}" for name in (*COUNTS, *MEASURES)]
    kept = [*columns(same, "r"), *(named(column(name.removeprefix("old_"), "r"), name) for name in old)]
    counts = query(
        "association/using/recount_rules", rules=rules, nodes=found.nodes, holders=found.holders, kept=kept
    )
    outputs = [*columns([*same, *COUNTS]), *all_measures(), *columns(old)]
    return inline("rules", "SELECT $outputs FROM $counts AS c", outputs=outputs, counts=counts)


def _sets(rules: Table, set_id: str, items: str) -> Query:
    template = "SELECT $set_id AS set_id, sqlmine_group AS group_id, $items AS items FROM $rules"
    return inline("sets", template, set_id=sql(set_id), items=sql(items), rules=rules)
