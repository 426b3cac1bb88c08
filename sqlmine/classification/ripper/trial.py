"""Try the versions of a few rules at once: one count says what each rule would own, whichever versions are kept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sqlmine.classification.counting.questions import Answer, Question
from sqlmine.classification.counting.searches import Search
from sqlmine.classification.model.conditions import Conjunction, covers
from sqlmine.classification.ripper.costs import Owned
from sqlmine.engines.expressions import array, case, combined, first_true
from sqlmine.engines.queries import Relation, sql

#: Each has up to three versions, and each version doubles the kinds of row that there may be.
RULES_A_TRIAL = 5


class Trial(NamedTuple):
    """A key is | the first of the `later` rules that a row matches | a bit for each of the `versions` that it does |"""

    versions: Sequence[Conjunction]
    later: Sequence[Conjunction]
    answer: Answer

    def owned(self, kept: Sequence[Conjunction], rules: Sequence[Conjunction]) -> list[Owned]:
        """What each of some versions would own after those that are `kept`, and then each later rule."""
        (keys, weights), everything = self.answer, [*kept, *rules, *self.later]
        owners = len(kept) + len(rules) + (keys >> len(self.versions))
        for position, rule in reversed(list(enumerate([*kept, *rules]))):
            owners[(keys >> self.versions.index(rule) & 1).astype(bool)] = position
        right, wrong = np.zeros((2, len(everything) + 1), np.int64)
        np.add.at(right, owners, weights[0])
        np.add.at(wrong, owners, weights[1])
        # The last place has the rows that no rule covers.
        owned = map(Owned, everything, (right + wrong)[:-1].tolist(), wrong[:-1].tolist(), strict=True)
        return list(owned)[len(kept) :]


def try_rules(
    rows: Relation, label: int, versions: Sequence[Conjunction], later: Sequence[Conjunction]
) -> Search[Trial]:
    bits = [case([(covers(rule), 1 << place)], 0) for place, rule in enumerate(versions)]
    owner = sql("$first * $step", first=first_true(list(map(covers, later))), step=1 << len(versions))
    is_wrong = case([(sql("label = $label", label=label), 0)], 1)
    (answer,) = yield [
        Question(rows, sql("TRUE"), array([combined("+", [owner, *bits])]), is_wrong, classes=2)
    ]
    return Trial(versions, later, answer)
