"""Baskets in every shape, as the same lines: a basket's key, its group and one item."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

from sqlmine.arguments import Names, names
from sqlmine.engines.expressions import any_of, array, case, cast, column, columns, combined
from sqlmine.engines.queries import Query, Relation, Sql, inline, query, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.baskets.keywords import BasketKeywords
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.columns import Needs, as_double, as_text, comparable, is_missing
from sqlmine.sources.conforming import read_as_key
from sqlmine.sources.source import Source, open_source

# Every engine makes the same decimal of a double, to this many digits.
_SURE_DIGITS, _LARGEST_AMOUNT = 15, 1e22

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
    def of(cls, given: BasketKeywords, by: Names, sums: Names = None) -> BasketColumns:
        basket, item, columns, exclude = map(names, (given.basket, given.item, given.columns, given.exclude))
        return cls(basket, item, columns, exclude, names(by), given.shape, names(sums))

    def needs(self, mined: Vocabulary | None) -> Needs:
        values = self.columns if self.item or self.columns else None
        if mined is None:
            return Needs(self.basket, [*self.item, *self.by], values, self.exclude, extras=self.sums)
        # A file's items and groups stay text only where they were text before.
        known = [*((name, mined.items) for name in self.item), *zip(self.by, mined.groups, strict=True)]
        known += [("items", mined.items)] if self.shape == "ragged" else []
        texts = [name for name, old in known if old.column.kind is Kind.TEXT]
        others = [name for name, _ in known if name not in texts]
        return Needs([*self.basket, *texts], [], values, self.exclude, extras=others)


@dataclass(frozen=True)
class Lines:
    """`rows` has the columns `keys`, `groups`, `amounts` and `item`. A line may be repeated."""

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
    #: Whether items are written `name=value`.
    has_named_items: bool

    @property
    def by_names(self) -> list[str]:
        return [each.name for each in self.by]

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


def open_lines(
    workspace: Workspace, source: object, layout: BasketColumns, mined: Vocabulary | None = None
) -> Lines:
    """With `mined`, the lines are to meet some stored rules, and are read in their words."""
    opened = open_source(workspace, source, layout.needs(mined), ragged=layout.shape == "ragged")
    by, keys, sums = (
        list(dict.fromkeys(map(opened.column, named))) for named in (layout.by, layout.basket, layout.sums)
    )
    cells = [opened.column(name) for name in layout.item] or [
        each for each in opened.columns if each not in (*by, *keys, *sums)
    ]
    shape = _shape(layout, cells)
    skips = {"no basket key": any_of(map(is_missing, keys))} if keys else {}
    groups = map(read_as_key, mined.groups, by, strict=True) if mined else map(comparable, by)
    key_values = [comparable(key) for key in keys] or [sql("ROW_KEY()")]
    key_names = [f"key_{position}" for position in range(len(key_values))]
    carried = {
        **dict(zip(key_names, key_values, strict=True)),
        **{f"group_{position}": value for position, value in enumerate(groups)},
        **{f"amount_{position}": _amount(workspace, opened, each) for position, each in enumerate(sums)},
        **({"row_id": sql("ROW_KEY()")} if sums else {}),
    }
    # A row with no item is in no itemset, but its amounts are still its basket's.
    common = {"source": opened.relation, "carried": list(carried.values()), "names": columns(carried)}
    has_no_key = any_of(skips.values())
    if shape == "long":
        skips["no item"] = any_of(map(is_missing, cells))
        item = _long_item(workspace, opened, cells, mined)
        is_skipped = has_no_key if sums else any_of(skips.values())
        rows = query("sources/baskets/long_lines", item=item, is_skipped=is_skipped, **common)
    else:
        items, item = _row_items(shape, cells, mined)
        keeps_null = shape != "list" or bool(sums)
        rows = query(
            "sources/baskets/row_lines",
            items=_with_null(items, shape) if keeps_null else items,
            item=item,
            keeps_null=keeps_null,
            is_skipped=has_no_key,
            **common,
        )
        if shape == "list":
            is_item = sql("$item IS NOT NULL", item=comparable(cells[0].element, sql("x")))
            skips["no item"] = sql("COALESCE(ARRAY_LENGTH($kept), 0) = 0", kept=_kept(items, is_item))
    keyed_rows = query("sources/baskets/long_lines", item=None, is_skipped=any_of(skips.values()), **common)
    has_named_items = shape == "wide" or len(layout.item) > 1
    return Lines(opened, shape, rows, keyed_rows, key_names, by, skips, keys, sums, has_named_items)


def _with_null(items: Sql, shape: str) -> Sql:
    """Spark appends nothing to a list that is NULL. Its first element is a NULL of the right type."""
    appended = sql("LIST_APPEND($items, NULL)", items=items)
    return (
        sql("COALESCE($appended, [$items[1]])", appended=appended, items=items)
        if shape == "list"
        else appended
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


def _item(of: Column, value: Sql | None = None) -> Sql:
    """In its base type, since no driver can read a list of one of PostgreSQL's domains."""
    is_bare = of.kind in (Kind.INTEGER, Kind.BOOLEAN) or of.kind.is_moment
    return cast(comparable(of, value), of.type) if is_bare else comparable(of, value)


