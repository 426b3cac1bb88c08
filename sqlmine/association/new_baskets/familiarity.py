"""Notes for when other baskets have little in common with those that some rules were mined from."""

from typing import NamedTuple

from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import Sql, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted, listing
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text, find, items_of

# An item is due in the new baskets if its old support would put it in this many.
_DUE = 5
_EXAMPLES = 3


class _Overlap(NamedTuple):
    """See compare_items.sql."""

    name: str
    known: int
    present: int
    due: int
    missed: int
    lines: int
    unknown_lines: int
    theirs: str | None
    ours: str | None

    @property
    def is_poor(self) -> bool:
        is_respelt = self.theirs and self.ours and self.theirs.casefold() == self.ours.strip().casefold()
        return bool(is_respelt or 2 * self.missed > self.due) and 2 * self.unknown_lines >= self.lines

    def __str__(self) -> str:
        return (
            f"These baskets hold {self.present:,} of the rules' {counted(self.known, 'item')}"
            f"{f' of the column {self.name!r}' * bool(self.name)}. The rules have items such as {self.theirs!r}"
            f"{f', and the baskets such as {self.ours!r}' * bool(self.ours)}."
        )


def unfamiliar_groups(workspace: Workspace, baskets: Baskets, levels: Table) -> list[str]:
    """`levels` is the mined table, with each row's `sqlmine_group` among the new baskets."""
    by, described = [each.name for each in baskets.lines.by], workspace.describe(baskets.groups)
    ours = [find(described, name) for name in baskets.lines.groups]
    asked = query(
        "association/new_baskets/unknown_groups",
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


def unfamiliar_items(workspace: Workspace, baskets: Baskets, rules: Table, sides: Sql) -> list[str]:
    """Rules name only frequent items, so other items are no sign of trouble unless those on the `sides` are missing.

    In a wide table, each column is judged on its own too.
    """
    item = items_of(workspace.describe(rules), "lhs")
    asked = query(
        "association/new_baskets/compare_items",
        rules=rules,
        sides=sides,
        known_text=binary_text(item),
        items=baskets.items,
        text=binary_text(item_column(workspace, baskets.items)),
        name=sql(
            "SPLIT_PART(COALESCE(k.text, p.text), '=', 1)"
            if baskets.lines.shape == "wide"
            else "CAST('' AS TEXT)"
        ),
        due=_DUE,
    )
    found = [_Overlap(*row) for row in sorted(workspace.fetch(asked))]
    is_all_new = baskets.count >= _DUE and not any(each.present for each in found)
    return [str(each) for each in found if each.is_poor or is_all_new][:_EXAMPLES]
