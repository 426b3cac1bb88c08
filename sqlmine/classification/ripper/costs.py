"""The description length of one class's rules, and the test that deletes a rule."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlmine.classification.description_length import exception_bits, theory_bits
from sqlmine.classification.ripper.trial import Owned
from sqlmine.sources.tables.examples import UNIT


@dataclass(frozen=True)
class Costs:
    #: The weight of the rows that earlier classes left, and of this class's rows among them.
    rows: int
    positives: int
    #: The share of the errors that are expected to be false positives.
    expected: float
    possible_conditions: int

    def positives_left(self, rules: Sequence[Owned]) -> int:
        return self.positives - sum(rule.total - rule.wrong for rule in rules)

    def of_rules(self, rules: Sequence[Owned]) -> float:
        return sum(map(self._theory, rules)) + self._exceptions(*_coverage(rules))

    def of_version(self, rules: Sequence[Owned], position: int) -> float:
        """JRip's score for the rule at `position`, once the later rules that it makes useless are gone."""
        kept, saving = self._sweep(rules, range(position + 1, len(rules)))
        return self._theory(rules[position]) + self._exceptions(*_coverage(kept)) - saving

    def reduced(self, rules: Sequence[Owned]) -> list[Owned]:
        """Without the rules that cost more bits than they save, tested from the last to the first."""
        return self._sweep(rules, reversed(range(len(rules))))[0]

    def _sweep(self, rules: Sequence[Owned], positions: Iterable[int]) -> tuple[list[Owned], float]:
        covered, wrong = _coverage(rules)
        exceptions, deleted, saved = self._exceptions(covered, wrong), set(), 0.0
        for position in positions:
            rule = rules[position]
            without = self._exceptions(covered - rule.total, wrong - rule.wrong)
            saving = self._theory(rule) + exceptions - without
            if saving >= 0 or 2 * rule.wrong >= rule.total:
                deleted.add(position)
                covered = covered - rule.total
                wrong = wrong - rule.wrong
                exceptions = without
                saved = saved + saving
        return [rule for position, rule in enumerate(rules) if position not in deleted], saved

    def _theory(self, rule: Owned) -> float:
        return theory_bits(len(rule.conditions), self.possible_conditions)

    def _exceptions(self, covered: int, wrong: int) -> float:
        missed = self.positives - (covered - wrong)
        return float(
            exception_bits(self.rows / UNIT, covered / UNIT, wrong / UNIT, missed / UNIT, self.expected)
        )


def _coverage(rules: Sequence[Owned]) -> tuple[int, int]:
    return sum(rule.total for rule in rules), sum(rule.wrong for rule in rules)
