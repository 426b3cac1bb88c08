"""Items that are allowed, required or forbidden. Each test of an item is one bit of its `marks`."""

from dataclasses import dataclass
from typing import Any

from sqlmine.arguments import several
from sqlmine.association.keywords import Items
from sqlmine.association.search import has_marks
from sqlmine.engines.expressions import all_of, any_of, case, cast, combined
from sqlmine.engines.queries import Sql, Table, inline, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.baskets.shapes import Lines
from sqlmine.sources.values import normalised, typed

MAX_REQUIRED = 50


@dataclass(frozen=True)
class _Side:
    """The marks that one side of a rule must have, and the mark of the items that it may not hold."""

    required: int = 0
    barred: int = 0


@dataclass(frozen=True)
class ItemLists:
    """What was asked of the whole itemset, or of one side. Its keywords start with `prefix`."""

    prefix: str = ""
    allow: list[object] | None = None
    require: list[object] | None = None
    forbid: list[object] | None = None

    @classmethod
    def of(cls, prefix: str, allow: Items, require: Items, forbid: Items) -> ItemLists:
        return cls(prefix, *(None if items is None else several(items) for items in (allow, require, forbid)))

    def by_keyword(self) -> dict[str, list[object]]:
        lists = {"allow": self.allow, "require": self.require, "forbid": self.forbid}
        return {self.prefix + verb: items for verb, items in lists.items() if items is not None}


class Constraints:
    def __init__(
        self, workspace: Workspace, lines: Lines, whole: ItemLists, lhs: ItemLists, rhs: ItemLists
    ) -> None:
        if sum(len(each.require or ()) for each in (whole, lhs, rhs)) > MAX_REQUIRED:
            raise SqlmineError(
                f"At most {MAX_REQUIRED} items can be required. For any one of many, use `lhs_allow`."
            )
        #: The items of each keyword that was given.
        self.given = whole.by_keyword() | lhs.by_keyword() | rhs.by_keyword()
        self._workspace, self._lines, self._tests = workspace, lines, list[Sql]()
        self._item = item_column(workspace, lines.rows) if self.given else Column.parse("item", "TEXT")
        anywhere, self._lhs, self._rhs = self._required(whole), self._side(lhs), self._side(rhs)
        on_a_side = any_of(map(self._is_allowed, (lhs, rhs)))
        self.is_usable = all_of([self._is_allowed(whole), on_a_side]) if self.given else True
        #: The marks that the whole itemset must have.
        self.required = anywhere | self._lhs.required | self._rhs.required

    def marks(self) -> Sql | None:
        bits = [case([(test, cast(1 << place, "BIGINT"))], 0) for place, test in enumerate(self._tests)]
        return combined("+", bits) if bits else None

    def can_extend(self) -> Sql:
        """A test of `lhs` and `rhs`. A rule that fails it still does when more items move to the right."""
        return all_of([has_marks("lhs", self._lhs.required), has_marks("rhs", 0, self._rhs.barred)])

    def may_be_offered(self, table: str) -> Sql:
        """A test of an item: whether it may stand on the right."""
        return has_marks(table, 0, self._rhs.barred)

    def on_rules(self) -> Sql:
        sides = [
            has_marks(name, side.required, side.barred)
            for name, side in (("lhs", self._lhs), ("rhs", self._rhs))
        ]
        return all_of(
            [*sides, sql("((lhs.marks | rhs.marks) & $required) = $required", required=self.required)]
        )

    def _required(self, asked: ItemLists) -> int:
        return sum(self._mark(self._is_among([entry])) for entry in asked.require or ())

    def _side(self, asked: ItemLists) -> _Side:
        required, allowed = self._required(asked), self._is_allowed(asked)
        if asked.allow is None and asked.forbid is None:
            return _Side(required)
        # A side is never empty, so it requires one of the items that it allows.
        required |= 0 if asked.allow is None else self._mark(allowed)
        return _Side(required, self._mark(sql("NOT $allowed", allowed=allowed)))

    def _mark(self, test: Sql) -> int:
        self._tests.append(test)
        return 1 << len(self._tests) - 1

    def _is_allowed(self, asked: ItemLists) -> Sql:
        allowed = [] if asked.allow is None else [self._is_among(asked.allow)]
        return all_of([*allowed, sql("NOT $forbidden", forbidden=self._is_among(asked.forbid or []))])

    def _is_among(self, entries: list[object]) -> Sql:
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
        for keyword, entries in self.given.items():
            values = [typed(entry, self._item) for entry in entries]
            starts = [
                (sql("STARTS_WITH(item, $start)", start=f"{name}="), name) for name in self._names(values)
            ]
            template = "SELECT DISTINCT $entry FROM $items WHERE $test"
            entry, is_named = case(starts, sql("item")), self._is_among(entries)
            asked = inline("constraints", template, entry=entry, items=items, test=is_named)
            found = {normalised(entry, self._item) for (entry,) in self._workspace.fetch_values(asked)}
            if absent := [value for value in values if value not in found]:
                notes.append(f"`{keyword}` names {listing(absent)}, which no basket holds.")
        return notes
