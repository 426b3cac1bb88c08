"""What a run asks of its source, and what a reader of files or objects gives back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import Query, Relation, select
from sqlmine.engines.types import Column, type_named
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import find, names_among

#: The column of lists that a reader makes, where it has each row's items and not its cells.
LISTED = "sqlmine_items"


class Choice(NamedTuple):
    """A needed column: where the source has it, its name there, and its name in DuckDB."""

    position: int
    own_name: str
    name: str


class Slots(NamedTuple):
    """What it takes to tell a row's slots from its key."""

    #: Whether the user has named the key; and the groups, in each of which it may start again.
    has_basket: bool = False
    by: Sequence[str] = ()
    split: str | None = None
    #: Whether the rows are to meet stored rules. They may be too few to share a value.
    are_new: bool = False
    #: Some that the mined slots had beside them. A first line with one of these is a header.
    headings: Sequence[str] = ()


@dataclass(frozen=True)
class Needs:
    """The columns that a run reads. Only these are copied, and a file's cells are typed by their role."""

    #: Identify rows; a file's text stays text.
    keys: Sequence[str] = ()
    #: Are shown to the user; a file's text stays text unless every cell is a plain integer.
    labels: Sequence[str] = ()
    #: May hold numbers, dates or truth values. None stands for all the other columns, less `exclude`.
    values: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    #: Are typed as values are, and are read even if `exclude` names them.
    extras: Sequence[str] = ()
    #: The same, for those that must hold numbers, such as a weight.
    amounts: Sequence[str] = ()
    #: Are typed as keys are, if they are read at all.
    categorical: Sequence[str] = ()
    #: Whether the values will be put in order, and not just compared.
    wants_numbers: bool = False
    #: Whether the other columns are wanted too, just to be passed on. They are typed as labels are.
    passes_on: bool = False
    #: If each row is a basket and the values make its items: "wide", "one-hot", "ragged" or "unknown".
    shape: str | None = None
    #: Whether the items of a ragged file are typed as keys are, and not as labels.
    wants_text_items: bool = False
    slots: Slots = field(default_factory=Slots)
    #: Are not read unless they are named, and need not be there.
    ignored: Sequence[str] = ()

    @property
    def with_a_role(self) -> list[str]:
        return [*self.keys, *self.labels, *self.extras, *self.amounts]

    def among(self, available: Sequence[Column], hint: str = "", aside: Collection[str] = ()) -> list[Column]:
        """The needed columns, in the source's order. Those `aside`, such as an index, are read only if named."""
        needed = {find(available, name, hint).name for name in self.with_a_role}
        others = {each.name for each in available} - {*aside, *names_among(available, self.ignored)}
        chosen = others if self.values is None else {find(available, name, hint).name for name in self.values}
        for name in self.categorical:
            find(available, name, hint)
        needed |= chosen - {find(available, name, hint).name for name in self.exclude}
        needed |= others if self.passes_on else set()
        if not needed:
            raise SqlmineError("No column is left to mine: check `columns` and `exclude`.")
        return [each for each in available if each.name in needed]

    def choose(self, names: Sequence[str], hint: str = "", aside: Collection[str] = ()) -> list[Choice]:
        """DuckDB takes `Milk` and `milk` for one column. If their names only make items, one gets another."""
        available = untyped(names)
        needed = {each.name for each in self.among(available, hint, aside)}
        with_a_role = names_among(available, self.with_a_role)
        chosen, taken = [], dict[str, str]()
        for position, name in sorted(enumerate(names), key=lambda each: each[1] not in with_a_role):
            if name not in needed:
                continue
            if (twin := taken.get(name.lower())) and (not self.shape or name in with_a_role):
                raise SqlmineError(
                    f"The source has columns named {twin!r} and {name!r}, which SQL cannot tell apart. "
                    f"Rename one of them.{hint}"
                )
            taken[name.lower()] = name
            chosen.append(Choice(position, name, f"sqlmine_column_{position}" if twin else name))
        return sorted(chosen)

    def as_written(self, available: Sequence[Column]) -> tuple[set[str], set[str]]:
        """The columns that are typed as keys, and those typed as labels."""
        keys, labels = (
            names_among(available, [*self.keys, *self.categorical]),
            names_among(available, self.labels),
        )
        if self.passes_on:
            used = names_among(available, [*(self.values or ()), *self.extras, *self.amounts])
            labels |= {each.name for each in available} - keys - used
        return keys, labels

    def quantities(self, available: Sequence[Column]) -> set[str]:
        """The columns in which `$5` is a number, a month is a date, and a stray word is an error."""
        keys, labels = self.as_written(available)
        wanted = (
            {each.name for each in available} if self.wants_numbers else names_among(available, self.amounts)
        )
        return wanted - keys - labels

    def select(self, rows: Relation, available: Sequence[Column]) -> Query:
        return select("source", columns(each.name for each in self.among(available)), rows)


@dataclass(frozen=True)
class Rows:
    """The needed columns of a source, which can be read more than once."""

    relation: Relation
    #: Rows of a file that are not data, by cause.
    skipped: Mapping[str, int] = field(default_factory=dict)
    notes: Sequence[str] = ()
    chosen: Sequence[Choice] = ()
    #: More spellings of a missing cell, for the parts of one.
    missing: Sequence[str] = ()
    #: The columns that were found to be keys, and make no items.
    left_out: Sequence[str] = ()
    #: False if we have typed its cells.
    has_own_types: bool = True


def untyped(names: Sequence[str]) -> list[Column]:
    return [Column(name, type_named("TEXT")) for name in names]
