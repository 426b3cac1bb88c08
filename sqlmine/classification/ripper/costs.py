"""The description length of one class's rules, and the test that deletes a rule."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log2
from typing import NamedTuple

from sqlmine.classification.description_length import exception_bits, set_bits, theory_bits
from sqlmine.classification.model.conditions import IN, Conjunction, tidied
from sqlmine.sources.tables.examples import UNIT


class Owned(NamedTuple):
    """A rule with the weight of the rows that it is the first to cover, and of the negatives among them."""

    conditions: Conjunction
    total: int
    wrong: int


@dataclass(frozen=True)
class Costs:
    #: The weight of the rows that earlier classes left, and of this class's rows among them.
    rows: int
    positives: int
    #: The share of the errors that are expected to be false positives.
    expected: float
    possible_conditions: int
    #: How many values each coded column has.
    sizes: Mapping[str, int]
    _theories: dict[Conjunction, float] = field(default_factory=dict)

    def positives_left(self, rules: Sequence[Owned]) -> int:
        return self.positives - sum(rule.total - rule.wrong for rule in rules)

    def of_rules(self, rules: Sequence[Owned]) -> float:
        return sum(map(self._theory, rules)) + self._exceptions(*_coverage(rules))

    def of_version(self, rules: Sequence[Owned], position: int) -> float:
        """JRip's score for the rule at `position`, once the later rules that it makes useless are gone."""
        kept, saving = self._sweep(rules, range(position + 1, len(rules)))
        return self._theory(rules[position]) + self._exceptions(*_coverage(kept)) - saving

    def in_full(self, rules: Sequence[Owned]) -> float:
        """To send the rules, without the halving that allows for conditions saying much the same."""
        return 2 * sum(map(self._theory, rules))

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
        """A set costs what a condition does, and the bits that its labels take beyond those of one."""
        if (conditions := rule.conditions) not in self._theories:
            sets = [
                (self.sizes[each.attribute], len(each.value))
                for each in tidied(conditions)
                if each.operator == IN
            ]
            labels = sum(set_bits(size, chosen) - log2(size) for size, chosen in sets)
            self._theories[conditions] = theory_bits(len(conditions), self.possible_conditions) + labels
        return self._theories[conditions]

    def _exceptions(self, covered: int, wrong: int) -> float:
        missed = self.positives - (covered - wrong)
        return float(
            exception_bits(self.rows / UNIT, covered / UNIT, wrong / UNIT, missed / UNIT, self.expected)
        )


def _coverage(rules: Sequence[Owned]) -> tuple[int, int]:
    return sum(rule.total for rule in rules), sum(rule.wrong for rule in rules)
