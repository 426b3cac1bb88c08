"""Whether a set of attributes tells as much as all of them. No set is put to the data twice."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from sqlmine.errors import BudgetError
from sqlmine.packings.words import members
from sqlmine.progress import log
from sqlmine.rough.records.records import Conflict, Records
from sqlmine.rough.reducts.hitting_sets import minimal

#: For each reduct of the budget, a search may test this many sets and take this many steps.
SETS_PER_REDUCT, STEPS_PER_REDUCT = 20, 500


class Budget:
    def __init__(self, max_reducts: int) -> None:
        self.max_reducts, self._steps = max_reducts, 0

    def step(self) -> None:
        self._steps += 1
        self.check(self._steps, STEPS_PER_REDUCT, "steps")

    def check(self, spent: int, per_reduct: int, what: str) -> None:
        if spent > per_reduct * self.max_reducts:
            raise BudgetError(
                f"The search has passed {per_reduct * self.max_reducts:,} {what}. Ask for some of them with "
                "`shortest=True`, `max_size`, `stop_after` or `method='greedy'`; use fewer `columns`; "
                f"or raise the budget `max_reducts={self.max_reducts}`."
            )


class Goal(NamedTuple):
    """What a reduct must preserve, and the share of it that may be lost."""

    preserve: str
    loss: Fraction
    has_target: bool

    @property
    def is_exact(self) -> bool:
        return not self.loss and self.preserve != "accuracy"

    @property
    def outcome(self) -> str:
        """Accuracy depends on the classes within a contradictory block, so all of them must be seen."""
        told = "generalised-decision" if self.preserve == "accuracy" else self.preserve
        return told if self.has_target else "identity"

    def test(self, records: Records, budget: Budget) -> Exact:
        return Exact(records, budget) if self.is_exact else Approximate(records, budget, self)


class Exact:
    """A set is sufficient if no two records agree on it and differ in their outcomes."""

    def __init__(self, records: Records, budget: Budget) -> None:
        self.records, self.budget, self.everything = records, budget, records.packing.everything
        #: Every set tested, in order, and a conflict for those that failed on one.
        self.verdicts: dict[int, bool] = {}
        self.witnesses: dict[int, Conflict] = {}
        self._edges: list[int] = []

    def sufficient(self, sets: Iterable[int]) -> list[int]:
        sets = list(dict.fromkeys(sets))
        if untested := [each for each in sets if each not in self.verdicts]:
            self.budget.check(len(self.verdicts) + len(untested), SETS_PER_REDUCT, "sets to test")
            self.verdicts |= zip(untested, self._test(untested), strict=True)
            log.info("Tested %s sets of attributes", f"{len(self.verdicts):,}")
        return [each for each in sets if self.verdicts[each]]

    def _test(self, sets: Sequence[int]) -> list[bool]:
        conflicts = self.records.conflicts(sets)
        self.witnesses |= {each: found[0] for each, found in conflicts.items()}
        self._edges += {conflict.difference for found in conflicts.values() for conflict in found}
        return [each not in conflicts for each in sets]

    def edges(self, failed: Sequence[int]) -> list[int]:
        """Sets that every sufficient set must meet, and that each of the failed ones misses one of."""
        self._edges = minimal(self._edges)
        return list(self._edges)

    def core(self, among: int) -> int:
        """The attributes that no sufficient set can do without."""
        spare = self.sufficient(self.everything ^ member for member in members(among))
        return among - sum(self.everything ^ each for each in spare)

    def assume(self, attributes: int) -> None:
        """From now on, only sets that hold these attributes are tested."""
        if attributes:
            self.records = self.records.unresolved_by(attributes)


class Approximate(Exact):
    """A set is sufficient if one of its `Measures` is within a share of that of all the attributes."""

    def __init__(self, records: Records, budget: Budget, goal: Goal) -> None:
        super().__init__(records, budget)
        self._goal = goal
        self._least = (1 - goal.loss) * self._qualities([self.everything])[0]

    def _qualities(self, sets: Sequence[int]) -> list[int]:
        measures = self.records.measures(sets, of_outcomes=not self._goal.has_target).values()
        return [each.majority if self._goal.preserve == "accuracy" else each.positive for each in measures]

    def _test(self, sets: Sequence[int]) -> list[bool]:
        return [quality >= self._least for quality in self._qualities(sets)]

    def edges(self, failed: Sequence[int]) -> list[int]:
        """Each failed set grows for as long as it fails. A sufficient set must reach outside it."""
        grown = set(failed)
        for member in members(self.everything):
            enough = set(self.sufficient(each | member for each in sorted(grown)))
            grown = {each if each | member in enough else each | member for each in grown}
        self._edges += [self.everything ^ each for each in grown]
        return super().edges(failed)

    def assume(self, attributes: int) -> None:
        """Every record counts towards a measure, so none can be set aside."""
