"""Stored rules on other baskets: recommend from them, or count them again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlmine.association.matching import match, spelt_items
from sqlmine.association.measures import COUNTS, MEASURES, all_measures, ranking
from sqlmine.association.new_baskets.familiarity import unfamiliar_groups
from sqlmine.engines.queries import (
    Query,
    Table,
    all_of,
    bytewise,
    column,
    columns,
    inline,
    named,
    query,
    sql,
    union_all,
)
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.result import Result
from sqlmine.sources.baskets.coding import Baskets, gather_baskets
from sqlmine.sources.baskets.lookups import with_categories
from sqlmine.sources.baskets.shapes import BasketColumns, open_lines
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.columns import binary_text, find, items_of, plain_column, refuse_collisions
from sqlmine.sources.conforming import Known

_SHOWN = ("rule_id", "rule", "confidence", "lift")
_BYTEWISE_HIERARCHY = 'SELECT item COLLATE "C" AS item, category COLLATE "C" AS category FROM $t'


class Meeting(NamedTuple):
    baskets: Baskets
    #: The stored rules, with the `sqlmine_group` that each has among the baskets.
    rules: Table
    notes: list[str]


def read_again(workspace: Workspace, result: Result, source: object, layout: Mapping[str, Any]) -> Meeting:
    """Left out, the layout is that of the mined source."""
    mined = result.run.parameters
    if unknown := layout.keys() - {"basket", "item", "columns", "exclude", "shape"}:
        raise SqlmineError(f"There is no option `{min(unknown)}` for reading baskets.")
    if not any(layout.values()):
        shape = result.run.summary["shape"]
        layout = mined | ({"shape": shape} if shape in ("wide", "one-hot") else {})
    with result.reading():
        columns_of = BasketColumns.of({**layout, "by": mined["by"], "sums": None})
        lines = open_lines(workspace, source, columns_of, _vocabulary(workspace, result))
        if "hierarchy" in result.run.tables:
            hierarchy = inline("hierarchy", _BYTEWISE_HIERARCHY, t=result.stored("hierarchy"))
            lines = with_categories(workspace, lines, hierarchy)
        baskets = gather_baskets(workspace, lines, keyed=True)
        rules = _placed(workspace, result, "rules", baskets)
        notes = (
            unfamiliar_groups(workspace, baskets, _placed(workspace, result, "levels", baskets))
            if result.by
            else []
        )
    return Meeting(baskets, rules, notes)


def _vocabulary(workspace: Workspace, result: Result) -> Vocabulary:
    def known(of: Column, rows: Table | Query) -> Known:
        template = "SELECT DISTINCT $text FROM $rows AS t WHERE $text IS NOT NULL"
        asked = inline("labels", template, text=binary_text(of), rows=rows)
        return Known(plain_column(of), lambda: [text for (text,) in workspace.fetch(asked)])

    described = result.describe("rules")
    items = [
        inline("items", "SELECT UNNEST(LIST_CONCAT(lhs, rhs)) AS item FROM $t", t=result.stored("rules"))
    ]
    if "hierarchy" in result.run.tables:
        items.append(inline("items", "SELECT item FROM $t", t=result.stored("hierarchy")))
    return Vocabulary(
        known(items_of(described, "lhs"), union_all(items)),
        [known(find(described, name), result.stored("levels")) for name in result.by],
    )


def _placed(workspace: Workspace, result: Result, key: str, baskets: Baskets) -> Table:
    """A copy of one of the result's tables, with each row's group among the new baskets."""
    described, theirs = result.describe(key), workspace.describe(baskets.groups)
    texts = [named(binary_text(find(theirs, name)), f"sqlmine_{name}") for name in baskets.lines.groups]
    template = "SELECT group_id AS sqlmine_group, baskets AS sqlmine_baskets, $texts FROM $groups"
    same_group = all_of(
        sql("$old IS NOT DISTINCT FROM $new", old=binary_text(find(described, name)), new=column(text.alias))
        for name, text in zip(result.by, texts, strict=True)
    )
    return workspace.store(
        query(
            "association/new_baskets/place_rules",
            rules=result.stored(key),
            columns=[
                named(bytewise(each), each.name) if each.name in ("lhs", "rhs") else column(each.name)
                for each in described
            ],
            groups=inline("groups", template, texts=texts, groups=baskets.groups),
            same_group=same_group,
        )
    )


def recommendations(
    workspace: Workspace, baskets: Baskets, rules: Table, by: list[str], top: int, rank_by: str
) -> Query:
    lines, shown = baskets.lines, list(dict.fromkeys([*_SHOWN, rank_by]))
    refuse_collisions([*lines.basket, *lines.by], {"rank", "recommendation", *shown})
    found = match(workspace, baskets, _sets(rules, "rule_id", "lhs"))
    item = items_of(workspace.describe(rules), "rhs")
    best_first = [sql("-$measure", measure=ranking(name)) for name in (rank_by, "confidence", "count")]
    offers = query(
        "association/new_baskets/list_offers",
        rules=inline(
            "rules",
            "SELECT $names FROM $rules",
            names=columns(dict.fromkeys(["sqlmine_group", *COUNTS, "size", "lhs", "rhs", *shown])),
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
        "association/new_baskets/recommend",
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
        "association/new_baskets/recount_rules",
        rules=rules,
        nodes=found.nodes,
        holders=found.holders,
        kept=kept,
    )
    outputs = [*columns([*same, *COUNTS]), *all_measures(), *columns(old)]
    return inline("rules", "SELECT $outputs FROM $counts AS c", outputs=outputs, counts=counts)


def _sets(rules: Table, set_id: str, items: str) -> Query:
    template = "SELECT $set_id AS set_id, sqlmine_group AS group_id, $items AS items FROM $rules"
    return inline("sets", template, set_id=sql(set_id), items=sql(items), rules=rules)
