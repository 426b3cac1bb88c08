"""Notes for when other baskets have little in common with those that some rules were mined from."""

from __future__ import annotations

from dataclasses import replace

from sqlmine.engines.queries import Table, columns, inline, query
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.sources.baskets import Baskets
from sqlmine.sources.columns import binary_text, find
from sqlmine.sources.lookups import item_column

# An item is due in the new baskets if its old support would put it in this many.
_DUE = 5
_EXAMPLES = 3


def unfamiliar_groups(workspace: Workspace, baskets: Baskets, levels: Table) -> list[str]:
    """`levels` is the mined table, with each row's `sqlmine_group` among the new baskets."""
    by, described = [each.name for each in baskets.lines.by], workspace.describe(baskets.groups)
    ours = [find(described, name) for name in baskets.lines.groups]
    asked = query(
        "association/using/unknown_groups",
        groups=baskets.groups,
        levels=levels,
        texts=[binary_text(each) for each in ours],
        order=columns(baskets.lines.groups),
        most=_EXAMPLES,
    )
    unknown = workspace.fetch(asked)
    if unknown and 2 * unknown[0][0] > baskets.count:
        examples = listing([texts[0] if len(by) == 1 else tuple(texts) for _, *texts in unknown])
        return [
            f"{unknown[0][0]:,} of the {baskets.count:,} baskets are in groups of {listing(by)} that were not mined, "
            f"such as {examples}. No rule applies to them."
        ]
    return []


def absent_groups(workspace: Workspace, rules: Table) -> list[str]:
    template = "SELECT COUNT(*), COUNT(*) - COUNT(sqlmine_group) FROM $rules"
    total, absent = workspace.fetch_row(inline("absent_groups", template, rules=rules))
    return [f"{absent:,} of the {total:,} rules are of groups that have no basket here."] * (
        2 * absent > total
    )


def unfamiliar_items(workspace: Workspace, baskets: Baskets, rules: Table) -> list[str]:
    """Rules name only frequent items, so other items are no sign of trouble unless those are missing."""
    item = replace(find(workspace.describe(rules), "lhs").element, name="item")
    asked = query(
        "association/using/compare_items",
        rules=rules,
        known_text=binary_text(item),
        items=baskets.items,
        text=binary_text(item_column(workspace, baskets.items)),
        due=_DUE,
    )
    known, present, due, missed, lines, unknown_lines, theirs, ours = workspace.fetch_row(asked)
    if known and lines and (not present or (2 * missed > due and 2 * unknown_lines > lines)):
        return [
            f"These baskets hold {present:,} of the rules' {known:,} items. "
            f"The rules have items such as {theirs!r}, and the baskets such as {ours!r}."
        ]
    return []
