"""Stored bins, and the binned table that they make of any rows."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, ClassVar

from sqlmine.engines.expressions import case, column, named
from sqlmine.engines.queries import Sql, select, sql
from sqlmine.engines.types import Column
from sqlmine.errors import counted
from sqlmine.keywords import Call
from sqlmine.results.handle import TableAsFrame
from sqlmine.results.job import start
from sqlmine.results.output import Output
from sqlmine.results.result import Result
from sqlmine.sources.conforming import Known
from sqlmine.sources.tables.new_rows import open_for
from sqlmine.sources.values import normalised


class Bins(Result):
    main = "bins"
    orders: ClassVar = {"bins": ["attribute", "bin"]}
    bins = TableAsFrame()

    def apply(self, source: object, *, into: str | None = None) -> Output:
        """Write the source's rows with each binned column's numbers replaced by their labels."""
        attributes = {each["name"]: Column.from_json(each) for each in self.run.summary["attributes"]}
        _, bins = self.rows("bins", names=("attribute", "label", "upper_bound", "closed"))
        with start("apply", Call(source, con=self, into=into)) as job:
            new = open_for(job.workspace, source, [Known(each) for each in attributes.values()], "typed")
            opened, binned = new.source, {}
            for name, group in groupby(bins, lambda row: row[0]):
                _, labels, bounds, (closed, *_) = zip(*group, strict=True)
                cuts = [normalised(bound, attributes[name]) for bound in bounds[:-1]]
                binned[opened.column(name).name] = bin_of(new.values[name], cuts, closed, labels)
            outputs = [named(binned.get(each.name, column(each.name)), each.name) for each in opened.columns]
            return job.publish_rows(select("apply_bins", outputs, opened.relation), opened.skipped)

    def title(self) -> str:
        summary = self.run.summary
        return f"{counted(summary['bins'], 'bin')} for {counted(len(summary['attributes']), 'column')}"


def bin_of(value: Sql, cuts: Sequence[Any], closed: str, outcomes: Sequence[object]) -> Sql:
    """The outcome of the bin that holds the value. A missing value stays missing."""
    tests = [sql("$x <= $cut" if closed == "right" else "$x < $cut", x=value, cut=cut) for cut in cuts]
    return case(zip([*tests, sql("$x IS NOT NULL", x=value)], outcomes, strict=True))
