"""Lines as coded baskets: the last place where the miner meets the user's keys."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from sqlmine.engines.expressions import all_of, cast, column, columns, named
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, counted, listing
from sqlmine.progress import log
from sqlmine.sources.baskets.gathering import Gathered, gather
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.source import Reading

MAX_GROUPS = 1_000_000


@dataclass(frozen=True)
class Baskets:
    lines: Lines
    #: See count_groups.sql and count_lines.sql.
    groups: Table
    items: Table
    #: The baskets, with those of their items that have enough lines.
    gathered: Gathered
    count: int
    reading: Reading
    amounts: Table | None
    #: See list_owners.sql.
    owners: Table | None

    @property
    def summary(self) -> dict[str, object]:
        left_out = self.lines.source.left_out
        return {"baskets": self.count, "shape": self.lines.shape} | (
            {"left_out": left_out} if left_out else {}
        )

    @property
    def same_key(self) -> Sql:
        """Whether a gathered basket `b` is that of the owner `o`."""
        return all_of(sql("b.$key = o.$key", key=key) for key in columns(["group_id", *self.lines.keys]))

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
        return list(map(named, columns(self.lines.groups, table), self.lines.by_names, strict=True))


@dataclass(frozen=True)
class Wanted:
    """What a search wants of the items."""

    #: A test of an `item`, and its bits.
    is_usable: Sql | bool = True
    marks: Sql | None = None
    #: Given its group's number of baskets, the lines that an item needs. Others may be left out.
    fewest: Callable[[object], Sql | int] = lambda baskets: 0
    #: A basket's weight, from its items `i`, if that is not 1.
    weight: Sql | None = None


def gather_baskets(workspace: Workspace, lines: Lines, wanted: Wanted, *, keyed: bool = False) -> Baskets:
    """If `keyed`, a basket has its key and an id."""
    log.info("Gathering the baskets")
    with workspace.snapshot():
        reading = lines.source.count_rows(workspace, lines.skips)
        # Stored if they are read again later, when the source may have changed.
        has_owners = "owner" in lines.labels
        is_read_again = lines.sums or (has_owners and not lines.basket)
        fixed = replace(lines, rows=workspace.stored(lines.rows)) if is_read_again else lines
        carried = {**{name: column(name, "l") for name in lines.keys}, "basket_id": sql("ROW_KEY()")}
        gather_items = partial(
            gather,
            workspace,
            fixed.rows,
            matches=same_item(lines, nullable=lines.has_empty_baskets),
            key=columns(lines.keys, "l"),
            weight=wanted.weight,
            carried=carried if keyed or lines.sums or has_owners else None,
        )
        if lines.by:
            groups, count = _count_groups(workspace, lines)
            items = _count_lines(workspace, fixed, groups, wanted)
            fewest = 0 if lines.sums else wanted.fewest(column("baskets"))  # any line's amounts count
            enough = query("sources/baskets/enough_lines", items=items, groups=groups, fewest=fewest)
            gathered = gather_items(enough)
        else:
            items = _count_lines(workspace, fixed, _one_group(0), wanted)
            # Only gathering counts the baskets. They are at least the commonest item's lines, unless lines repeat.
            commonest = inline("commonest", "SELECT COALESCE(MAX(lines), 0) FROM $t", t=items)
            (guess,) = workspace.fetch_row(commonest)
            gathered = gather_items(items, fewest=wanted.fewest(guess))
            if gathered.is_merged and gathered.baskets < guess:  # so items were left out that may be frequent
                gathered = gather_items(items, fewest=wanted.fewest(gathered.baskets))
            groups, count = workspace.store(_one_group(gathered.baskets)), gathered.baskets
        owners = _owners(workspace, fixed, groups) if has_owners else None
    if owners and (unowned := count - workspace.size(owners)) > 0:
        reading = reading.with_notes(
            f"No customer is known for {unowned:,} of the {counted(count, 'basket')}."
        )
    amounts = _code_amounts(workspace, fixed, gathered) if lines.sums else None
    return Baskets(lines, groups, items, gathered, count, reading, amounts, owners)


def _owners(workspace: Workspace, lines: Lines, groups: Table) -> Table:
    keys, rows = columns(lines.keys), lines.keyed_rows if lines.basket else lines.rows
    by = {"by": columns(lines.groups), "groups": groups, "same_group": _same_group(lines)}
    owners = workspace.store(query("sources/baskets/list_owners", rows=rows, keys=keys, **by))
    for key in workspace.fetch_values(query("sources/baskets/shared_baskets", owners=owners, keys=keys)):
        raise SqlmineError(
            f"The basket {listing(key)} has more than one {lines.labels['owner'].name!r}. If each customer's baskets "
            "are numbered on their own, pass both columns as `basket`."
        )
    return owners


def _count_lines(workspace: Workspace, lines: Lines, groups: Relation, wanted: Wanted) -> Table:
    items = query(
        "sources/baskets/count_lines",
        lines=lines.rows,
        by=columns(lines.groups),
        groups=groups,
        same_group=_same_group(lines),
        is_usable=wanted.is_usable,
        marks=wanted.marks or cast(0, "INT"),
    )
    return workspace.store(items)


def _code_amounts(workspace: Workspace, lines: Lines, gathered: Gathered) -> Table:
    """The stored lines are dropped."""
    coded = query(
        "sources/baskets/code_amounts",
        lines=lines.rows,
        items=gathered.items,
        matches=same_item(lines, nullable=True),
        baskets=gathered.rows,
        same_key=all_of(sql("b.$key = l.$key", key=key) for key in columns(lines.keys)),
        amounts=columns(lines.amounts),
    )
    amounts = workspace.store(coded)
    workspace.drop(lines.rows)
    return amounts


def _count_groups(workspace: Workspace, lines: Lines) -> tuple[Table, int]:
    """Counting them first costs a pass, but then the many items that are rare in their group need no code."""
    by = {"keys": columns(lines.keys), "groups": columns(lines.groups)}
    groups = workspace.store(query("sources/baskets/count_groups", rows=lines.keyed_rows, **by))
    sizes = inline("sizes", "SELECT COUNT(*), COALESCE(SUM(baskets), 0) FROM $groups", groups=groups)
    number, baskets = map(int, workspace.fetch_row(sizes))
    if number > MAX_GROUPS:
        raise SqlmineError(f"`by` makes {number:,} groups; the limit is {MAX_GROUPS:,}.")
    return groups, baskets


def _one_group(baskets: int) -> Query:
    return inline(
        "count_groups", "SELECT 1 AS group_id, CAST($baskets AS BIGINT) AS baskets", baskets=baskets
    )


def same_item(lines: Lines, *, nullable: bool) -> Sql:
    """Whether a line `l` is of the item `i`."""
    return all_of([_same_group(lines), _same("item", nullable)])


def _same_group(lines: Lines) -> Sql:
    return all_of(_same(name, nullable=True) for name in lines.groups)


def _same(name: str, nullable: bool) -> Sql:
    template = "$line IS NOT DISTINCT FROM $item" if nullable else "$line = $item"
    return sql(template, line=column(name, "l"), item=column(name, "i"))
