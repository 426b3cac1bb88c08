"""The keywords that say what a decision table's columns are for."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from sqlmine.arguments import Names
from sqlmine.keywords import About, Call, pairs, repeatable, text

type ClassWeights = Mapping[Any, float] | str | None


class TableCall(Call):
    target: str | None = field(metadata={About: About("text", "The column to predict.", "COLUMN")})
    columns: Names = repeatable("The columns to use. Left out: all but identifiers and free text.")
    exclude: Names = repeatable("The columns to leave out.")
    categorical: Names = repeatable("Columns whose values are labels, even if they are numbers.")


class WeightedCall(TableCall):
    weight: str | None = text(None, "A column that says how many rows each row stands for.")


class LearnerCall(WeightedCall):
    class_weights: ClassWeights = pairs(
        "A factor for each class that is not to count once. In Python, 'balanced' evens them out.",
        "CLASS=FACTOR",
    )
