"""Baskets in every shape, as the same lines: a basket's key, its group and one item."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain

from sqlmine.engines.expressions import any_of, cast, column, columns
from sqlmine.engines.queries import Query, Relation, Sql, inline, query, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.layout import BasketColumns
from sqlmine.sources.baskets.row_items import joined, plain_item, row_items
from sqlmine.sources.baskets.splitting import split_cells
from sqlmine.sources.baskets.telling import shape_of
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.columns import as_double, as_text, comparable, is_missing
from sqlmine.sources.conforming import read_as_key
from sqlmine.sources.needs import LISTED
from sqlmine.sources.source import Source, open_source

# Every engine makes the same decimal of a double, to this many digits.
_SURE_DIGITS, _LARGEST_AMOUNT = 15, 1e22
_TABLES = ("wide", "one-hot")


@dataclass(frozen=True)
class Lines:
    """`rows` has the columns `keys`, `groups`, `amounts`, `labels` and `item`. A line may be repeated."""

    source: Source
    shape: str
    rows: Relation
    #: The `keys` and `groups` of each source row that is not skipped, without the work of listing its items.
    keyed_rows: Query
    keys: list[str]
    by: list[Column]
    #: When a source row is skipped, by cause.
    skips: dict[str, Sql]
    #: The user's columns for the keys, if there are any, and for the amounts.
    basket: list[Column]
    sums: list[Column]
    #: The user's column for each of `owner` and `category` that the rows have.
    labels: dict[str, Column]
    #: Whether items are written `name=value`.
    has_named_items: bool
    has_one_column: bool
    #: Whether `split` could yet be passed.
    may_split: bool

    @property
    def by_names(self) -> list[str]:
        return [each.name for each in self.by]

    @property
    def amounts(self) -> list[str]:
        return [f"amount_{position}" for position in range(len(self.sums))]

    @property
    def carried(self) -> list[str]:
        """Every column but `item`. Lines that were made of one source row share its `row_id`."""
        return [*self.keys, *self.groups, *self.amounts, *self.labels, *(["row_id"] if self.sums else [])]

    @property
    def groups(self) -> list[str]:
        return [f"group_{position}" for position in range(len(self.by))]

    @property
    def has_empty_baskets(self) -> bool:
        """If so, a line whose item is NULL stands for its basket, and every basket has one."""
        return self.shape in _TABLES


def open_lines(
    workspace: Workspace, source: object, layout: BasketColumns, mined: Vocabulary | None = None
) -> Lines:
    """With `mined`, the lines are to meet some stored rules, and are read in their words."""
    opened = open_source(workspace, source, needs := layout.needs(mined))
    by, keys, sums = (
        list(dict.fromkeys(map(opened.column, named))) for named in (layout.by, layout.basket, layout.sums)
    )
    roles = {"owner": layout.customer, "category": layout.category}
    labels = {role: opened.column(name) for role, name in roles.items() if name}
    with_a_role = [*by, *keys, *sums, *labels.values()]
    others = [each for each in opened.columns if each not in with_a_role]
    shape = shape_of(
        workspace, opened, layout, [opened.column(name) for name in layout.item] or others, needs.slots
    )
    opened = replace(
        opened, notes=[*opened.notes, *shape.notes], left_out=[*opened.left_out, *shape.left_out]
    )
    if layout.split:
        opened, shape = split_cells(workspace, opened, shape.cells, layout.split, with_a_role)
    cells = shape.cells
    skips = {"no basket key": any_of(map(is_missing, keys))} if keys else {}
    groups = map(read_as_key, mined.groups, by, strict=True) if mined else map(comparable, by)
    key_values = [comparable(key) for key in keys] or [sql("ROW_KEY()")]
    key_names = [f"key_{position}" for position in range(len(key_values))]
    carried = {
        **dict(zip(key_names, key_values, strict=True)),
        **{f"group_{position}": value for position, value in enumerate(groups)},
        **{f"amount_{position}": _amount(workspace, opened, each) for position, each in enumerate(sums)},
        **{role: comparable(each) for role, each in labels.items()},
        **({"row_id": sql("ROW_KEY()")} if sums else {}),
    }
    # A row with no item is in no itemset, but its amounts are still its basket's.
    common = {"source": opened.relation, "carried": list(carried.values()), "names": columns(carried)}
    has_no_key = any_of(skips.values())
    if shape.name == "long":
        skips["no item"] = any_of(map(is_missing, cells))
        item = _long_item(workspace, opened, cells, mined)
        is_skipped = has_no_key if sums else any_of(skips.values())
        rows = query("sources/baskets/long_lines", item=item, is_skipped=is_skipped, **common)
    else:
        items, has_empty_baskets = (
            row_items(opened, shape, mined),
            shape.name in _TABLES,
        )
        keeps_null = has_empty_baskets or bool(sums)
        rows = query(
            "sources/baskets/row_lines",
            items=_with_null(items.elements, may_be_null=not has_empty_baskets)
            if keeps_null
            else items.elements,
            item=items.item(column("element")),
            keeps_null=keeps_null,
            is_skipped=has_no_key,
            **common,
        )
        if not has_empty_baskets:
            skips["no item"] = items.are_none
    keyed_rows = query("sources/baskets/long_lines", item=None, is_skipped=any_of(skips.values()), **common)
    has_named_items = shape.name == "wide" or len(layout.item) > 1
    has_one_column = len(cells) == 1 and cells[0].name != LISTED
    return Lines(
        opened,
        shape.name,
        rows,
        keyed_rows,
        key_names,
        by,
        skips,
        keys,
        sums,
        labels,
        has_named_items,
        has_one_column,
        may_split=not (layout.split or layout.item[1:]),
    )


def _with_null(items: Sql, *, may_be_null: bool) -> Sql:
    """Spark appends nothing to a list that is NULL. Its first element is a NULL of the right type."""
    appended = sql("LIST_APPEND($items, NULL)", items=items)
    return (
        sql("COALESCE($appended, [($items)[1]])", appended=appended, items=items) if may_be_null else appended
    )


def _amount(workspace: Workspace, source: Source, of: Column) -> Sql:
    """Floats become decimals, whose sum does not depend on the order of the rows."""
    if not of.kind.is_number:
        raise SqlmineError(f"`sums` names {of.name!r}, which holds {of.kind} values and not numbers.")
    if of.kind is not Kind.FLOAT:
        return comparable(of)
    asked = inline("amounts", "SELECT MAX(ABS($x)) FROM $rows AS s", x=comparable(of), rows=source.relation)
    (largest,) = workspace.fetch_row(asked)
    if (largest or 0) >= _LARGEST_AMOUNT:
        raise SqlmineError(
            f"`sums` names {of.name!r}, which holds {largest:g}. Amounts must be below {_LARGEST_AMOUNT:g}."
        )
    whole_digits = Decimal(largest or 1).adjusted() + 1
    places = min(max(_SURE_DIGITS - whole_digits, 6), 22)
    # Up to 18 digits fit a BIGINT, and add up several times as fast.
    digits = 18 if max(whole_digits, 0) + places < 18 else 38
    return cast(as_double(of), f"DECIMAL({digits}, {places})")


def _long_item(workspace: Workspace, source: Source, parts: list[Column], mined: Vocabulary | None) -> Sql:
    """One column's value, or several as `course=grade`."""
    if len(parts) == 1:
        return mined.item(parts[0]) if mined else plain_item(parts[0])
    texts = [mined.part(part, position) if mined else as_text(part) for position, part in enumerate(parts)]
    item = joined(list(chain.from_iterable(("=", text) for text in texts))[1:])
    has_sign = any_of(sql("$text LIKE '%=%'", text=text) for text in texts)
    clashes = query(
        "sources/baskets/clashes", source=source.relation, item=item, parts=texts, has_sign=has_sign
    )
    for (clash,) in workspace.fetch(clashes):
        raise SqlmineError(
            f"Different values would both make the item {clash!r}. Join them in a SELECT instead."
        )
    return item
