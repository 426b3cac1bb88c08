"""Who owns a table, and how finished tables take the place of the previous result."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlmine.engines.base import Engine, Entry, Namespace, Swap
from sqlmine.engines.names import split_name
from sqlmine.engines.queries import Table
from sqlmine.errors import SqlmineError

#: The table that describes a result. It goes first and comes last, so it vouches for the others.
RUN = "run"
#: The key of a result that is one table, which takes the whole name.
WHOLE = ""
MARK = "Made by sqlmine: "
_RUN_ID = re.compile(r" \(run [0-9a-f]{12}\)$")


@dataclass(frozen=True)
class Published:
    """The tables of one run, by key."""

    tables: Mapping[str, Table]
    #: Their `into`, and the table whose comment says which run holds that name. Temporary ones have neither.
    name: str | None = None
    voucher: Entry | None = None

    @property
    def is_temporary(self) -> bool:
        return self.name is None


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
            prefix = _mark_of(entry).partition(", part of ")[2] or entry.table.name
            if cls(engine, namespace, prefix)._owns(entry):
                prefixes.add(prefix)
        return [cls(engine, namespace, prefix) for prefix in sorted(prefixes)]

    def table(self, key: str) -> Table:
        return Table(self.namespace, f"{self.prefix}_{key}" if key else self.prefix)

    def mark(self, key: str) -> str:
        """It names the table, so a result that the user renames or copies becomes theirs."""
        whole = f"{MARK}{self.table(key).name}"
        return f"{whole}, part of {self.prefix}" if key else whole

    def published(self) -> Published:
        """The tables that sqlmine published under this name."""
        entries = self.engine.entries(self.namespace, self.prefix)
        owned = {self._key(entry): entry for entry in entries if self._owns(entry)}
        return Published({key: entry.table for key, entry in owned.items()}, self.prefix, owned.get(RUN))

    def _key(self, entry: Entry) -> str:
        return entry.table.name[len(self.prefix) + 1 :]

    def _owns(self, entry: Entry) -> bool:
        key = self._key(entry)
        is_named_so = self.engine.same_name(entry.table.name, self.table(key).name)
        return is_named_so and self.engine.same_name(_mark_of(entry), self.mark(key))

    def check(self, keys: Collection[str]) -> dict[str, Table]:
        """Refuse to touch a table that is not ours. Return those to replace."""
        targets = {self.table(key).name.lower() for key in keys}
        remnants = self.engine.remnants(self.namespace, self.prefix)
        replaced = {}
        for entry in (*self.engine.entries(self.namespace, self.prefix), *remnants):
            key = self._key(entry)
            if self._owns(entry) and (key == WHOLE) == (WHOLE in keys):
                replaced[key] = entry.table
            elif entry.table.name.lower() in targets:
                raise SqlmineError(
                    f"{'The folder ' * (entry in remnants)}{entry.table.name!r} exists and is not an earlier "
                    f"result named {self.prefix!r}, so it will not be replaced. Choose another `into`."
                )
        return replaced

    def publish(self, staged: Mapping[str, Table], replaced: Mapping[str, Table], run_id: str) -> Published:
        """Call it while `publishing`, with what `check` has just returned."""
        swaps = {
            key: Swap(staged[key], self.table(key), f"{self.mark(key)} (run {run_id})")
            for key in sorted(staged, key=lambda key: key == RUN)
        }
        self.replace(replaced, swaps.values())
        *_, last = swaps.values()
        return Published(
            {key: self.table(key) for key in staged}, self.prefix, Entry(last.target, last.comment)
        )

    def replace(self, old: Mapping[str, Table], new: Collection[Swap] = ()) -> None:
        self.engine.replace([old[key] for key in sorted(old, key=lambda key: key != RUN)], list(new))


def _mark_of(entry: Entry) -> str:
    return _RUN_ID.sub("", entry.comment or "")
