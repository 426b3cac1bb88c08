"""Baskets in every shape, as the same lines: a basket's key, its group and one item."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sqlglot import exp

from sqlmine.arguments import names, one_of
from sqlmine.engines.queries import Node, Query, any_of, balanced, cast, column, named, node, query, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.columns import Needs, as_text, comparable, is_missing
from sqlmine.sources.source import Source, open_source

SHAPES = ("long", "list", "wide", "one-hot", "ragged")

_WHAT_TO_PASS = """The shape of the baskets is unclear. The columns are {}. Pass
  `basket` and `item`, if each row is one item of a basket;
  `item` alone, if that column holds a list of items;
  `shape='wide'`, if each row is a basket and each cell an item, as column=value;
  `shape='one-hot'`, if each row is a basket and each column an item, present when true or above zero;
  `shape='ragged'`, if it is a file with one basket a line."""


@dataclass(frozen=True)
class BasketColumns:
    """What the user said about where the baskets and items are."""

    basket: Sequence[str] = ()
    item: Sequence[str] = ()
    columns: Sequence[str] = ()
    exclude: Sequence[str] = ()
    by: Sequence[str] = ()
    shape: str | None = None
    sums: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.shape is not None:
            one_of("shape", self.shape, SHAPES)
        by_rows = self.columns or self.exclude or self.shape in ("wide", "one-hot", "ragged")
        if self.item and by_rows:
            raise SqlmineError(
                "`item` is for long lines and lists; `columns`, `exclude` and the other "
                "shapes are for tables with one basket a row. Pass one kind or the other."
            )
        is_keyed_by_row = self.shape in ("wide", "one-hot")
        if (self.basket and not self.item and not is_keyed_by_row) or (
            self.shape == "long" and not self.basket
        ):
            raise SqlmineError("Long lines need both `basket` and `item`.")

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> BasketColumns:
        """From the keywords of a public function."""
        lists = (names(arguments.get(name)) for name in ("basket", "item", "columns", "exclude", "by"))
        basket, item, columns, exclude, by = lists
        return cls(basket, item, columns, exclude, by, arguments.get("shape"), names(arguments.get("sums")))

    @property
    def needs(self) -> Needs:
        values = [*self.columns, *self.sums] if self.item or self.columns else None
        return Needs(keys=self.basket, labels=[*self.item, *self.by], values=values, exclude=self.exclude)


@dataclass(frozen=True)
class Lines:
    """`rows` has the columns `keys`, `groups`, `amounts` and `item`. A line may be repeated."""

    source: Source
    shape: str
    rows: Query
    keys: list[str]
    by: list[Column]
    #: When a source row is skipped, by cause.
    skips: dict[str, Node]
    #: The user's columns for the keys, if there are any, and for the amounts.
    basket: list[Column]
    sums: list[Column]
    #: Whether items are written `name=value`.
    has_named_items: bool

    @property
    def amounts(self) -> list[str]:
        return [f"amount_{position}" for position in range(len(self.sums))]

    @property
    def carried(self) -> list[str]:
        """Every column but `item`. Lines that were made of one source row share its `row_id`."""
        return [*self.keys, *self.groups, *self.amounts, *(["row_id"] if self.sums else [])]

    @property
    def groups(self) -> list[str]:
        return [f"group_{position}" for position in range(len(self.by))]

    @property
    def has_empty_baskets(self) -> bool:
        """If so, a line whose item is NULL stands for its basket, and every basket has one."""
        return self.shape in ("wide", "one-hot")


def open_lines(workspace: Workspace, source: object, layout: BasketColumns) -> Lines:
    opened = open_source(workspace, source, layout.needs, ragged=layout.shape == "ragged")
    by = [opened.column(name) for name in layout.by]
    keys = [opened.column(name) for name in layout.basket]
    sums = [opened.column(name) for name in layout.sums]
    cells = [opened.column(name) for name in layout.item] or [
        each for each in opened.columns if each not in (*by, *keys, *sums)
    ]
    shape = _shape(layout, cells)
    skips = {"no basket key": any_of(map(is_missing, keys))} if keys else {}
    if shape == "long":
        skips["no item"] = any_of(map(is_missing, cells))
    groups = [named(comparable(each), f"group_{position}") for position, each in enumerate(by)]
    key_values = [comparable(key) for key in keys] or [sql("ROW_KEY()")]
    key_names = [f"key_{position}" for position in range(len(key_values))]
    amounts = [named(_amount(each), f"amount_{position}") for position, each in enumerate(sums)]
    carried = [
        *map(named, key_values, key_names),
        *groups,
        *amounts,
        *([sql("ROW_KEY() AS row_id")] if sums else []),
    ]
    common = {"source": opened.relation, "carried": carried, "is_skipped": any_of(skips.values())}
    if shape == "long":
        item = _long_item(workspace, opened, cells)
        rows = query("sources/baskets/long_lines", item=item, **common)
    else:
        items, item = _row_items(shape, cells)
        aliases = [column(each.alias) for each in carried]
        keeps_null = shape != "list"
        rows = query(
            "sources/baskets/row_lines",
            items=items,
            item=item,
            names=aliases,
            keeps_null=keeps_null,
            **common,
        )
        if shape == "list":
            is_item = sql("$item IS NOT NULL", item=comparable(cells[0].element, sql("x")))
            skips["no item"] = sql("COALESCE(ARRAY_LENGTH($kept), 0) = 0", kept=_kept(items, is_item))
    return Lines(
        opened, shape, rows, key_names, by, skips, keys, sums, shape == "wide" or len(layout.item) > 1
    )


def _amount(of: Column) -> Node:
    """Floats become decimals, whose sum does not depend on the order of the rows."""
    if not of.kind.is_number:
        raise SqlmineError(f"`sums` names {of.name!r}, which holds {of.kind} values and not numbers.")
    return cast(comparable(of), "DECIMAL(28, 6)") if of.kind is Kind.FLOAT else column(of.name)


def _shape(layout: BasketColumns, cells: list[Column]) -> str:
    kinds = {each.kind for each in cells}
    if layout.shape in ("wide", "one-hot") and cells:
        return layout.shape
    if len(cells) == 1 and kinds == {Kind.LIST}:
        return "list"
    if layout.shape == "list":
        raise SqlmineError("`shape='list'` needs `item` to name one column of lists.")
    if layout.basket:
        return "long"
    if layout.item:
        raise SqlmineError(f"{listing(layout.item)} holds no lists, so pass `basket` as well as `item`.")
    if kinds == {Kind.BOOLEAN}:
        return "one-hot"
    if (layout.columns or layout.exclude) and not all(
        kind.is_number or kind is Kind.BOOLEAN for kind in kinds
    ):
        return "wide"
    raise SqlmineError(_WHAT_TO_PASS.format(listing([each.name for each in cells])))


def _long_item(workspace: Workspace, source: Source, parts: list[Column]) -> Node:
    """One column's value, or several as `course=grade`."""
    if len(parts) == 1:
        return comparable(parts[0])
    texts = [as_text(part) for part in parts]
    item = _joined(list(chain.from_iterable((node("="), text) for text in texts))[1:])
    has_sign = any_of(sql("$text LIKE '%=%'", text=text) for text in texts)
    clashes = query(
        "sources/baskets/clashes", source=source.relation, item=item, parts=texts, has_sign=has_sign
    )
    for (clash,) in workspace.fetch(clashes):
        raise SqlmineError(
            f"Different values would both make the item {clash!r}. Join them in a SELECT instead."
        )
    return item


