"""Tell the slots that hold a row's items from the columns beside them, such as its key."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.engines.expressions import array, column
from sqlmine.engines.queries import Query, Relation, Sql, inline, query, select, sql, union_all
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources import identifiers as names
from sqlmine.sources.columns import as_text, comparable, number_text, trimmed
from sqlmine.sources.strays import MANY

_KEY_OR_SLOT = (
    "{!r} may hold no items: it {}. If it is the baskets' key, pass it as `basket`; if it holds no items, "
    "as `exclude`; if it does, name all the slots in `columns`."
)
_TAKEN_FOR_A_SLOT = (
    "Took the values of {!r} for items, though it {}. "
    "Leave it out with `exclude`, or name all the slots in `columns` to do without this note."
)
_NAMED, _APART, _UNNUMBERED = (
    "is named like a key",
    "shares no value with the other slots",
    "is not numbered as the slots are",
)


class Headings(NamedTuple):
    """What the names alone say."""

    keys: list[str]
    #: May be keys or slots.
    suspects: list[str]
    #: Whether some slots are numbered, such as Item 1 and Item 2.
    has_series: bool

    @classmethod
    def of(cls, slots: Sequence[Column]) -> Headings:
        saved = names.saved_row_names(slots)
        headed = [each.name for each in slots if each.kind is not Kind.LIST and names.is_given(each.name)]
        keys = [*saved, *(name for name in headed if name not in saved and names.is_surely_a_key(name))]
        stems = {name: re.sub(r"[\W_]*\d+", "", name.casefold()) for name in headed if name not in keys}
        times = Counter(stems[name] for name in headed if name in stems)
        alone = [name for name, stem in stems.items() if times[stem] == 1]
        if len(alone) < len(stems):
            keys += filter(names.BASKET_NOUN.fullmatch, alone)
            return cls(keys, [name for name in alone if name not in keys], has_series=True)
        suspects = [name for name in alone if name == alone[0] or names.may_name_a_key(name)]
        return cls(keys, suspects, has_series=False)


class _Values(NamedTuple):
    known: int
    different: int
    #: How many of them another slot has too.
    shared: int


def keys_among(
    workspace: Workspace, rows: Relation, slots: Sequence[Column], headings: Headings, *, has_basket: bool
) -> tuple[list[str], list[str]]:
    """The columns to leave out, and the notes. One sign that a column is no slot is worth a note, two an error."""
    keys, doubts = list(headings.keys), []
    if not has_basket:
        _refuse_repeats(workspace, rows, [each for each in slots if each.name in keys])
    filled = _values(workspace, rows, [each for each in slots if each.name not in keys], headings.suspects)
    for name in headings.suspects:
        if name not in filled or len(filled) == 1:
            continue
        known, different, shared = filled[name]
        is_named = names.may_name_a_key(name) and not names.may_name_items(name)
        signs = [_NAMED] * is_named + [_APART] * (not shared)
        if signs and different == known > MANY:
            keys.append(name)
            del filled[name]
        elif len(signs) + headings.has_series > 1:
            raise SqlmineError(_KEY_OR_SLOT.format(name, " and ".join([*signs, _UNNUMBERED][:2])))
        elif signs:
            doubts.append(_TAKEN_FOR_A_SLOT.format(name, signs[0]))
    return keys, [*map(names.LEFT_OUT.format, keys), *doubts]


def _refuse_repeats(workspace: Workspace, rows: Relation, keys: Sequence[Column]) -> None:
    """A customer may well have several rows, but a basket's rows are meant to be one."""
    for key in keys:
        if names.BASKET_KEY.fullmatch(key.name) or names.BASKET_NOUN.fullmatch(key.name):
            repeats = sql("COUNT(DISTINCT $x) < COUNT($x)", x=comparable(key))
            if workspace.fetch_row(select("row_numbers", [repeats], rows))[0]:
                raise SqlmineError(names.REPEATED.format(key.name, "ragged", "name the slots in `columns`"))


def _values(
    workspace: Workspace, rows: Relation, slots: Sequence[Column], suspects: Sequence[str]
) -> dict[str, _Values]:
    """Of each suspect that has any, and under "" of all the other slots together."""
    if not (suspects and slots[1:]):
        return {}

    def cells(name: str, texts: Sql) -> Query:
        template = "SELECT $name AS slot, UNNEST($texts) AS cell FROM $rows AS r"
        return inline("slots", template, name=name, texts=texts, rows=rows)

    lists = [each for each in slots if each.kind is Kind.LIST]
    others = [slot_text(each) for each in slots if each.name not in suspects and each not in lists]
    parts = [cells(each.name, array([slot_text(each)])) for each in slots if each.name in suspects]
    parts += [cells("", sql("CAST($items AS TEXT[])", items=column(each.name))) for each in lists]
    parts += [cells("", array(others))] if others else []
    asked = query("sources/compare_slots", cells=union_all(parts), value=trimmed(column("cell")))
    return {name: _Values(*map(int, counts)) for name, *counts in workspace.fetch(asked)}


def slot_text(of: Column) -> Sql:
    """An empty slot makes floats of a frame's integers, so slots of several types go by their text."""
    text = number_text(comparable(of)) if of.kind is Kind.DECIMAL else as_text(of)
    return sql('($text) COLLATE "C"', text=text)
