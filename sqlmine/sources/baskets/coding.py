"""Lines as coded baskets: the last place where the miner meets the user's keys."""

from __future__ import annotations

from dataclasses import dataclass

from sqlmine.engines.queries import Node, Table, all_of, cast, column, columns, inline, named, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, counted
from sqlmine.progress import log
from sqlmine.results.result import Run
from sqlmine.sources.baskets.shapes import Lines

MAX_GROUPS = 1_000_000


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
    amounts: Table | None

    def record(self, run: Run) -> None:
        lines = self.lines
        run.parameters |= {"source": lines.source.description, "by": [each.name for each in lines.by]}
        run.rows_read, run.rows_skipped = self.rows_read, self.rows_skipped
        run.summary |= {"baskets": self.count, "shape": lines.shape}

    def refuse_if_empty(self, workspace: Workspace) -> None:
        """Or a load that is late would replace a good result with nothing."""
        template = "SELECT 1 FROM $items WHERE item IS NOT NULL LIMIT 1"
        if not self.count or (
            self.lines.has_empty_baskets
            and not workspace.fetch(inline("any_item", template, items=self.items))
        ):
            cause = f"none of its {counted(self.rows_read, 'row')} has a basket and an item"
            raise SqlmineError(f"There are no baskets: {cause if self.rows_read else 'the source is empty'}.")

    def group_columns(self, table: str = "g") -> list[Node]:
        """The `by` columns of `groups`, under the user's names."""
        return [
            named(column(ours, table), theirs.name)
            for ours, theirs in zip(self.lines.groups, self.lines.by, strict=True)
        ]


def gather_baskets(
    workspace: Workspace,
    lines: Lines,
    *,
    is_usable: Node | bool = True,
    marks: Node | None = None,
    keyed: bool = False,
) -> Baskets:
    """`is_usable` and `marks` test an `item`. A basket has its items' marks, and if `keyed` its key and an id."""
    log.info("Gathering the baskets")
    groups = columns(lines.groups)
    same_group = [_same(name, nullable=True) for name in lines.groups]
    matches = all_of([*same_group, _same("item", lines.has_empty_baskets)])
    more = [] if marks is None else [sql("BIT_OR(i.marks) AS marks")]
    more += [*columns(lines.keys, "l"), sql("ROW_KEY() AS basket_id")] if keyed or lines.sums else []
    with workspace.engine.snapshot():
        rows_read, skipped = lines.source.count_rows(workspace, lines.skips)
        # Stored if they are read again later, when the source may have changed.
        fixed = workspace.store(lines.rows) if lines.sums else lines.rows
        items = workspace.store(
            query(
                "sources/baskets/code_items",
                lines=fixed,
                groups=groups,
                group_order=groups or [sql("1 + 0")],
                is_usable=is_usable,
                marks=cast(0, "INT") if marks is None else marks,
            )
        )
        coded = {"lines": fixed, "items": items, "matches": matches}
        key = columns([*lines.keys, *lines.groups], "l")
        rows = workspace.store(query("sources/baskets/gather_baskets", key=key, more=more, **coded))
    amounts = None
    if lines.sums:
        same_key = all_of(column(name, "b").eq(column(name, "l")) for name in lines.keys)
        amounts = workspace.store(
            query(
                "sources/baskets/code_amounts",
                baskets=rows,
                same_key=same_key,
                amounts=columns(lines.amounts),
                **coded | {"matches": all_of([*same_group, _same("item", nullable=True)])},
            )
        )
    workspace.drop(lines.source.relation, fixed)
    sizes = workspace.store(query("sources/baskets/count_groups", baskets=rows, items=items, groups=groups))
    if workspace.size(sizes) > MAX_GROUPS:
        raise SqlmineError(f"`by` makes {workspace.size(sizes):,} groups; the limit is {MAX_GROUPS:,}.")
    return Baskets(lines, items, rows, sizes, workspace.size(rows), rows_read, skipped, amounts)


def _same(name: str, nullable: bool) -> Node:
    template = "$line IS NOT DISTINCT FROM $item" if nullable else "$line = $item"
    return sql(template, line=column(name, "l"), item=column(name, "i"))