def _row_items(shape: str, cells: list[Column]) -> tuple[Node, Node]:
    """A row's list of items, and the item that one `element` of it stands for."""
    if shape == "list":
        return column(cells[0].name), comparable(cells[0].element, column("element"))
    if shape == "wide":
        taken = {each.name for each in cells}
        for name in taken:
            if any(name[:position] in taken for position, mark in enumerate(name) if mark == "="):
                raise SqlmineError(f"Items of the column {name!r} could be taken for another's. Rename it.")
        items = [_joined([node(f"{each.name}="), as_text(each)]) for each in cells]
    else:
        items = [
            sql("CASE WHEN $present THEN $name END", present=_is_present(each), name=each.name)
            for each in cells
        ]
    present = _kept(node(items), sql("x IS NOT NULL"))
    return sql("LIST_APPEND($present, NULL)", present=present), sql('element COLLATE "C"')


def _is_present(cell: Column) -> Node:
    if cell.kind is Kind.BOOLEAN:
        return column(cell.name)
    if cell.kind.is_number:
        return sql("$quantity > 0", quantity=comparable(cell))
    raise SqlmineError(
        f"The column {cell.name!r} holds neither truth values nor numbers, so it cannot be one-hot. "
        "Leave it out with `exclude`, or pass `shape='wide'`."
    )


def _kept(items: Node, test_of_x: Node) -> Node:
    return sql("LIST_FILTER($items, lambda x: $test)", items=items, test=test_of_x)


def _joined(texts: list[Node]) -> Node:
    return sql('($text) COLLATE "C"', text=balanced(exp.DPipe, texts))
