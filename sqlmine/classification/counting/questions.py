"""Class counts for many partial rules, from one GROUP BY."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

lazy import numpy as np
lazy from numpy.typing import NDArray

from sqlmine.engines.queries import Query, Relation, Sql, Stacked, inline, query
from sqlmine.engines.workspace import Workspace
from sqlmine.packings import cells

type Integers = NDArray[np.int64]
type Floats = NDArray[np.float64]
type Truths = NDArray[np.bool_]

# Planners slow down on longer unions.
_MOST_QUESTIONS = 64
_ASKED = (
    "SELECT $keys AS keys, CAST($mask AS BIGINT) AS mask, CAST($first AS BIGINT) + $label AS base, weight"
    " FROM $rows AS r WHERE $test"
)


class Question(NamedTuple):
    """Among the rows that pass a test, what does each class weigh under each key?"""

    rows: Relation
    test: Sql
    #: A row's list of keys, and its class, which is below `classes`.
    keys: Sql
    label: Sql
    classes: int
    #: Keys that agree on these bits are counted as one.
    mask: int = -1


class Answer(NamedTuple):
    #: In order, and only those that occur.
    keys: Integers
    #: A row for each class, and a column for each key.
    weights: Integers


def answer(workspace: Workspace, questions: Sequence[Question]) -> list[Answer]:
    batches = (
        questions[start : start + _MOST_QUESTIONS] for start in range(0, len(questions), _MOST_QUESTIONS)
    )
    return [each for batch in batches for each in _answers(workspace, batch)]


def count_cells(questions: Sequence[Question]) -> Query:
    asked = Stacked(
        inline(
            "ask",
            _ASKED,
            rows=rows,
            test=test,
            keys=keys,
            label=label,
            mask=mask,
            first=cells.first_cell(number),
        )
        for number, (rows, test, keys, label, _, mask) in enumerate(questions)
    )
    return query("classification/counting/count_cells", questions=asked, label_bits=cells.LABEL_BITS)


def _answers(workspace: Workspace, questions: Sequence[Question]) -> list[Answer]:
    found = workspace.fetch_integers(count_cells(questions), columns=2)
    packed, weights = found.take(found[0].argsort(), axis=1)
    numbers, keys, labels = cells.split(packed)
    answers = []
    for question, (start, end) in zip(
        questions, pairwise(numbers.searchsorted(range(len(questions) + 1))), strict=True
    ):
        is_new = np.diff(keys[start:end], prepend=-1) > 0
        table = np.zeros((question.classes, np.count_nonzero(is_new)), np.int64)
        table[labels[start:end], is_new.cumsum() - 1] = weights[start:end]
        answers.append(Answer(keys[start:end][is_new], table))
    return answers
