"""C4.5rules, steps 2 to 6: choose each class's rules by description length, order them, and polish."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import fsum, log2
from random import Random

from sqlmine.classification.c45.subsets import Patterns, best_subset, log2_factorial, restricted
from sqlmine.classification.model.conditions import Tests
from sqlmine.classification.model.expressions import matching_rules
from sqlmine.classification.model.rule_list import Draft, Rule
from sqlmine.engines.queries import query
from sqlmine.progress import log as progress
from sqlmine.sources.tables.cuts import entropy
from sqlmine.sources.tables.decision_table import Attribute
from sqlmine.sources.tables.examples import Examples


def choose_rules(
    examples: Examples, attributes: Sequence[Attribute], errors: Mapping[Rule, float], seed: int
) -> Draft:
    rules, chance = sorted(errors, key=errors.__getitem__), Random(seed)
    patterns, bits = _patterns(examples, rules), _prices(examples, attributes, rules)
    chosen = {}
    for label in sorted({rule.label for rule in rules}):
        progress.info("Choosing the rules of class %d", label + 1)
        candidates = {position: bits[position] for position, rule in enumerate(rules) if rule.label == label}
        chosen[label] = best_subset(patterns, label, candidates, chance)
    patterns = restricted(patterns, {rule for each in chosen.values() for rule in each})
    order, uncovered = _order_classes(chosen, patterns)
    weights = examples.class_weights
    default = max(range(len(weights)), key=lambda label: (uncovered[label], weights[label]))
    kept = _polish(order, patterns, lambda position: default if position is None else rules[position].label)
    return Draft([rules[position] for position in kept], default=default)


def _patterns(examples: Examples, rules: Sequence[Rule]) -> Patterns:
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
        - log2_factorial(len(rule.conditions))
        for rule in rules
    ]


def _order_classes(chosen: dict[int, list[int]], patterns: Patterns) -> tuple[list[int], Counter[int]]:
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


def _polish(order: list[int], patterns: Patterns, label_of: Callable[[int | None], int]) -> list[int]:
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
