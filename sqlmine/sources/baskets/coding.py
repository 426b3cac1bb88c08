"""Lines as coded baskets: the last place where the miner meets the user's keys."""

from dataclasses import dataclass

from sqlmine.engines.expressions import all_of, cast, column, columns, named
from sqlmine.engines.queries import Sql, Table, inline, query, select, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, counted
from sqlmine.packings.words import WORD_BITS
from sqlmine.progress import log
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.source import Reading

MAX_GROUPS = 1_000_000


@dataclass(frozen=True)
class Baskets:
    lines: Lines
    #: See code_items.sql, gather_baskets.sql and count_groups.sql.
    items: Table
    rows: Table
    groups: Table
    count: int
    reading: Reading
    amounts: Table | None

    @property
    def summary(self) -> dict[str, object]:
        return {"baskets": self.count, "shape": self.lines.shape}

    def refuse_if_empty(self, workspace: Workspace) -> None:
        """Or a load that is late would replace a good result with nothing."""
        template = "SELECT 1 FROM $items WHERE item IS NOT NULL LIMIT 1"
        if not self.count or (
            self.lines.has_empty_baskets
            and not workspace.fetch(inline("any_item", template, items=self.items))
        ):
            cause = f"none of its {counted(self.reading.rows, 'row')} has a basket and an item"
            raise SqlmineError(
                f"There are no baskets: {cause if self.reading.rows else 'the source is empty'}."
            )

    def group_columns(self, table: str = "g") -> list[Sql]:
        """The `by` columns of `groups`, under the user's names."""
        return list(map(named, columns(self.lines.groups, table), self.lines.by_names))


def gather_baskets(
    workspace: Workspace,
    lines: Lines,
    *,
    is_usable: Sql | bool = True,
    marks: Sql | None = None,
    keyed: bool = False,
) -> Baskets:
    """`is_usable` and `marks` test an `item`. A basket has its items' marks, and if `keyed` its key, an id
    and no repeated code."""
    log.info("Gathering the baskets")
    groups = columns(lines.groups)
    same_group = [_same(name, nullable=True) for name in lines.groups]
    matches = all_of([*same_group, _same("item", lines.has_empty_baskets)])
    keyed = keyed or bool(lines.sums)
    more = {} if marks is None else {"marks": sql("BIT_OR(i.marks)")}
    more |= (
        {**{name: column(name, "l") for name in lines.keys}, "basket_id": sql("ROW_KEY()")} if keyed else {}
    )
    with workspace.snapshot():
        reading = lines.source.count_rows(workspace, lines.skips)
        # Stored if they are read again later, when the source may have changed.
        fixed = workspace.store(lines.rows) if lines.sums else lines.rows
        items = workspace.store(
            query(
                "sources/baskets/code_items",
                lines=fixed,
                groups=groups,
                group_order=groups or [sql("1 + 0")],  # a constant that no engine takes for a position
                is_usable=is_usable,
                head_items=WORD_BITS,
                marks=cast(0, "INT") if marks is None else marks,
            )
        )
        coded = {"lines": fixed, "items": items, "matches": matches}
        key = columns([*lines.keys, *lines.groups], "l")
        gathered = query(
            "sources/baskets/gather_baskets", key=key, more=[*more.values()], names=columns(more), **coded
        )
        once_each = [sql("LIST_DISTINCT(codes) AS codes"), *columns(["group_id", "head", *more])]
        rows = workspace.store(select(gathered.step, once_each, gathered) if keyed else gathered)
    amounts = None
    if lines.sums:
        same_key = all_of(sql("b.$key = l.$key", key=key) for key in columns(lines.keys))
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
    return Baskets(lines, items, rows, sizes, workspace.size(rows), reading, amounts)


def _same(name: str, nullable: bool) -> Sql:
    template = "$line IS NOT DISTINCT FROM $item" if nullable else "$line = $item"
    return sql(template, line=column(name, "l"), item=column(name, "i"))
