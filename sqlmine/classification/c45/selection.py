"""C4.5rules, steps 2 to 6: choose each class's rules by description length, order them, and polish."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import fsum, lgamma, log, log2
from random import Random

from sqlmine.classification.conditions import Tests
from sqlmine.classification.description_length import exception_bits
from sqlmine.classification.expressions import matching_rules
from sqlmine.classification.rule_list import Draft, Rule
from sqlmine.engines.queries import query
from sqlmine.progress import log as progress
from sqlmine.sources.cuts import entropy
from sqlmine.sources.decision_table import Attribute
from sqlmine.sources.examples import UNIT, Examples

_EXHAUSTIVE_UP_TO = 10

#: The weight of each class among the rows that match exactly these rules.
_Patterns = list[tuple[tuple[int, ...], Counter[int]]]


def choose_rules(
    examples: Examples, attributes: Sequence[Attribute], errors: Mapping[Rule, float], seed: int
) -> Draft:
    rules, chance = sorted(errors, key=errors.__getitem__), Random(seed)
    patterns, bits = _patterns(examples, rules), _prices(examples, attributes, rules)
    chosen = {}
    for label in sorted({rule.label for rule in rules}):
        progress.info("Choosing the rules of class %d", label + 1)
        candidates = {position: bits[position] for position, rule in enumerate(rules) if rule.label == label}
        chosen[label] = sorted(_best_subset(_Subset(patterns, label, candidates), chance))
    order, uncovered = _order_classes(chosen, patterns)
    weights = examples.class_weights
    default = max(range(len(weights)), key=lambda label: (uncovered[label], weights[label]))
    kept = _polish(order, patterns, lambda position: default if position is None else rules[position].label)
    return Draft([rules[position] for position in kept], default=default)


def _patterns(examples: Examples, rules: Sequence[Rule]) -> _Patterns:
    patterns: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    asked = query(
        "classification/c45/count_matches",
        rows=examples.rows,
        matching=matching_rules(rules, Tests(examples.value, examples.workspace.engine)),
    )
    for matched, label, weight in examples.workspace.fetch(asked):
        patterns[tuple(matched)][label] = weight
    return list(patterns.items())


def _prices(examples: Examples, attributes: Sequence[Attribute], rules: Sequence[Rule]) -> list[float]:
    """The bits to send each rule: each condition's attribute and value, less the order of the conditions."""
    sizes: dict[int, list[int]] = defaultdict(list)
    labelled = [each for each in attributes if not each.is_ordered]
    for dictionary in {each.dictionary for each in labelled}:
        asked = query(
            "classification/c45/value_entropy",
            dictionary=dictionary,
            attributes=[each.index for each in labelled],
        )
        for index, rows, values in examples.workspace.fetch(asked):
            sizes[index] += [rows] * values
    value_bits = {
        each.name: 1 + log2(max(each.size, 1)) / 2 if each.is_ordered else entropy(sizes[each.index])
        for each in attributes
    }
    attribute_bits = entropy(value_bits.values())
    return [
        fsum(attribute_bits + value_bits[each.attribute] for each in rule.conditions)
        + log2(len(rule.conditions))
        - _log2_factorial(len(rule.conditions))
        for rule in rules
    ]


def _log2_factorial(n: int) -> float:
    return lgamma(n + 1) / log(2)


