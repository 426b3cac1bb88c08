"""C4.5's unpruned tree, grown a level at a time so that the queries do not multiply with the nodes.

It differs from release 8 in two ways. A threshold is the training value midway by rank, not by size, between the two
values that it separates. And in a large table, labels are pooled, a test must have large branches, and a
subtree must tell more than chance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from math import fsum, log2
from operator import itemgetter

from sqlmine.classification.c45.splits import FEW_LABELS, Split, poolings
from sqlmine.classification.keywords import C45Options
from sqlmine.classification.model.conditions import Conjunction
from sqlmine.engines.expressions import case, column
from sqlmine.engines.queries import Table, inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.errors import BudgetError
from sqlmine.progress import log
from sqlmine.sources.tables.attributes import Attribute
from sqlmine.sources.tables.cuts import PLACES, best_cuts
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT

# In a large table: the share of the rows that a branch needs, the share that makes a class rare, and the share of such
# a class that lets a node have small branches.
_BRANCH_SHARE, _RARE_SHARE, _RARE_PART = 0.001, 0.01, 0.1
# What a test is taken to be chosen from, beyond its attributes and cuts: there are many nodes.
_NODE_BITS = 4
# Labels with fewer rows than this on average cannot pay for naming their pools.
_ROWS_A_LABEL = 4


@dataclass
class TreeNode:
    #: The coded conditions from the root, and the weight of each class that gets here.
    path: Conjunction
    counts: Counter[int] = field(default_factory=Counter)
    children: list[TreeNode] = field(default_factory=list)
    #: The bits that its test tells beyond chance.
    surplus: float = 0

    def walk(self) -> Iterator[TreeNode]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def errors(self) -> int:
        return self.counts.total() - max(self.counts.values(), default=0)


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
            leaves += sum(len(test.branches) - 1 for test in tests.values())
            log.info("Depth %d: %s leaves", len(level[0].path), f"{leaves:,}")
            if leaves > self.options.max_leaves:
                raise BudgetError(
                    f"The tree has more than {self.options.max_leaves:,} leaves. Raise `min_coverage`, "
                    f"lower `max_depth`, or raise the budget `max_leaves={self.options.max_leaves}`."
                )
            level, rows = self._descend(level, rows, tests)
        if self.table.examples.largeness:
            _drop_chance(root)
        _collapse(root)
        return root

    def _choose_tests(self, level: list[TreeNode], rows: Table) -> dict[int, Split]:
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
        return max(2, int(self.table.examples.largeness * _BRANCH_SHARE * total / UNIT)) * UNIT

    def _test_of_labels(
        self, attribute: Attribute, labels: dict[int, Counter[int]], least: int
    ) -> Split | None:
        # A branch too small to be split again would end as a rule for one label.
        examples = self.table.examples
        small = 2 * _BRANCH_SHARE * examples.real_rows if examples.largeness else 0
        tests = [
            (test.told(examples.evidence) - test.charge, test)
            for test in poolings(attribute, labels, small, examples.evidence)
            if sum(counts.total() >= least for counts in test.branches.values()) >= 2
        ]
        surplus, best = max(tests, key=itemgetter(0), default=(0, None))
        is_judged = len(labels) > FEW_LABELS and examples.largeness
        return None if is_judged and surplus <= 0 else best

    def _possible_tests(self, rows: Table, parts: dict[int, int]) -> dict[int, list[Split]]:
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
            "classification/c45/count_labels",
            counts=counts,
            is_ordered=table.is_ordered(),
            least=least,
            mean=_ROWS_A_LABEL * UNIT,
        )
        for part, index, rank, label, weight in workspace.fetch(asked):
            labels[part, index][rank][label] = weight
        for (part, index), own in labels.items():
            if test := self._test_of_labels(table.attributes[index], dict(sorted(own.items())), parts[part]):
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
            sides: dict[tuple[int, ...], Counter[int]] = {(0,): cut.below, (1,): cut.above}
            tests[part].append(Split(table.attributes[index], sides, log2(cut.tried), middle))
        workspace.drop(counts)
        return tests

    def _descend(
        self, level: list[TreeNode], rows: Table, tests: dict[int, Split]
    ) -> tuple[list[TreeNode], Table]:
        if not tests:
            return [], rows
        workspace, below, branches = self.table.workspace, list[TreeNode](), []
        examples = self.table.examples
        for part, test in sorted(tests.items()):
            known = sum(branch.total() for branch in test.branches.values())
            charge = test.charge + log2(len(self.table.attributes)) + _NODE_BITS
            level[part].surplus = test.told(examples.evidence) - charge * examples.largeness
            for outcomes, counts in test.branches.items():
                shares = zip_longest(outcomes, [counts.total() / known], fillvalue=0)
                branches += [(part, outcome, len(below), share) for outcome, share in shares]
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


def _drop_chance(node: TreeNode) -> float:
    """Make a leaf of each subtree that tells no more than chance. Returns the surplus that remains."""
    surplus = node.surplus + fsum(map(_drop_chance, node.children))
    if surplus <= 0:
        node.children = []
    return max(surplus, 0)


def _collapse(node: TreeNode) -> int:
    """Make a leaf of each subtree that is no better than one. Returns the errors that remain."""
    errors = sum(map(_collapse, node.children)) if node.children else node.errors
    if errors < node.errors - UNIT // 1000:
        return errors
    node.children = []
    return node.errors
