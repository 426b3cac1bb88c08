"""Items that are allowed, required or forbidden. Each test of an item is one bit of its `marks`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlglot import exp

from sqlmine.arguments import several
from sqlmine.association.search import has_marks
from sqlmine.engines.queries import Node, Table, all_of, any_of, balanced, case, cast, inline, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.values import normalised, typed

#: One item or several. Where items are `name=value`, a name stands for all of its items.
Items: TypeAlias = object
MAX_REQUIRED = 50


@dataclass(frozen=True)
class _Side:
    """The marks that one side of a rule must have, and the mark of the items that it may not hold."""

    required: int = 0
    barred: int = 0


class Constraints:
    def __init__(self, workspace: Workspace, lines: Lines, arguments: Mapping[str, Any]) -> None:
        keywords = [
            f"{side}{verb}" for side in ("", "lhs_", "rhs_") for verb in ("allow", "require", "forbid")
        ]
        self._given = {name: several(arguments[name]) for name in keywords if arguments.get(name) is not None}
        self._workspace, self._lines, self._tests = workspace, lines, list[Node]()
        if sum(len(entries) for name, entries in self._given.items() if "require" in name) > MAX_REQUIRED:
            raise SqlmineError(
                f"At most {MAX_REQUIRED} items can be required. For any one of many, use `lhs_allow`."
            )
        self._item = item_column(workspace, lines.rows) if self._given else Column.parse("item", "TEXT")
        anywhere, self._lhs, self._rhs = map(self._side, ("", "lhs_", "rhs_"))
        on_a_side = any_of(map(self._is_allowed, ("lhs_", "rhs_")))
        self.is_usable = all_of([self._is_allowed(""), on_a_side]) if self._given else True
        #: The marks that the whole itemset must have.
        self.required = anywhere.required | self._lhs.required | self._rhs.required

    @property
    def keywords(self) -> list[str]:
        return list(self._given)

    def marks(self) -> Node | None:
        bits = [case([(test, cast(1 << place, "BIGINT"))], 0) for place, test in enumerate(self._tests)]
        return balanced(exp.Add, bits) if bits else None

    def can_extend(self) -> Node:
        """A test of `lhs` and `rhs`. A rule that fails it still does when more items move to the right."""
        return all_of([has_marks("lhs", self._lhs.required), has_marks("rhs", 0, self._rhs.barred)])

    def on_rules(self) -> Node:
        sides = [
            has_marks(name, side.required, side.barred)
            for name, side in (("lhs", self._lhs), ("rhs", self._rhs))
        ]
        return all_of(
            [*sides, sql("((lhs.marks | rhs.marks) & $required) = $required", required=self.required)]
        )

    def _side(self, side: str) -> _Side:
        required = sum(self._mark(self._is_among([entry])) for entry in self._given.get(f"{side}require", []))
        if not side or not {f"{side}allow", f"{side}forbid"} & self._given.keys():
            return _Side(required)
        allowed = self._is_allowed(side)
        # A side is never empty, so it requires one of the items that it allows.
        required |= self._mark(allowed) if f"{side}allow" in self._given else 0
        return _Side(required, self._mark(sql("NOT $allowed", allowed=allowed)))

    def _mark(self, test: Node) -> int:
        self._tests.append(test)
        return 1 << len(self._tests) - 1

    def _is_allowed(self, side: str) -> Node:
        allowed = [self._is_among(self._given[name]) for name in [f"{side}allow"] if name in self._given]
        return all_of(
            [*allowed, sql("NOT $forbidden", forbidden=self._is_among(self._given.get(f"{side}forbid", [])))]
        )

    def _is_among(self, entries: list[object]) -> Node:
        values = [typed(entry, self._item) for entry in entries]
        tests = [sql("item IN ($values)", values=values)] if values else []
        return any_of(
            [*tests, *(sql("STARTS_WITH(item, $name)", name=f"{name}=") for name in self._names(values))]
        )

    def _names(self, values: list[Any]) -> list[str]:
        if not self._lines.has_named_items:
            return []
        columns = {each.name for each in self._lines.source.columns}
        return [value for value in values if "=" not in value or value in columns]

    def unmatched(self, items: Table) -> list[str]:
        """A note on the entries that match no item, which may be slips of the pen."""
        notes = []
        for keyword, entries in self._given.items():
            values = [typed(entry, self._item) for entry in entries]
            starts = [
                (sql("STARTS_WITH(item, $start)", start=f"{name}="), name) for name in self._names(values)
            ]
            template = "SELECT DISTINCT $entry FROM $items WHERE $test"
            asked = inline(
                "constraints",
                template,
                entry=case(starts, sql("item")),
                items=items,
                test=self._is_among(entries),
            )
            found = {normalised(entry, self._item) for (entry,) in self._workspace.fetch_values(asked)}
            if absent := [value for value in values if value not in found]:
                notes.append(f"`{keyword}` names {listing(absent)}, which no basket holds.")
        return notes
