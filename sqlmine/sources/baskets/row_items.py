"""The items of a row that holds several: as a list, in slots, or as a wide or one-hot table does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlmine.engines.expressions import array, case, cast, column, combined
from sqlmine.engines.queries import Sql, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.flags import is_present
from sqlmine.sources.baskets.telling import Shape
from sqlmine.sources.baskets.vocabulary import Vocabulary
from sqlmine.sources.columns import as_text, comparable, trimmed
from sqlmine.sources.needs import LISTED
from sqlmine.sources.slots import slot_text
from sqlmine.sources.source import Source


class RowItems(NamedTuple):
    elements: Sql
    #: The item that an element stands for, or NULL.
    item: Callable[[Sql], Sql]

    @property
    def are_none(self) -> Sql:
        is_item = sql("$item IS NOT NULL", item=self.item(sql("x")))
        return sql("COALESCE(ARRAY_LENGTH($kept), 0) = 0", kept=_kept(self.elements, is_item))


def row_items(source: Source, shape: Shape, mined: Vocabulary | None) -> RowItems:
    cells = shape.cells
    if shape.name in ("wide", "one-hot"):
        named = (_wide if shape.name == "wide" else _one_hot)(source, cells, mined)
        return RowItems(named, lambda element: sql('$element COLLATE "C"', element=element))
    if shape.name == "list":
        elements, of = column(cells[0].name), cells[0].element
    elif len({each.type for each in cells}) == 1 and cells[0].kind is not Kind.TEXT:
        elements, of = array(map(comparable, cells)), cells[0]
    else:
        return RowItems(array(map(slot_text, cells)), _trimmed)
    return RowItems(elements, lambda element: (mined.item if mined else plain_item)(of, element))


def plain_item(of: Column, value: Sql | None = None) -> Sql:
    """In its base type, since no driver can read a list of one of PostgreSQL's domains."""
    is_bare = of.kind in (Kind.INTEGER, Kind.BOOLEAN) or of.kind.is_moment
    return cast(comparable(of, value), of.type) if is_bare else comparable(of, value)


def _trimmed(text: Sql) -> Sql:
    return sql('($text) COLLATE "C"', text=trimmed(text))


def _names(source: Source, cells: list[Column], mined: Vocabulary | None) -> list[str]:
    own_names = {each.name: each.own_name for each in source.chosen}
    own = [own_names.get(each.name, each.name) for each in cells]
    return mined.names(own) if mined else own


def _wide(source: Source, cells: list[Column], mined: Vocabulary | None) -> Sql:
    names = _names(source, cells, mined)
    for name in (taken := set(names)):
        if any(name[:position] in taken for position, mark in enumerate(name) if mark == "="):
            raise SqlmineError(f"Items of the column {name!r} could be taken for another's. Rename it.")
    items = [
        joined([f"{name}=", mined.cell(each, name) if mined else as_text(each)])
        for name, each in zip(names, cells, strict=True)
    ]
    return _kept(array(items), sql("x IS NOT NULL"))


def _one_hot(source: Source, cells: list[Column], mined: Vocabulary | None) -> Sql:
    """A frame's sparse columns come as one list."""
    flags = [each for each in cells if each.name != LISTED]
    items = [
        case([(is_present(each), name)])
        for name, each in zip(_names(source, flags, mined), flags, strict=True)
    ]
    present = _kept(array(items), sql("x IS NOT NULL"))
    if len(flags) == len(cells):
        return present
    return (
        sql("LIST_CONCAT($present, $listed)", present=present, listed=column(LISTED))
        if flags
        else column(LISTED)
    )


def _kept(items: Sql, test_of_x: Sql) -> Sql:
    return sql("LIST_FILTER($items, lambda x: $test)", items=items, test=test_of_x)


def joined(texts: Sequence[object]) -> Sql:
    return sql('($text) COLLATE "C"', text=combined("||", texts))
