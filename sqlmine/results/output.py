"""The one table that a method wrote, such as predictions."""

from collections.abc import Mapping, Sequence

lazy import pandas as pd

from sqlmine.engines.publishing import WHOLE, Published
from sqlmine.engines.queries import Table
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.results.handle import Handle
from sqlmine.sources.needs import Needs


class Output(Handle):
    """It can be the source of any miner."""

    main = WHOLE

    def __init__(
        self,
        workspace: Workspace,
        published: Published,
        size: int,
        skipped: Mapping[str, int],
        notes: Sequence[str],
    ) -> None:
        super().__init__(workspace, published, skipped, notes)
        self.size = size

    @property
    def name(self) -> str:
        """The table's full name, ready to put in a query."""
        return self.tables[WHOLE]

    def df(self, limit: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, as a DataFrame."""
        return self.table(WHOLE, limit)

    def title(self) -> str:
        return counted(self.size, "row")

    def _glance(self) -> str:
        """It has all the source's columns, so pandas leaves out those that do not fit."""
        return f"-- {self.name}\n{self.df(10)!r}"

    def __sqlmine_table__(self, workspace: Workspace, needs: Needs) -> tuple[Table, str]:
        """The run that reads it must not replace it, or publish if another run has."""
        table = self.stored(WHOLE)
        workspace.before_publishing(self._verify)
        with self.reading():
            if self._is_in(workspace.engine):
                self.protect_from(workspace)
                return table, table.name
            return workspace.copy_from(self.engine, needs.select(table, self.describe(WHOLE))), table.name
