"""Tell the slots that hold a row's items from the columns beside them, such as its key."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlmine.engines.expressions import array, column
from sqlmine.engines.queries import Query, Relation, Sql, inline, query, sql, union_all
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources import identifiers as names
from sqlmine.sources.columns import as_text, comparable, find, number_text, trimmed
from sqlmine.sources.needs import Slots
from sqlmine.sources.strays import MANY

_KEY_OR_SLOT = (
    "{!r} may hold no items: it {}. If it is the baskets' key, pass it as `basket`; if it holds no items, "
    "as `exclude`; if it does, name all the slots in `columns`."
)
_TAKEN_FOR_A_SLOT = (
    "Took the values of {!r} for items, though it {}. "
    "Leave it out with `exclude`, or name all the slots in `columns` to do without this note."
)
_NAMED, _APART, _UNIQUE, _UNNUMBERED = (
    "is named like a key",
    "shares hardly a value with the other slots",
    "has another value in every row",
    "is not numbered as the slots are",
)
# Among more headings than this, only the first and those named like a key are looked at.
_FEW_HEADINGS = 50
_NUMBER = re.compile(r"[\W_]*\d+")


class Headings(NamedTuple):
    """What the names alone say."""

    keys: list[str]
    #: May be keys or slots.
    suspects: list[str]
    #: Those that are in no series, beside slots such as Item 1 and Item 2; and the first, if it is such a slot.
    unnumbered: list[str]
    in_series: list[str]

    @classmethod
    def of(cls, slots: Sequence[Column]) -> Headings:
        saved = names.saved_row_names(slots)
        headed = [each.name for each in slots if each.kind is not Kind.LIST and names.is_given(each.name)]
        keys = [*saved, *(name for name in headed if name not in saved and names.is_surely_a_key(name))]
        stems = [(name, _NUMBER.sub("", name.casefold())) for name in headed if name not in keys]
        series = {stem: size for stem, size in Counter(stem for _, stem in stems).items() if size > 1}
        main = max(series, key=lambda stem: (names.is_named_like_an_item(stem), series[stem]), default=None)
        unnumbered = [name for name, stem in stems if series and stem not in series]
        keys += [
            name
            for name, _ in stems
            if series and names.BASKET_NOUN.fullmatch(name) and headed.count(name) == 1
        ]
        first = [name for name, _ in stems[:1] if headed.count(name) == 1]
        others = [name for name, stem in stems if stem != main and headed.count(name) == 1]
        if len(others) > _FEW_HEADINGS:
            others = [*filter(names.may_name_a_key, others)]
        suspects = [name for name in dict.fromkeys(first + others) if name not in keys]
        return cls(keys, suspects, unnumbered, [name for name, stem in stems[:1] if stem == main])


class _Values(NamedTuple):
    known: int
    different: int
    #: How many of them another slot has too.
    shared: int


def keys_among(
    workspace: Workspace, rows: Relation, slots: Sequence[Column], headings: Headings, asked: Slots
) -> tuple[list[str], list[str]]:
    """The columns to leave out, and the notes.

    One sign that a column is no slot is worth a note, and two an error; but a key, if one is that no value repeats.
    """
    keys, doubts = list(headings.keys), []
    if not asked.has_basket:
        _refuse_repeats(workspace, rows, [each for each in slots if each.name in keys], asked.by)
    others = [each for each in slots if each.name not in keys]
    filled = _values(workspace, rows, others, headings.suspects, asked.split)
    for name in headings.suspects:
        if name not in filled or len(filled) == 1:
            continue
        signs = _signs(name, filled, headings, asked)
        is_named_like_a_slot = name in headings.in_series or names.is_named_like_an_item(name)
        if _UNIQUE in signs and signs[1:] and not is_named_like_a_slot:
            keys.append(name)
            del filled[name]
        elif signs[1:]:
            raise SqlmineError(_KEY_OR_SLOT.format(name, " and ".join(signs[:2])))
        elif signs:
            doubts.append(_TAKEN_FOR_A_SLOT.format(name, signs[0]))
    return keys, [*map(names.LEFT_OUT.format, keys), *doubts]


def _signs(name: str, filled: Mapping[str, _Values], headings: Headings, asked: Slots) -> list[str]:
    """Where values hardly repeat in the other slots either, they say nothing of this one."""
    (known, different, shared), is_in_series = filled[name], name in headings.in_series
    of_items = is_in_series or names.is_named_like_an_item(name) or names.BASKET_NOUN.fullmatch(name)
    is_named = names.may_name_a_key(name) and not of_items
    is_telling = is_named or any(
        4 * each.different <= 3 * each.known for other, each in filled.items() if other != name
    )
    is_unique = is_telling and different == known > MANY
    is_judged = is_named or is_unique or not (asked.are_new or is_in_series)
    holds = {
        _NAMED: is_named,
        _APART: is_judged and is_telling and shared * MANY < different,
        _UNIQUE: is_unique,
        _UNNUMBERED: is_judged and name in headings.unnumbered,
    }
    return [sign for sign in holds if holds[sign]]


def _refuse_repeats(workspace: Workspace, rows: Relation, keys: Sequence[Column], by: Sequence[str]) -> None:
    """A customer may well have several rows, but a basket's rows are meant to be one."""
    for key in keys:
        if names.BASKET_KEY.fullmatch(key.name) or names.BASKET_NOUN.fullmatch(key.name):
            groups = [comparable(find(workspace.describe(rows), name)) for name in by]
            if workspace.fetch(query("sources/repeated_keys", rows=rows, key=comparable(key), by=groups)):
                raise SqlmineError(names.REPEATED.format(key.name, "ragged", "name the slots in `columns`"))


def _values(
    workspace: Workspace, rows: Relation, slots: Sequence[Column], suspects: Sequence[str], split: str | None
) -> dict[str, _Values]:
    """Of each suspect that has any, and under "" of all the other slots together."""
    if not (suspects and slots[1:]):
        return {}

    def cells(name: str, texts: Sql) -> Query:
        if split:
            texts = sql("STRING_SPLIT(ARRAY_TO_STRING($texts, $split), $split)", texts=texts, split=split)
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
