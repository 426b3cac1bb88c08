"""The one way to start a run and to publish it.

with start("reducts", call, ["reducts"]) as job:
    job.workspace.stage("reducts", ...)
    return job.publish(Reducts, reading, summary, notes)
"""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlmine.engines.publishing import RUN, WHOLE, Published
from sqlmine.engines.queries import Query
from sqlmine.engines.workspace import Workspace, open_workspace
from sqlmine.keywords import Call
from sqlmine.progress import log
from sqlmine.results.handle import Handle
from sqlmine.results.output import Output
from sqlmine.results.result import Result
from sqlmine.results.run import RUN_COLUMNS, Run
from sqlmine.sources.source import Reading


@contextmanager
def start(kind: str, call: Call, keys: Collection[str] = ()) -> Iterator[Job]:
    """Connect, and check the tables `<into>_<key>` that the run will publish. With no keys it writes an `Output`.

    A result's method passes that result as `con`. With no `con`, an output is mined where it is.
    """
    con = call.source if call.con is None and isinstance(call.source, Output) else call.con
    keys = [*keys, RUN] if keys else [WHOLE]
    with open_workspace(con.engine if isinstance(con, Handle) else con, call.into, keys) as workspace:
        if isinstance(call.con, Handle):
            call.con.protect_from(workspace)
        yield Job(workspace, kind, call.recorded())


class Job(NamedTuple):
    workspace: Workspace
    kind: str
    parameters: Mapping[str, Any]

    def publish[AnyResult: Result](
        self,
        result: type[AnyResult],
        reading: Reading | None,
        summary: dict[str, Any],
        notes: list[str],
        **parameters: object,
    ) -> AnyResult:
        """Publish what the workspace has staged, with its `_run`. `parameters` adds to those of the call."""
        workspace = self.workspace
        recorded = {**self.parameters, **({"source": reading.source} if reading else {}), **parameters}
        notes = [*reading.notes, *notes] if reading else notes
        rows, skipped = (reading.rows, reading.skipped) if reading else (0, {})
        seconds = round(time.perf_counter() - workspace.started, 3)
        row = Run(self.kind, recorded, rows, skipped, summary, notes, workspace.staged, seconds).to_row()
        workspace.stage_rows(RUN, RUN_COLUMNS, [row])
        return result(workspace, self._published(notes), Run.from_row(row))

    def publish_rows(self, rows: Query, skipped: Mapping[str, int], notes: Sequence[str] = ()) -> Output:
        size = self.workspace.size(self.workspace.stage(WHOLE, rows))
        return Output(self.workspace, self._published(notes), size, skipped, notes)

    def _published(self, notes: Sequence[str]) -> Published:
        published = self.workspace.publish()
        for note in notes:
            log.warning(note)
        return published
