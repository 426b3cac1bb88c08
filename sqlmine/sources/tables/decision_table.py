"""Examples coded as integers: each value is replaced by its rank among its attribute's values."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlglot import exp

from sqlmine.engines.queries import (
    Node,
    Query,
    Table,
    as_query,
    cast,
    column,
    columns,
    inline,
    named,
    node,
    query,
    sql,
    union_all,
)
from sqlmine.engines.types import Column, Kind, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.progress import log
from sqlmine.sources.columns import find
from sqlmine.sources.tables.examples import Examples
from sqlmine.sources.values import normalised

MAX_LABELS = 10_000
# Attributes are coded this many to a query, since planners slow down with each join.
_BATCH = 48
# Fewer different whole numbers than this are no evidence of a serial, however evenly they run.
_SHORTEST_SERIAL = 100
_KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|pk|uuid)|^(index|idx|level_0|rid|rn|row[\W_]?(id|num|number)?))$"
    r"|[a-z](Id|ID|No|Nr)$|(?i:^id_)"
)
# What pandas calls an index that it has saved, and what readers call a column with no name.
_SAVED_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0(\.\d+)*")
_NO_NAME = re.compile(r"column\d+|_c\d+|\.\.\.\d+")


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
        if _SAVED_INDEX.fullmatch(self.name) or (
            self.is_nameless and (self.size == self.known or self.column.kind is Kind.INTEGER)
        ):
            return True
        if self.column.kind is Kind.TEXT:
            return is_unique or is_varied or self.size > MAX_LABELS
        if not self.column.kind.is_number or self.fractions:
            return False
        # Chance numbers that fill a third of their range repeat a sixth of the time. A join may repeat a few.
        is_serial = self.size >= max(_SHORTEST_SERIAL, (self.high - self.low + 1) / 3, 0.95 * self.known)
        return is_serial or ((is_unique or is_varied) and bool(_KEY_NAME.search(self.name)))


def profile(examples: Examples) -> list[Attribute]:
    """Rank the values of every attribute."""
    workspace, attributes = examples.workspace, []
    nameless = [each.name for each in examples.source.columns if _NO_NAME.fullmatch(each.name)]
    first, *others = examples.source.columns
    row_names = first.name if others and nameless == [first.name] else None
    for batch in _batches(list(enumerate(examples.attributes))):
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
    return query(
        "sources/tables/rank_values",
        examples=examples.rows,
        attribute=index,
        value=column(f"v{index}"),
        number=cast(value if of.kind.is_number else None, "DOUBLE"),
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
    chosen = [each for each in attributes if each is not key]
    left_out = [each for each in chosen if each.identifies_rows and examples.roles.columns is None]
    notes = [
        f"Left out {each.name!r}, which looks like an identifier or free text: it has {each.size:,} different "
        "values. Name it in `columns` to use it, or in `exclude` to do without this note."
        for each in left_out
    ]
    return [each for each in attributes if each not in left_out], notes


class DecisionTable:
    """`rows` has a column of ranks for each attribute, then `label` and `weight`."""

    def __init__(self, examples: Examples, attributes: Sequence[Attribute]) -> None:
        log.info("Coding %d attributes", len(attributes))
        self.examples, self.workspace = examples, examples.workspace
        self.attributes = {each.index: each for each in attributes}
        #: A code, attribute * stride + rank, names one value of one attribute. Rank 0 stands for missing.
        self.stride = 1 + max((each.size for each in attributes), default=0)
        self.rows = self._coded(attributes)

    def _coded(self, attributes: Sequence[Attribute]) -> Table:
        """A wide table is coded in strips, which are joined again by a number for each row."""
        store, rows = self.workspace.store, self.examples.rows
        if len(attributes) <= _BATCH:
            return store(_ranks(rows, attributes, ["label", "weight"]))
        numbered = store(inline("number_rows", "SELECT *, ROW_KEY() AS row_id FROM $rows", rows=rows))
        strips = [store(_ranks(numbered, batch, ["row_id"])) for batch in _batches(attributes)]
        whole = exp.select(*self.columns, "label", "weight").from_(numbered.node())
        for strip in strips:
            whole.join(strip.node(), using="row_id", copy=False)
        coded = store(as_query("code_rows", whole))
        self.workspace.drop(numbered, *strips)
        return coded

    @property
    def columns(self) -> list[Node]:
        return columns(each.coded for each in self.attributes.values())

    def codes(self) -> Node:
        """The expression for a row's list of codes."""
        kind = "INT" if self.stride * (1 + max(self.attributes)) < 2**31 else "BIGINT"
        template = "$first + COALESCE($rank, 0)"
        return node(
            [
                sql(template, first=cast(index * self.stride, kind), rank=column(each.coded))
                for index, each in self.attributes.items()
            ]
        )

    def is_ordered(self) -> Node:
        """Whether the column `attribute` names a number or a date."""
        return sql(
            "attribute IN (-1, $ordered)",
            ordered=[i for i, each in self.attributes.items() if each.is_ordered],
        )

    def count_values(self, rows: Table | Query | None = None) -> Query:
        """See count_values.sql. By default the whole table is part 0."""
        whole = "SELECT 0 AS part, label, weight, $codes AS codes FROM $rows"
        rows = rows or inline("rows", whole, codes=self.codes(), rows=self.rows)
        return query("sources/tables/count_values", rows=rows, stride=self.stride)

    def values(self, wanted: Collection[tuple[int, int]]) -> dict[tuple[int, int], Any]:
        """The user's value for each (attribute, rank)."""
        return look_up(self.workspace, [(self.attributes[index], rank) for index, rank in wanted])


def _ranks(rows: Table, attributes: Sequence[Attribute], carried: list[str]) -> Query:
    ranks = [named(column("rank", f"d{each.index}"), each.coded) for each in attributes]
    select = exp.select(*ranks, *columns(carried, "e")).from_(rows.node().as_("e"))
    for each in attributes:
        same = column("value", f"d{each.index}").eq(column(f"v{each.index}", "e"))
        select.join(node(each.entries()), on=same, join_type="left", join_alias=f"d{each.index}", copy=False)
    return as_query("code_rows", select)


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


def _batches(things: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (things[start : start + _BATCH] for start in range(0, len(things), _BATCH))