class _Subset:
    """A subset of one class's rules, which knows what adding or removing each rule would cost."""

    def __init__(self, patterns: _Patterns, label: int, bits: dict[int, float]) -> None:
        merged: dict[tuple[int, ...], list[int]] = defaultdict(lambda: [0, 0])
        for matched, counts in patterns:
            tally = merged[tuple(rule for rule in matched if rule in bits)]
            tally[0], tally[1] = tally[0] + counts.total(), tally[1] + counts.total() - counts[label]
        self.bits, self.members = bits, set[int]()
        self._rows = sum(total for total, _ in merged.values())
        self._positives = self._rows - sum(wrong for _, wrong in merged.values())
        self._covered = self._wrong = 0
        self._patterns: dict[int, list[tuple[tuple[int, ...], int, int, set[int]]]] = {
            rule: [] for rule in bits
        }
        # The weight, and the wrong weight, that each rule would cover or uncover if it were flipped.
        self._at_stake = {rule: [0, 0] for rule in bits}
        for matched, (total, wrong) in merged.items():
            pattern = (matched, total, wrong, set[int]())
            self._stake(matched, total, wrong)
            for rule in matched:
                self._patterns[rule].append(pattern)

    def flip(self, rule: int) -> None:
        sign = -1 if rule in self.members else 1
        self._covered += sign * self._at_stake[rule][0]
        self._wrong += sign * self._at_stake[rule][1]
        self.members ^= {rule}
        for matched, total, wrong, holders in self._patterns[rule]:
            holders.discard(rule)
            if len(holders) < 2:  # the others' stake in these rows depends on this rule
                self._stake(
                    holders or (other for other in matched if other != rule), -sign * total, -sign * wrong
                )
            if sign > 0:
                holders.add(rule)

    def _stake(self, rules: Iterable[int], total: int, wrong: int) -> None:
        for rule in rules:
            stake = self._at_stake[rule]
            stake[0] += total
            stake[1] += wrong

    def costs(self) -> dict[int | None, float]:
        """The description length as things stand, under None, and after flipping each rule."""
        theory, size = fsum(self.bits[rule] for rule in self.members), len(self.members)
        costs: dict[int | None, float] = {None: self._cost(theory, size, self._covered, self._wrong)}
        for rule, (total, wrong) in self._at_stake.items():
            sign = -1 if rule in self.members else 1
            if total or sign < 0:
                costs[rule] = self._cost(
                    theory + sign * self.bits[rule],
                    size + sign,
                    self._covered + sign * total,
                    self._wrong + sign * wrong,
                )
        return costs

    def _cost(self, theory: float, size: int, covered: int, wrong: int) -> float:
        missed = self._positives - covered + wrong
        exceptions = exception_bits(self._rows / UNIT, covered / UNIT, wrong / UNIT, missed / UNIT, 0.5)
        return round((theory - _log2_factorial(size)) / 2 + exceptions, 6)


def _best_subset(subset: _Subset, chance: Random) -> set[int]:
    """Try every subset of a few rules. With more, climb from eleven random ones."""
    rules, visited = list(subset.bits), [(subset.costs()[None], set[int]())]
    if len(rules) <= _EXHAUSTIVE_UP_TO:
        for step in range(1, 2 ** len(rules)):  # a Gray code visits them all, one flip at a time
            subset.flip(rules[(step & -step).bit_length() - 1])
            visited.append((subset.costs()[None], set(subset.members)))
    else:
        for tenths in range(11):
            for rule in subset.members ^ {rule for rule in rules if chance.random() < tenths / 10}:
                subset.flip(rule)
            while (best := min(costs := subset.costs(), key=costs.__getitem__)) is not None:
                subset.flip(best)
            visited.append((costs[None], set(subset.members)))
    return min(visited, key=lambda entry: entry[0])[1]


def _order_classes(chosen: dict[int, list[int]], patterns: _Patterns) -> tuple[list[int], Counter[int]]:
    """Next comes the class with the fewest false positives. Also returns the rows that stay uncovered."""
    order: list[int] = []
    waiting = {label: set(rules) for label, rules in chosen.items() if rules}
    while waiting:
        false_positives = {
            label: sum(
                counts.total() - counts[label]
                for matched, counts in patterns
                if not rules.isdisjoint(matched)
            )
            for label, rules in waiting.items()
        }
        label = min(false_positives, key=false_positives.__getitem__)
        order, taken = order + chosen[label], waiting.pop(label)
        patterns = [(matched, counts) for matched, counts in patterns if taken.isdisjoint(matched)]
    return order, sum((counts for _, counts in patterns), Counter())


def _polish(order: list[int], patterns: _Patterns, label_of: Callable[[int | None], int]) -> list[int]:
    """Remove the first rule whose removal lowers the errors, until there is none."""
    while True:
        place, gain = {rule: position for position, rule in enumerate(order)}, Counter[int]()
        for matched, counts in patterns:
            if live := sorted(place.keys() & matched, key=place.__getitem__):
                gain[live[0]] += counts[label_of(live[1] if live[1:] else None)] - counts[label_of(live[0])]
        harmful = next((rule for rule in order if gain[rule] > 0), None)
        if harmful is None:
            return order
        order = [rule for rule in order if rule != harmful]