def _long_item(workspace: Workspace, source: Source, parts: list[Column], mined: Vocabulary | None) -> Sql:
    """One column's value, or several as `course=grade`."""
    if len(parts) == 1:
        return mined.item(parts[0]) if mined else _item(parts[0])
    texts = [mined.part(part, position) if mined else as_text(part) for position, part in enumerate(parts)]
    item = _joined(list(chain.from_iterable(("=", text) for text in texts))[1:])
    has_sign = any_of(sql("$text LIKE '%=%'", text=text) for text in texts)
    clashes = query(
        "sources/baskets/clashes", source=source.relation, item=item, parts=texts, has_sign=has_sign
    )
    for (clash,) in workspace.fetch(clashes):
        raise SqlmineError(
            f"Different values would both make the item {clash!r}. Join them in a SELECT instead."
        )
    return item


def _row_items(shape: str, cells: list[Column], mined: Vocabulary | None) -> tuple[Sql, Sql]:
    """A row's list of items, and the item that one `element` of it stands for."""
    if shape == "list":
        return column(cells[0].name), (mined.item if mined else _item)(cells[0].element, column("element"))
    names = [mined.name(each) if mined else each.name for each in cells]
    if shape == "wide":
        for name in (taken := set(names)):
            if any(name[:position] in taken for position, mark in enumerate(name) if mark == "="):
                raise SqlmineError(f"Items of the column {name!r} could be taken for another's. Rename it.")
        texts = map(mined.cell if mined else as_text, cells)
        items = [_joined([f"{name}=", text]) for name, text in zip(names, texts, strict=True)]
    else:
        items = [case([(_is_present(each), name)]) for name, each in zip(names, cells, strict=True)]
    return _kept(array(items), sql("x IS NOT NULL")), sql('element COLLATE "C"')


def _is_present(cell: Column) -> Sql:
    if cell.kind is Kind.BOOLEAN:
        return column(cell.name)
    if cell.kind.is_number:
        return sql("$quantity > 0", quantity=comparable(cell))
    raise SqlmineError(
        f"The column {cell.name!r} holds neither truth values nor numbers, so it cannot be one-hot. "
        "Leave it out with `exclude`, or pass `shape='wide'`."
    )


def _kept(items: Sql, test_of_x: Sql) -> Sql:
    return sql("LIST_FILTER($items, lambda x: $test)", items=items, test=test_of_x)


def _joined(texts: Sequence[object]) -> Sql:
    return sql('($text) COLLATE "C"', text=combined("||", texts))
