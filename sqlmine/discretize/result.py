"""Stored bins, and the binned table that they make of any rows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmine.classification.model.conditions import IS_NOT_NULL, Condition
from sqlmine.classification.model.scoring import open_for
from sqlmine.engines.publishing import WHOLE
from sqlmine.engines.queries import Node, case, column, inline, named
from sqlmine.engines.types import Column
from sqlmine.errors import counted
from sqlmine.results.output import Output
from sqlmine.results.result import Result
from sqlmine.sources.conforming import Known
from sqlmine.sources.values import normalised

if TYPE_CHECKING:
    import pandas as pd


class Bins(Result):
    main = "bins"
    orders: ClassVar = {"bins": "attribute, bin"}

    @property
    def bins(self) -> pd.DataFrame:
        return self.table("bins")

    def apply(self, source: object, *, into: str | None = None) -> Output:
        """Write the source's rows with each binned column's numbers replaced by their labels."""
        attributes = {each["name"]: Column.from_json(each) for each in self.run.summary["attributes"]}
        _, bins = self.rows("bins", names=("attribute", "label", "upper_bound", "closed"))
        with self.workspace(into, [WHOLE]) as workspace:
            new = open_for(workspace, source, [Known(each) for each in attributes.values()], "typed")
            opened, value_of, binned = new.source, new.value_of, {}
            for name, group in groupby(bins, lambda row: row[0]):
                _, labels, bounds, (closed, *_) = zip(*group, strict=True)
                cuts = [normalised(bound, attributes[name]) for bound in bounds[:-1]]
                binned[opened.column(name).name] = bin_of(value_of(name), cuts, closed, labels)
            outputs = [named(binned.get(each.name, column(each.name)), each.name) for each in opened.columns]
            rows = inline(
                "apply_bins", "SELECT $outputs FROM $rows AS s", outputs=outputs, rows=opened.relation
            )
            return Output.publish(workspace, rows, opened.skipped)

    def title(self) -> str:
        summary = self.run.summary
        return f"{counted(summary['bins'], 'bin')} for {counted(len(summary['attributes']), 'column')}"


def bin_of(value: Node, cuts: Sequence[Any], closed: str, outcomes: Sequence[object]) -> Node:
    """The outcome of the bin that holds the value. A missing value stays missing."""
    conditions = [
        *(Condition("", "<=" if closed == "right" else "<", cut) for cut in cuts),
        Condition("", IS_NOT_NULL),
    ]
    return case(zip((each.test(value.copy()) for each in conditions), outcomes, strict=True))
