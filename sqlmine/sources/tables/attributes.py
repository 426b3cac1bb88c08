"""Each attribute's values in order, and whether it is fit to learn from."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlmine.arguments import names
from sqlmine.engines.expressions import cast, column, columns, named
from sqlmine.engines.queries import Query, Table, inline, query, sql, union_all
from sqlmine.engines.types import Column, Kind, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, counted, listing
from sqlmine.sources.columns import find, names_among
from sqlmine.sources.identifiers import KEY_NAME, SAVED_INDEX, SHORTEST_SERIAL, nameless_first
from sqlmine.sources.strays import MANY, are_nearly_all
from sqlmine.sources.tables.examples import Examples
from sqlmine.sources.values import normalised

MAX_LABELS = 10_000
# Attributes are coded this many to a query, since planners slow down with each join.
BATCH = 48
_NUMBER = "^ *[-+]?[$£€]?[0-9][0-9,.]*%? *$"


@dataclass(frozen=True, eq=False)
class Attribute:
    index: int
    column: Column
    dictionary: Table
    #: How many different values it has, and in how many examples it is known.
    size: int = 0
    known: int = 0
    #: The least and the greatest of its numbers, and how many have a fraction.
    low: float = 0
    high: float = 0
    fractions: int = 0
    #: The rank of its commonest value.
    commonest: int = 0
    #: How many of its values are numbers or are spelt like them, how many examples have another, and one's rank.
    numbers: int = 0
    strays: int = 0
    stray: int = 0
    #: Whether it is the only column with no name, and stands first, as the row names of pandas and R do.
    is_nameless: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def coded(self) -> str:
        """Its column in the coded table, where a missing value is NULL."""
        return f"a{self.index}"

    @property
    def is_ordered(self) -> bool:
        return self.column.kind not in (Kind.TEXT, Kind.BOOLEAN)

    def entries(self) -> Query:
        """Each `rank` with its `value`."""
        template = "SELECT rank, $slot AS value FROM $d WHERE attribute = $index"
        return inline(
            "entries", template, d=self.dictionary, index=self.index, slot=column(_slot(self.column))
        )

    @property
    def identifies_rows(self) -> bool:
        """Whether it looks like a key or free text, which would fit the examples and nothing else."""
        is_unique, is_varied = 8 <= self.size == self.known, self.size > max(20, self.known / 2)
        if SAVED_INDEX.fullmatch(self.name) or (
            self.is_nameless and (self.size == self.known or self.column.kind is Kind.INTEGER)
        ):
            return True
        if self.column.kind is Kind.TEXT:
            return is_unique or is_varied or self.size > MAX_LABELS
        if not self.column.kind.is_number or self.fractions:
            return False
        # Chance numbers that fill a third of their range repeat a sixth of the time. A join may repeat a few.
        is_serial = self.size >= max(SHORTEST_SERIAL, (self.high - self.low + 1) / 3, 0.95 * self.known)
        return is_serial or ((is_unique or is_varied) and bool(KEY_NAME.search(self.name)))


def profile(examples: Examples) -> list[Attribute]:
    """Rank the values of every attribute."""
    workspace, attributes = examples.workspace, []
    row_names = nameless_first(examples.source.columns)
    for batch in batches(list(enumerate(examples.attributes))):
        slots = {_slot(each): each for _, each in batch}
        dictionary = workspace.store(
            union_all([_ranked(examples, index, each, slots) for index, each in batch])
        )
        profiles = workspace.fetch(query("sources/tables/profile_attributes", dictionary=dictionary))
        facts = {index: found for index, *found in profiles}
        attributes += [Attribute(index, each, dictionary, *facts.get(index, ())) for index, each in batch]
    return [replace(each, is_nameless=each.name == row_names) for each in attributes]


def _slot(of: Column) -> str:
    return re.sub(r"\W", "_", f"as_{of.type.sql()}".lower())


def _ranked(examples: Examples, index: int, of: Column, slots: dict[str, Column]) -> Query:
    value = column("value")
    spelt_number = sql("CASE WHEN REGEXP_MATCHES($value, $number) THEN 0 END", value=value, number=_NUMBER)
    return query(
        "sources/tables/rank_values",
        examples=examples.rows,
        attribute=index,
        value=column(f"v{index}"),
        number=cast(value if of.kind.is_number else spelt_number if of.kind is Kind.TEXT else None, "DOUBLE"),
        slots=[
            named(value if slot == _slot(of) else cast(None, other.type), slot)
            for slot, other in slots.items()
        ],
    )


def refuse_if_blank(attributes: Sequence[Attribute]) -> None:
    if attributes and not any(each.known for each in attributes):
        raise SqlmineError(f"No row has a value in {listing([each.name for each in attributes])}.")


def key_among(examples: Examples, attributes: Sequence[Attribute]) -> Attribute | None:
    name = examples.roles.key and find(examples.attributes, examples.roles.key).name
    return next((each for each in attributes if each.name == name), None)


def without_identifiers(examples: Examples, attributes: list[Attribute]) -> tuple[list[Attribute], list[str]]:
    """Leave out keys and free text, unless the user named the columns. Also returns what to tell them."""
    key = key_among(examples, attributes)
    suspects = attributes if examples.roles.columns is None else []
    left_out = [each for each in suspects if each is not key and each.identifies_rows]
    notes = [
        f"Left out {each.name!r}, which looks like an identifier or free text: it has {each.size:,} different "
        "values. Name it in `columns` to use it, or in `exclude` to do without this note."
        for each in left_out
    ]
    return [each for each in attributes if each not in left_out], notes + _numbers_as_text(
        examples, attributes
    )


def _numbers_as_text(examples: Examples, attributes: list[Attribute]) -> list[str]:
    """One stray cell makes text of a whole column, wherever it was loaded. In a file, that is an error."""
    said = names_among(examples.attributes, [*examples.roles.categorical, *names(examples.roles.key)])
    suspects = [
        each
        for each in (attributes if examples.source.has_own_types else [])
        if each.name not in said
        and each.numbers > MANY
        and are_nearly_all(each.numbers, each.known, each.strays)
    ]
    strays = look_up(examples.workspace, [(each, each.stray) for each in suspects])
    return [
        f"The column {each.name!r} is text, though it holds numbers in all but {counted(each.strays, 'row')}, such as "
        f"one with {strays[each.index, each.stray]!r}. Convert it to get thresholds, or pass "
        f"`categorical={each.name!r}` if they are labels."
        for each in suspects
    ]


def usable_attributes(examples: Examples) -> tuple[list[Attribute], list[str]]:
    attributes, notes = without_identifiers(examples, profile(examples))
    refuse_if_blank(attributes)
    return attributes, notes


def look_up(workspace: Workspace, wanted: Collection[tuple[Attribute, int]]) -> dict[tuple[int, int], Any]:
    """The user's values for some ranks, by (attribute's index, rank)."""
    found, types = {}, {each.index: each.column for each, _ in wanted}
    for dictionary in {each.dictionary for each, _ in wanted}:
        pairs = sorted({(each.index, rank) for each, rank in wanted if each.dictionary == dictionary})
        slots = sorted({_slot(types[index]) for index, _ in pairs})
        asked = workspace.values("wanted", schema(attribute="INT", rank="INT"), pairs)
        entries = query(
            "sources/tables/look_up_values", dictionary=dictionary, wanted=asked, slots=columns(slots)
        )
        for index, rank, *cells in workspace.fetch_values(entries):
            found[index, rank] = normalised(cells[slots.index(_slot(types[index]))], types[index])
    return found


def batches(things: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (things[start : start + BATCH] for start in range(0, len(things), BATCH))
