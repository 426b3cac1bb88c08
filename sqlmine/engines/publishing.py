"""Who owns a table, and how finished tables take the place of the previous result."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlmine.engines.base import Engine, Entry, Namespace
from sqlmine.engines.names import split_name
from sqlmine.engines.queries import Table
from sqlmine.errors import SqlmineError

#: The table that describes a result. It goes first and comes last, so it vouches for the others.
RUN = "run"
#: The key of a result that is one table, which takes the whole name.
WHOLE = ""
MARK = "Made by sqlmine: "


@dataclass(frozen=True)
class Destination:
    """The `into` of a run: a schema, and the prefix of its tables there."""

    engine: Engine
    namespace: Namespace
    prefix: str

    @classmethod
    def parse(cls, engine: Engine, into: str) -> Destination:
        if not isinstance(into, str) or not into.strip():
            raise SqlmineError(f"A result's name must be some text, not {into!r}.")
        *qualifiers, prefix = split_name(into)
        return cls(engine, engine.namespace(qualifiers), prefix)

    @classmethod
    def all_in(cls, engine: Engine, namespace: Namespace) -> list[Destination]:
        """Every name that sqlmine has published under."""
        prefixes = set()
        for entry in engine.entries(namespace):
            prefix = (entry.comment or "").partition(", part of ")[2] or entry.table.name
            if cls(engine, namespace, prefix)._owns(entry):
                prefixes.add(prefix)
        return [cls(engine, namespace, prefix) for prefix in sorted(prefixes)]

    def table(self, key: str) -> Table:
        return Table(self.namespace, f"{self.prefix}_{key}" if key else self.prefix)

    def mark(self, key: str) -> str:
        """It names the table, so a result that the user renames or copies becomes theirs."""
        whole = f"{MARK}{self.table(key).name}"
        return f"{whole}, part of {self.prefix}" if key else whole

    def owned(self) -> dict[str, Table]:
        """The tables that sqlmine published under this name, by key."""
        entries = self.engine.entries(self.namespace, self.prefix)
        return {self._key(entry): entry.table for entry in entries if self._owns(entry)}

    def _key(self, entry: Entry) -> str:
        return entry.table.name[len(self.prefix) + 1 :]

    def _owns(self, entry: Entry) -> bool:
        key = self._key(entry)
        is_named_so = self.engine.same_name(entry.table.name, self.table(key).name)
        return is_named_so and self.engine.same_name(entry.comment or "", self.mark(key))

    def check(self, keys: Collection[str], sources: Collection[Table]) -> dict[str, Table]:
        """Refuse to touch a table that is not ours, or that this run reads. Return those to replace."""
        targets = {self.table(key).name.lower() for key in keys}
        replaced = {}
        for entry in self.engine.entries(self.namespace, self.prefix):
            key = self._key(entry)
            if self._owns(entry) and (key == WHOLE) == (WHOLE in keys):
                replaced[key] = entry.table
            elif entry.table.name.lower() in targets:
                raise SqlmineError(
                    f"{entry.table.name!r} exists and is not an earlier result named {self.prefix!r}, "
                    "so it will not be replaced. Choose another `into`."
                )
        for table in replaced.values():
            if table in sources:
                raise SqlmineError(
                    f"This run reads {table.name!r} and would replace it. Choose another `into`."
                )
        return replaced

    def publish(self, staged: Mapping[str, Table], sources: Collection[Table]) -> dict[str, Table]:
        with self.engine.publishing(self.prefix):
            replaced = self.check(staged.keys(), sources)  # again: time has passed
            if RUN in replaced:
                self.engine.retract(replaced[RUN])
            for stale in replaced.keys() - staged.keys():
                self.engine.drop(replaced[stale])
            for key in sorted(staged, key=lambda key: key == RUN):
                self.engine.swap(staged[key], self.table(key), self.mark(key))
        return {key: self.table(key) for key in staged}
