"""C4.5's unpruned tree, grown a level at a time so that the queries do not multiply with the nodes.

It differs from release 8 in two ways. A threshold is the training value midway by rank, not by size, between the two
values that it separates. And in a large table, a test must have large branches and be more than chance, and its
small branches are pooled.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import e, fsum, log2

from sqlmine.classification.keywords import C45Options
from sqlmine.classification.model.conditions import Condition, Conjunction
from sqlmine.classification.model.rule_list import majority
from sqlmine.engines.expressions import case, column
from sqlmine.engines.queries import Table, inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.errors import BudgetError
from sqlmine.progress import log
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.cuts import PLACES, best_cuts, entropy, mean_entropy
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT

# In a large table: the share of the rows that a branch needs, the share that makes a class rare, and the share of such
# a class that lets a node have small branches.
_BRANCH_SHARE, _RARE_SHARE, _RARE_PART = 0.001, 0.01, 0.1
# A parity shows no gain at first, so a test of a few labels is never taken for chance.
_FREE_DEGREES = 10


@dataclass
class TreeNode:
    #: The coded conditions from the root, and the weight of each class that gets here.
    path: Conjunction
    counts: Counter[int] = field(default_factory=Counter)
    children: list[TreeNode] = field(default_factory=list)

    def walk(self) -> Iterator[TreeNode]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def errors(self) -> int:
        return self.counts.total() - max(self.counts.values(), default=0)


@dataclass(frozen=True)
class _Test:
    attribute: Attribute
    #: Class counts of the known rows by outcome: a label's rank, or 0 and 1 for the sides of the cut.
    branches: dict[int, Counter[int]]
    cut: int | None = None
    cuts_tried: int = 1
    #: Labels that weigh less are pooled by their commonest class.
    small: int = 0

    def gain(self, total: int) -> float:
        known = sum(self.branches.values(), Counter[int]())
        gain = known.total() / total * (entropy(known.values()) - mean_entropy(self.branches.values()))
        return round(gain - log2(self.cuts_tried) * UNIT / total, PLACES)

    def gain_ratio(self, total: int) -> float:
        sizes = [branch.total() for branch in self.branches.values()]
        return round(self.gain(total) / entropy([*sizes, total - sum(sizes)]), PLACES)

    @cached_property
    def children(self) -> list[list[int]]:
        """The outcomes that lead to each."""
        pools = defaultdict(list)
        for outcome, counts in self.branches.items():
            is_pooled = counts.total() < self.small
            pools[is_pooled, majority(counts) if is_pooled else outcome].append(outcome)
        return list(pools.values())

    def condition(self, outcomes: list[int]) -> Condition:
        if self.cut is None:
            return Condition.among(self.attribute.coded, outcomes)
        return Condition(self.attribute.coded, ">" if outcomes == [1] else "<=", self.cut)


@dataclass(frozen=True)
class TreeGrower:
    table: DecisionTable
    options: C45Options

    def grow(self) -> TreeNode:
        workspace, root, leaves = self.table.workspace, TreeNode(()), 1
        level = [root]
        rows = workspace.store(inline("root", "SELECT *, 0 AS part FROM $rows", rows=self.table.rows))
        while level:
            tests = self._choose_tests(level, rows)
            leaves += sum(len(test.children) - 1 for test in tests.values())
            log.info("Depth %d: %s leaves", len(level[0].path), f"{leaves:,}")
            if leaves > self.options.max_leaves:
                raise BudgetError(
                    f"The tree has more than {self.options.max_leaves:,} leaves. Raise `min_coverage`, "
                    f"lower `max_depth`, or raise the budget `max_leaves={self.options.max_leaves}`."
                )
            level, rows = self._descend(level, rows, tests)
        _collapse(root)
        return root

    def _choose_tests(self, level: list[TreeNode], rows: Table) -> dict[int, _Test]:
        """The best gain ratio among the tests with at least the mean gain, for each node that has one."""
        workspace = self.table.workspace
        for part, label, weight in workspace.fetch(query("classification/c45/count_nodes", rows=rows)):
            level[part].counts[label] = weight
        splittable = {
            part: least
            for part, node in enumerate(level)
            if node.errors and node.counts.total() >= 2 * (least := self._least(node))
        }
        if not splittable or len(level[0].path) == self.options.max_depth:
            return {}
        chosen = {}
        for part, tests in self._possible_tests(rows, splittable).items():
            total = level[part].counts.total()
            gains = [
                (test, test.gain(total)) for test in sorted(tests, key=lambda test: test.attribute.index)
            ]
            if gains := [(test, gain) for test, gain in gains if gain > 0 or test.cut is None]:
                mean = sum(gain for _, gain in gains) / len(gains)
                good = (test for test, gain in gains if gain >= mean - 10**-PLACES)
                chosen[part] = max(good, key=lambda test: test.gain_ratio(total))
        return chosen

    def _least(self, node: TreeNode) -> int:
        """The weight that two branches of a test must have."""
        if self.options.min_coverage:
            return self.options.min_coverage * UNIT
        total = sum(weights := self.table.examples.class_weights)
        if any(
            _RARE_PART * weights[label] <= own and weights[label] < _RARE_SHARE * total
            for label, own in node.counts.items()
        ):
            return 2 * UNIT
        return max(2 * UNIT, self._scaled)

    @property
    def _scaled(self) -> int:
        examples = self.table.examples
        return int(examples.largeness * _BRANCH_SHARE * sum(examples.class_weights) / UNIT) * UNIT

    def _is_chance(self, branches: Collection[Counter[int]]) -> bool:
        """Whether a test of labels tells less than Akaike's charge for its degrees of freedom."""
        examples, whole = self.table.examples, sum(branches, Counter[int]())
        degrees = sum(map(len, branches)) - len(branches) - len(whole) + 1 - _FREE_DEGREES
        if degrees <= 0 or not examples.largeness:
            return False

        def bits(counts: Counter[int]) -> float:
            rows = [weight * examples.evidence[label] for label, weight in sorted(counts.items())]
            return fsum(rows) * entropy(rows)

        return bits(whole) - fsum(map(bits, branches)) < degrees * log2(e) * examples.largeness

    def _possible_tests(self, rows: Table, parts: dict[int, int]) -> dict[int, list[_Test]]:
        """`parts` has the least weight of a branch at each node."""
        table, workspace, usual = self.table, self.table.workspace, max(parts.values())
        least = case(
            [(sql("part = $part", part=part), own) for part, own in parts.items() if own != usual], usual
        )
        wanted = workspace.values("parts", schema(part="INT"), [(part,) for part in parts])
        listed = query("classification/c45/list_codes", rows=rows, parts=wanted, codes=table.codes())
        counts = workspace.store(table.count_values(listed))
        tests = defaultdict(list)

        labels: dict[tuple[int, int], dict[int, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
        asked = query(
            "classification/c45/count_labels", counts=counts, is_ordered=table.is_ordered(), least=least
        )
        for part, index, rank, label, weight in workspace.fetch(asked):
            labels[part, index][rank][label] = weight
        # A branch too small to be split again would end as a rule for one label.
        small = 0 if self.options.min_coverage else 2 * self._scaled
        for (part, index), branches in labels.items():
            test = _Test(table.attributes[index], dict(sorted(branches.items())), small=small)
            if len(test.children) > 1 and not self._is_chance(branches.values()):
                tests[part].append(test)

        large_enough = sql(
            "LEAST(below, above) >= $least"
            " AND (LEAST(below, above) >= $plenty OR LEAST(below, above) * $parts >= below + above)",
            least=least,
            plenty=25 * UNIT,
            parts=10 * len(table.examples.classes),
        )
        for (part, index), cut in best_cuts(table, counts, large_enough).items():
            middle = (cut.rank + cut.next_rank) // 2
            tests[part].append(
                _Test(table.attributes[index], {0: cut.below, 1: cut.above}, middle, cut.tried)
            )
        workspace.drop(counts)
        return tests

    def _descend(
        self, level: list[TreeNode], rows: Table, tests: dict[int, _Test]
    ) -> tuple[list[TreeNode], Table]:
        if not tests:
            return [], rows
        workspace, below, branches = self.table.workspace, list[TreeNode](), []
        for part, test in sorted(tests.items()):
            known = sum(branch.total() for branch in test.branches.values())
            for outcomes in test.children:
                branches += [
                    (part, each, len(below), test.branches[each].total() / known) for each in outcomes
                ]
                below.append(TreeNode((*level[part].path, test.condition(outcomes))))
                level[part].children.append(below[-1])
        splits = [(part, test.attribute.index, test.cut) for part, test in tests.items()]
        tested = {test.attribute.index: test.attribute.coded for test in tests.values()}
        descended = workspace.store(
            query(
                "classification/c45/descend",
                rows=rows,
                columns=self.table.columns,
                splits=workspace.values("splits", schema(part="INT", attribute="INT", cut="INT"), splits),
                branches=workspace.values(
                    "branches", schema(part="INT", outcome="INT", child="INT", share="DOUBLE"), branches
                ),
                rank=case(
                    (sql("s.attribute = $index", index=index), column(name)) for index, name in tested.items()
                ),
            )
        )
        workspace.drop(rows)
        return below, descended


def _collapse(node: TreeNode) -> int:
    """Make a leaf of each subtree that is no better than one. Returns the errors that remain."""
    errors = sum(map(_collapse, node.children)) if node.children else node.errors
    if errors < node.errors - UNIT // 1000:
        return errors
    node.children = []
    return node.errors
