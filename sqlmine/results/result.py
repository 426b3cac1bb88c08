"""What every miner returns: its tables, and the `_run` that describes them."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sqlmine.engines.publishing import Published
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted, needs_extra
from sqlmine.results.handle import Handle
from sqlmine.results.run import Run

if TYPE_CHECKING:  # not lazy: tab completion reads annotations, and Plotly may be absent
    from plotly.graph_objects import Figure


class Result(Handle):
    def __init__(self, workspace: Workspace, published: Published, run: Run) -> None:
        super().__init__(workspace, published, run.rows_skipped, run.notes, run.parameters.get("by", ()))
        self.run = run

    def remarks(self) -> list[str]:
        return [f"Read {counted(self.run.rows_read, 'row')} in {self.run.seconds:.2f} s.", *super().remarks()]

    def report(self, path: str | os.PathLike[str], *others: Result) -> Path:
        """Write one HTML file that works offline. Other results, such as an evaluation, follow on the same page."""
        with needs_extra("report"):
            from sqlmine.report.page import write
        return write([self, *others], path)

    def charts(self) -> "dict[str, Figure]":  # noqa: UP037
        """The report's charts by name, as Plotly figures."""
        with needs_extra("report"):
            from sqlmine.report.page import charts
        return charts(self)
