"""Sequential covering, the loop that RIPPER and CN2 share: learn a rule, remove its rows, repeat."""

from collections.abc import Callable, Sequence
from typing import Protocol

from sqlmine.classification.counting.searches import Search
from sqlmine.classification.model.conditions import Conjunction, covers, tidied
from sqlmine.engines.expressions import all_of, fails
from sqlmine.engines.queries import Sql, Table, select_all, sql, where
from sqlmine.engines.workspace import Workspace

# Removed rules pile up in a WHERE clause until they have this many conditions; then the rows are stored anew.
_MOST_PENDING_CONDITIONS = 64


class Uncovered:
    """The coded rows that no rule so far has taken. As a context manager, it drops what it stored."""

    def __init__(self, workspace: Workspace, rows: Table) -> None:
        self.workspace, self._stored = workspace, rows
        self._is_ours = False
        self._pending: list[tuple[Sql, int]] = []
        self.rows = select_all(rows)

    def copy(self) -> Uncovered:
        """Rows to remove from, while these stay as they are."""
        other = Uncovered(self.workspace, self._stored)
        other._pending, other.rows = list(self._pending), self.rows
        return other

    def remove(self, conditions: Conjunction, label: int | None = None) -> None:
        """Remove the rows that a rule covers, or only those of one class."""
        taken = covers(conditions := tidied(conditions))
        if label is not None:
            taken = sql("label = $label AND $covers", label=label, covers=taken)
        self._pending.append((fails(taken), len(conditions)))
        is_left = all_of(test for test, _ in self._pending)
        self.rows = where("remove_covered", self._stored, is_left)
        if sum(length for _, length in self._pending) > _MOST_PENDING_CONDITIONS:
            stored = self.workspace.store(self.rows)
            self._drop()
            self._stored = stored
            self._is_ours = True
            self._pending = []
            self.rows = select_all(stored)

    def __enter__(self) -> Uncovered:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure:  # after a failure the workspace tidies up
            self._drop()

    def _drop(self) -> None:
        if self._is_ours:
            self.workspace.drop(self._stored)


class _Learnt(Protocol):
    @property
    def conditions(self) -> Conjunction: ...


def cover[Learnt: _Learnt](
    uncovered: Uncovered,
    learn_rule: Callable[[Sequence[Learnt]], Search[Learnt | None]],
    *,
    most: int | None,
    label: int | None = None,
) -> Search[list[Learnt]]:
    """Until `learn_rule`, given those so far, finds none, or there are `most`. With `label`, only its rows go."""
    rules: list[Learnt] = []
    while len(rules) != most and (rule := (yield from learn_rule(rules))):
        rules.append(rule)
        uncovered.remove(rule.conditions, label)
    return rules
