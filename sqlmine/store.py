"""Results that were published earlier: load, list and drop them, and tidy up after a run that was killed."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlmine.engines.base import Namespace
from sqlmine.engines.connect import Connection
from sqlmine.engines.names import split_name
from sqlmine.engines.publishing import RUN, WHOLE, Destination
from sqlmine.engines.queries import Table, select_all
from sqlmine.engines.workspace import Workspace, leftovers, open_workspace
from sqlmine.errors import SqlmineError, suggest
from sqlmine.kinds import KINDS
from sqlmine.results.result import Result
from sqlmine.results.run import Run


class Stored(NamedTuple):
    name: str
    #: The function that made it; "table" for the one table of a method; or "incomplete".
    kind: str
    tables: list[str]


def load(name: str, *, con: Connection) -> Result:
    """The result that was published with `into=name`, from its tables."""
    with open_workspace(con) as workspace:
        published = Destination.parse(workspace.engine, name).published()
        if not published.tables.keys() - {WHOLE}:
            raise _not_found(workspace, name)
        run = _run_of(workspace, published.tables)
        if run is None:
            raise SqlmineError(f"The result {name!r} is half-published or has lost a table. Run it again.")
        if run.kind not in KINDS:
            raise SqlmineError(
                f"{name!r} is a result of `{run.kind}`, from a newer sqlmine. Upgrade to read it."
            )
        return KINDS[run.kind](workspace, published, run)


def list_results(*, con: Connection, schema: str | None = None) -> list[Stored]:
    """What sqlmine has published in one schema; by default in the current one."""
    with open_workspace(con, keep_open=False) as workspace:
        found = []
        for destination in Destination.all_in(workspace.engine, _namespace(workspace, schema)):
            tables = destination.published().tables
            run = _run_of(workspace, tables)
            kind = run.kind if run else "table" if list(tables) == [WHOLE] else "incomplete"
            found.append(Stored(destination.prefix, kind, sorted(table.name for table in tables.values())))
        return found


def drop(name: str, *, con: Connection) -> list[str]:
    """Remove the tables that were published with `into=name`, all or none, and return their names."""
    with open_workspace(con, keep_open=False) as workspace:
        destination = Destination.parse(workspace.engine, name)
        with workspace.engine.publishing(destination.prefix):
            tables = destination.published().tables
            if not tables:
                raise _not_found(workspace, name)
            destination.replace(tables)
        return sorted(table.name for table in tables.values())


def clean(*, con: Connection, schema: str | None = None, dry_run: bool = False) -> list[str]:
    """Remove the scratch tables that a killed run left in one schema, and return their names."""
    with open_workspace(con, keep_open=False) as workspace:
        tables = leftovers(workspace.engine, _namespace(workspace, schema))
        for table in () if dry_run else tables:
            workspace.engine.drop(table)
        return sorted(table.name for table in tables)


def _run_of(workspace: Workspace, tables: Mapping[str, Table]) -> Run | None:
    """None unless the result is whole."""
    rows = workspace.fetch(select_all(tables[RUN])) if RUN in tables else []
    run = Run.from_row(rows[0]) if rows else None
    return run if run and tables.keys() >= set(run.tables) else None


def _namespace(workspace: Workspace, schema: str | None) -> Namespace:
    return workspace.engine.namespace(split_name(schema) if schema else [])


def _not_found(workspace: Workspace, name: str) -> SqlmineError:
    others = Destination.all_in(workspace.engine, Destination.parse(workspace.engine, name).namespace)
    nearest = suggest(name, (each.prefix for each in others if each.prefix != name))
    return SqlmineError(f"There is no result named {name!r}.{nearest}")
