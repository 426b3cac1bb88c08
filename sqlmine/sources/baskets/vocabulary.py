"""The items and groups that some rules were mined with, for reading other baskets in the same words."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlmine.engines.queries import Sql
from sqlmine.engines.types import Column
from sqlmine.sources.conforming import Known, read_as, read_as_key


@dataclass(frozen=True)
class Vocabulary:
    items: Known
    #: In the order of `by`.
    groups: Sequence[Known]

    @cached_property
    def _labels(self) -> list[str]:
        return list(self.items.labels())

    def item(self, new: Column, value: Sql | None = None) -> Sql:
        return read_as_key(self.items, new, value)

    def part(self, new: Column, position: int) -> Sql:
        """One of the columns that make an item such as `course=grade`."""
        labels = {part for label in self._labels for part in label.split("=")[position : position + 1]}
        return _as_one_of(labels, new)

    def cell(self, new: Column, name: str) -> Sql:
        """The value in an item `name=value`."""
        start = f"{name}="
        labels = {label.removeprefix(start) for label in self._labels if label.startswith(start)}
        return _as_one_of(labels, new)

    def names(self, new: Sequence[str]) -> list[str]:
        """Columns' names in the letter case that their items had, unless only that tells them apart."""
        twins = Counter(name.casefold() for name in new)
        spellings = (self._names.get(name.casefold(), set()) for name in new)
        return [
            min(old) if len(old) == twins[name.casefold()] == 1 else name
            for name, old in zip(new, spellings, strict=True)
        ]

    @cached_property
    def _names(self) -> Mapping[str, set[str]]:
        names: dict[str, set[str]] = {}
        for label in self._labels:
            for name in (label, label.partition("=")[0]):
                names.setdefault(name.casefold(), set()).add(name)
        return names


def _as_one_of(labels: Collection[str], new: Column) -> Sql:
    return read_as(Known(Column.parse(new.name, "TEXT"), lambda: labels), new)
