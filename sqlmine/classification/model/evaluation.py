"""How well a model did: the confusion matrix, and scores by class."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import isfinite
from typing import Any, ClassVar

lazy import pandas as pd

from sqlmine.engines.types import Column, Kind, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.report.values import readable
from sqlmine.results.handle import TableAsFrame
from sqlmine.results.result import Result
lazy from sqlmine.report.terminal import plain

EVALUATION_TABLES = ("confusion", "classes")
_WIDEST_MATRIX = 10


class Evaluation(Result):
    main = "classes"
    orders: ClassVar = {"classes": ["class"], "confusion": ["actual", "predicted"]}
    classes = TableAsFrame()

    @property
    def accuracy(self) -> float:
        return float(self.run.summary["accuracy"])

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest class of these rows."""
        return float(self.run.summary["baseline"])

    @property
    def confusion(self) -> pd.DataFrame:
        """Actual classes down, predicted ones across."""
        cells, order = self.table("confusion"), self.classes["class"].rename(None)
        matrix = cells.pivot(index="actual", columns="predicted", values="count")
        return (
            matrix.reindex(index=order, columns=order)
            .fillna(0)
            .astype(int)
            .rename_axis(index="actual", columns="predicted")
        )

    def text(self) -> str:
        header, scores = self.rows("classes")
        if len(scores) > _WIDEST_MATRIX:
            return plain(header, scores)
        counts = {(actual, predicted): rows for actual, predicted, rows in self.rows("confusion")[1]}
        classes = [value for value, *_ in scores]
        matrix = [(actual, *(counts.get((actual, other), 0) for other in classes)) for actual in classes]
        return f"{plain(header, scores)}\n\n{plain(['actual / predicted', *map(readable, classes)], matrix)}"

    def title(self) -> str:
        return "Accuracy {accuracy:.1%} on {examples:,} rows; the commonest class alone gets {baseline:.1%}".format(
            **self.run.summary
        )


def stage_evaluation(
    workspace: Workspace, target: Column, counts: Counter[tuple[Any, Any]]
) -> dict[str, Any]:
    """From the rows of each (actual, predicted) pair of classes. Returns the summary."""
    if not counts:
        raise SqlmineError("There are no rows to evaluate: the source is empty, or no row has a target.")
    actual, predicted = Counter[Any](), Counter[Any]()
    for (truth, guess), rows in counts.items():
        actual[truth] += rows
        predicted[guess] += rows
    kind = _holding(target, actual).type
    classes = [
        (
            value,
            actual[value],
            predicted[value],
            counts[value, value] / predicted[value] if predicted[value] else None,
            counts[value, value] / actual[value] if actual[value] else None,
            2 * counts[value, value] / (actual[value] + predicted[value]),
        )
        for value in sorted(actual | predicted)
    ]
    scores = schema(actual="BIGINT", predicted="BIGINT", precision="DOUBLE", recall="DOUBLE", f1="DOUBLE")
    workspace.stage_rows("classes", [Column("class", kind), *scores], classes)
    cells = [Column("actual", kind), Column("predicted", kind), *schema(count="BIGINT")]
    workspace.stage_rows("confusion", cells, [(*pair, rows) for pair, rows in counts.items()])
    right, total = sum(counts[value, value] for value in actual), counts.total()
    return {"examples": total, "accuracy": right / total, "baseline": max(actual.values()) / total}


def _holding(target: Column, classes: Iterable[Any]) -> Column:
    """The target's type, or a wider one if new rows have numbers that it would round."""
    if target.kind not in (Kind.INTEGER, Kind.DECIMAL) or target.is_unbounded:
        return target
    fits = (isfinite(value) and Fraction(value) * 10**target.places % 1 == 0 for value in classes)
    return target if all(fits) else Column.parse(target.name, "DOUBLE")
