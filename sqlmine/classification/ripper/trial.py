"""Try grown rules on the uncovered rows. One query gives all that pruning and description length need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sqlmine.classification.model.conditions import Conjunction, covers
from sqlmine.classification.ripper.buckets import GrowingSet
from sqlmine.engines.base import Row
from sqlmine.engines.expressions import fails, first_true
from sqlmine.engines.queries import query
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.tables.examples import UNIT


class Owned(NamedTuple):
    """A rule with the weight of the rows that it is the first to cover, and of the negatives among them."""

    conditions: Conjunction
    total: int
    wrong: int


#: The worth of a prefix, from the positives and negatives that it covers and those of the pruning set.
Worth: TypeAlias = Callable[[int, int, int, int], float]


def laplace(p: int, n: int, *_: int) -> float:
    return (p + UNIT) / (p + n + 2 * UNIT)


def papers_measure(p: int, n: int, *_: int) -> float:
    return (p - n) / (p + n) if p + n else -1


def accuracy(p: int, n: int, positives: int, negatives: int) -> float:
    return (p + negatives - n) / (positives + negatives)


def try_rules(
    workspace: Workspace, rows: GrowingSet, versions: Sequence[Conjunction], later: Sequence[Conjunction] = ()
) -> Trial:
    depths = [first_true([fails(covers((each,))) for each in version]) for version in versions]
    asked = query(
        "classification/ripper/try_rules",
        **rows._asdict(),
        next_owner=first_true([covers(rule) for rule in later]),
        first=depths[0],
        second=depths[1] if depths[1:] else 0,
    )
    return Trial(versions, later, workspace.fetch(asked))


class Trial(NamedTuple):
    """One or two versions of one rule, followed by the `later` rules of its class."""

    versions: Sequence[Conjunction]
    later: Sequence[Conjunction]
    #: See try_rules.sql.
    counts: list[Row]

    def pruned(self, version: int, worth: Worth, worth_if_empty: Worth) -> Conjunction:
        """The best prefix on the pruning rows that no later rule takes; the shorter on a tie."""
        conditions = self.versions[version]
        by_depth = [[0, 0] for _ in range(len(conditions) + 1)]
        for is_growing, is_positive, owner, weight, *depths in self.counts:
            if not is_growing and owner == len(self.later):
                by_depth[depths[version]][not is_positive] += weight
        p, n = positives, negatives = sum(p for p, _ in by_depth), sum(n for _, n in by_depth)
        if not positives + negatives:
            return conditions
        worths = [worth_if_empty(p, n, positives, negatives)]
        for lost_p, lost_n in by_depth[:-1]:
            p, n = p - lost_p, n - lost_n
            worths.append(worth(p, n, positives, negatives))
        return conditions[: worths.index(max(worths))]

    def owned(self, version: int, prefix: Conjunction) -> list[Owned]:
        """What a prefix of one version would own, then what each later rule would."""
        tallies = [[0, 0] for _ in range(len(self.later) + 2)]
        for _, is_positive, owner, weight, *depths in self.counts:
            tally = tallies[0 if depths[version] >= len(prefix) else owner + 1]
            tally[0] += weight
            tally[1] += 0 if is_positive else weight
        return [Owned(rule, *tally) for rule, tally in zip([prefix, *self.later], tallies, strict=False)]
