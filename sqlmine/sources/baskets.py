"""Lines as coded baskets: the last place where the miner meets the user's keys."""

from __future__ import annotations

from dataclasses import dataclass

from sqlmine.engines.queries import Node, Table, all_of, column, columns, named, query, sql
from sqlmine.engines.workspace import Workspace, log
from sqlmine.sources.shapes import Lines


@dataclass(frozen=True)
class Baskets:
    lines: Lines
    #: See the queries of the same names in sql/sources/baskets.
    items: Table
    rows: Table
    groups: Table
    count: int
    rows_read: int
    rows_skipped: dict[str, int]

    def group_columns(self, table: str = "g") -> list[Node]:
        """The `by` columns of `groups`, under the user's names."""
        return [
            named(column(ours, table), theirs.name)
            for ours, theirs in zip(self.lines.groups, self.lines.by, strict=True)
        ]


def gather_baskets(workspace: Workspace, lines: Lines) -> Baskets:
    log.info("Gathering the baskets")
    groups = columns(lines.groups)
    matches = [_same(name, nullable=True) for name in lines.groups] + [_same("item", lines.has_empty_baskets)]
    with workspace.engine.snapshot():
        rows_read, skipped = lines.source.count_rows(workspace, lines.skips)
        items = workspace.store(
            query(
                "sources/baskets/code_items",
                lines=lines.rows,
                groups=groups,
                group_order=groups or [sql("1 + 0")],
            )
        )
        rows = workspace.store(
            query(
                "sources/baskets/gather_baskets",
                lines=lines.rows,
                items=items,
                matches=all_of(matches),
                key=columns([*lines.keys, *lines.groups], "l"),
            )
        )
    workspace.drop(lines.source.relation)
    sizes = workspace.store(query("sources/baskets/count_groups", baskets=rows, items=items, groups=groups))
    return Baskets(lines, items, rows, sizes, workspace.size(rows), rows_read, skipped)


def _same(name: str, nullable: bool) -> Node:
    template = "$line IS NOT DISTINCT FROM $item" if nullable else "$line = $item"
    return sql(template, line=column(name, "l"), item=column(name, "i"))
